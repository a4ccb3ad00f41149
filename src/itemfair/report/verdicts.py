"""The table of verdicts."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from itemfair.studies.claim import Claim, NotMeasured
from itemfair.studies.klmat import claims as klmat
from itemfair.studies.pca import result_claims as pca_results
from itemfair.studies.pca import setting_claims as pca_setting
from itemfair.tables import read_table

# Each paper's main claim comes first.
PAPERS = {"pca": [*pca_results.CLAIMS, *pca_setting.CLAIMS], "klmat": list(klmat.CLAIMS)}


def load_tables(folder: Path) -> dict[str, pd.DataFrame]:
    names = {name for claims in PAPERS.values() for claim in claims for name in claim.evidence}
    return {name: read_table(folder / f"{name}.csv") for name in names}


def judge(tables: Mapping[str, pd.DataFrame] | None) -> pd.DataFrame:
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
            "headline": claim.headline,
        }
        for paper, claims in PAPERS.items()
        for claim in claims
    )


def _outcome(claim: Claim, tables: Mapping[str, pd.DataFrame] | None) -> dict[str, str]:
    if tables is None:
        return {"measured": "not judged on synthetic data", "verdict": "", "control": ""}
    try:
        finding = claim.measure(*(tables[name] for name in claim.evidence))
    except NotMeasured:
        return {"measured": "not measured under these settings", "verdict": "", "control": ""}
    return {"measured": finding.measured, "verdict": finding.verdict, "control": finding.control}
