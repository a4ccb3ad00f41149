"""Item-Weighted PCA's lead under every combination of choices, and the skew of each matrix."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from itemfair.arrays import popularity
from itemfair.metrics.exposure import gini
from itemfair.studies.pca.cuts import Cut

# These two change the question, so a verdict never pools them.
BASELINES = ("vanilla", "vanilla_sign", "column_normalized", "unweighted")
USERS = ("fitted", "shuffled", "held_out")
CHOICES = ["dataset", "cut", "values", "ranks"]
LEAD = ["lead", "lead_low", "lead_high"]


def leads(summaries: pd.DataFrame) -> pd.DataFrame:
    """Pick the rows of the specification curve from the controls' summaries."""
    rows = summaries[(summaries.group == "all") & summaries.method.isin(BASELINES)]
    rows = rows[rows.ranks != "each"].rename(columns={"method": "baseline", "auc": "baseline_auc"})
    return rows[[*CHOICES, "users", "baseline", *LEAD, "baseline_auc"]]


def skews(cuts: Iterable[Cut]) -> pd.DataFrame:
    """Tabulate each matrix's size, and the Gini of its items' users and of its entries' sizes."""
    return pd.DataFrame(
        {
            "dataset": cut.dataset,
            "cut": cut.name,
            "users": cut.matrix.shape[0],
            "items": cut.matrix.shape[1],
            "entries": cut.matrix.nnz,
            "popularity_gini": gini(popularity(cut.matrix)),
            "value_gini": gini(np.abs(cut.matrix.data)),
        }
        for cut in cuts
    )
