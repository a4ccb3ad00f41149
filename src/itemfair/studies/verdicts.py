"""The table of verdicts."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

import pandas as pd

from itemfair.studies.claim import Claim, NotMeasured
from itemfair.tables import read_table

_COLUMNS = "paper claim stated measured verdict control evidence section rule key kind survives"
Papers = Mapping[str, Sequence[Claim]]


def load_claims(modules: Mapping[str, Sequence[str]]) -> Papers:
    """Gather the CLAIMS of each study's modules."""
    return {
        study: [
            c for name in names for c in import_module(f"itemfair.studies.{study}.{name}").CLAIMS
        ]
        for study, names in modules.items()
    }


def load_tables(papers: Papers, folder: Path) -> dict[str, pd.DataFrame]:
    names = {name for claims in papers.values() for claim in claims for name in claim.evidence}
    return {name: read_table(folder / f"{name}.csv") for name in names}


def judge(papers: Papers, tables: Mapping[str, pd.DataFrame] | None) -> pd.DataFrame:
    """Apply each claim's rule. A run on synthetic data passes None, and gets no verdict."""
    return pd.DataFrame(
        {
            "paper": paper,
            "claim": claim.claim,
            "stated": claim.stated,
            **_outcome(claim, tables),
            "evidence": " ".join(f"{name}.csv" for name in claim.evidence),
            "section": claim.section,
            "rule": claim.rule,
            "key": claim.key,
            "kind": claim.kind,
        }
        for paper, claims in papers.items()
        for claim in claims
    )[_COLUMNS.split()]


def _outcome(claim: Claim, tables: Mapping[str, pd.DataFrame] | None) -> dict[str, str]:
    blank = dict.fromkeys(("measured", "verdict", "control", "survives"), "")
    if tables is None:
        return blank | {"measured": "not judged on synthetic data"}
    try:
        finding = claim.measure(*(tables[name] for name in claim.evidence))
    except NotMeasured:
        return blank | {"measured": "not measured under these settings"}
    return {column: getattr(finding, column) for column in blank}
