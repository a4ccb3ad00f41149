"""The task on a standard split, and the table of its results."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from itemfair.arrays import Sparse, keep_entries
from itemfair.data.splits import hold_out_entries
from itemfair.datasets.standard_split import TEST, TRAIN
from itemfair.metrics.lists import METRICS
from itemfair.seeds import stream
from itemfair.tuning.task import Task

LIST_LENGTH = 20  # as published
_FIRST = "dataset", "method", "split", "role", "source"


def standard_task(X: Sparse, config: dict[str, Any], seed: int) -> Task:
    """Keep the split's test part, and carve a validation part from its training part."""
    rng = stream(seed, "benchmark")
    X = X[rng.permutation(X.shape[0])]
    known, test = (keep_entries(X, X.data == part).sign() for part in (TRAIN, TEST))
    validation = hold_out_entries(known, config["validation_share"], rng)
    config = {"list_length": LIST_LENGTH, "max_users": X.shape[0], "fixed": {}} | config
    return Task(X, config, seed, {"validation": validation, "test": (known, test)})


def at_target(curve: pd.DataFrame, gini: float) -> pd.DataFrame:
    """Return the row of the least strength whose lists reach a Gini, if any does.

    That rule reads the lists' own exposure, and no test entry.
    """
    swept = curve[(curve.way == "balanced") & (curve.role == "swept")]
    return swept[swept.gini <= gini].nsmallest(1, "value")


def gamma_curve(rows: pd.DataFrame) -> pd.DataFrame:
    """Return Item-Weighted PCA's test rows at the fixed rank, as rows of the frontier."""
    fixed = rows[(rows.method == "item_weighted") & (rows.role == "fixed")]
    curve = fixed.assign(way="gamma", role="swept", value=fixed.get("gamma"))
    return curve.sort_values("value", ascending=False)[["method", "way", "role", "value", *METRICS]]


def top_n_table(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join our rows and the quoted ones, by data set."""
    table = pd.concat(parts, ignore_index=True).sort_values("dataset", kind="stable")
    settings = [column for column in table if column not in (*_FIRST, *METRICS)]
    return table.reindex(columns=[*_FIRST, *settings, *METRICS])
