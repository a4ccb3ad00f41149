"""The tables of verdicts: on the papers' own data, and on each other data set."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

import pandas as pd

from itemfair.datasets.dataset import title_of
from itemfair.studies.claim import Claim, NotMeasured, Table
from itemfair.studies.pca.cuts import PAPERS_CUT
from itemfair.tables import read_table

Papers = Mapping[str, Sequence[Claim]]
_COLUMNS = (
    "paper claim stated measured verdict control evidence section rule key kind survives "
    "share decided_by seen_share seen_decided_by"
)
# A table's name for other data, where the papers' own is another.
_ELSEWHERE = {
    "controls/paper_leads": "leads",
    "klmat/fig1_mae_small": "klmat/fig1_mae",
    "klmat/fig2_matthew_small": "klmat/fig2_matthew",
    "klmat/fig3_mae_1m": "klmat/fig1_mae",
    "klmat/fig4_matthew_1m": "klmat/fig2_matthew",
}
_SEEN = {"reproduced": "seen", "partly": "partly seen", "not reproduced": "not seen"}
_SURVIVES = {"yes": "survives", "partly": "partly survives", "no": "does not survive"}


def load_claims(modules: Mapping[str, Sequence[str]]) -> Papers:
    """Gather the CLAIMS of each study's modules."""
    return {
        study: [
            c for name in names for c in import_module(f"itemfair.studies.{study}.{name}").CLAIMS
        ]
        for study, names in modules.items()
    }


def load_tables(papers: Papers, folder: Path) -> dict[str, Table]:
    names = {name for claims in papers.values() for claim in claims for name in claim.tables}
    return {name: read_table(folder / f"{name}.csv") for name in names}


def judge(papers: Papers, tables: Mapping[str, Table] | None, others: Table | None = None) -> Table:
    """Apply each claim's rule on the papers' data, and quote the verdicts on other data beside it.

    A run on synthetic data passes no tables, and gets no verdict.
    """
    rows = _table(
        _described(paper, claim, claim.tables) | _outcome(claim, tables)
        for paper, claims in papers.items()
        for claim in claims
    )
    quoted = {} if others is None else {key: _in_short(own) for key, own in others.groupby("key")}
    return rows.assign(other_data=[quoted.get(key, "") for key in rows.key])


def judge_each(papers: Papers, folder: Path, datasets: Sequence[str], synthetic: bool) -> Table:
    """Apply the rules that need only one data set, to each of those in a folder of tables."""
    general = [(paper, claim) for paper, own in papers.items() for claim in own if claim.general]
    found, read = [], cache(_other_rows)
    for dataset in datasets:
        rows = []
        for paper, claim in general:
            names = {_ELSEWHERE.get(name, name): name for name in claim.tables}
            tables = {name: read(folder / f"{file}.csv") for file, name in names.items()}
            outcome = _outcome(claim, None if synthetic else tables, [dataset])
            rows.append(_described(paper, claim, names) | {"claim": claim.general} | outcome)
        found.append(_table(rows).assign(dataset=dataset))
    return pd.concat(found)


def _other_rows(file: Path) -> Table:
    table = read_table(file)
    return table[table.cut != PAPERS_CUT] if "cut" in table else table


def _table(rows: Iterable[dict[str, str]]) -> Table:
    return pd.DataFrame(rows).reindex(columns=_COLUMNS.split()).fillna("")


def _described(paper: str, claim: Claim, evidence: Iterable[str]) -> dict[str, str]:
    own = {
        name: getattr(claim, name) for name in ("claim", "stated", "section", "rule", "key", "kind")
    }
    return own | {"paper": paper, "evidence": " ".join(f"{name}.csv" for name in evidence)}


def _outcome(
    claim: Claim, tables: Mapping[str, Table] | None, datasets: Collection[str] = ()
) -> dict[str, str]:
    if tables is None:
        return {"measured": "not judged on synthetic data"}
    try:
        return claim.judge(tables, datasets).columns()
    except NotMeasured:
        return {"measured": "not measured on this data, with these settings"}


def _in_short(verdicts: Table) -> str:
    """Say on which data sets a claim is seen, and on which it survives its control."""
    parts = (
        f"{words.capitalize()} on {', '.join(verdicts.dataset[chosen].map(title_of))}."
        for column, answers in (("verdict", _SEEN), ("survives", _SURVIVES))
        for answer, words in answers.items()
        if (chosen := verdicts[column] == answer).any()
    )
    return " ".join(parts)
