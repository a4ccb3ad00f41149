"""The tasks on the standard splits and on a shop's log, and the table of their results."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Sparse, entry_rows, has_history, keep_entries, popularity
from itemfair.data.interactions import Interactions
from itemfair.data.splits import hold_out_entries
from itemfair.datasets.standard_split import TEST, TRAIN
from itemfair.errors import ItemfairError
from itemfair.evaluation.holdout import split
from itemfair.methods.arguments import seed_of
from itemfair.methods.base import Recommender
from itemfair.metrics.lists import METRICS
from itemfair.reranking.candidates import candidates_from
from itemfair.seeds import stream
from itemfair.studies.comparison.parts import Part, Split, parts_of
from itemfair.tuning.task import Task

LIST_LENGTH = 20  # as published
_FIRST = "dataset", "method", "split", "role", "source"
_BALANCED_VALIDATION = 0.2


def standard_task(X: Sparse, config: dict[str, Any], seed: int) -> Task:
    """Keep the split's test part, and carve a validation part from its training part."""
    rng = stream(seed, "benchmark")
    X = X[rng.permutation(X.shape[0])]
    known, test = (keep_entries(X, X.data == part).sign() for part in (TRAIN, TEST))
    validation = hold_out_entries(known, config["validation_share"], rng)
    config = {"list_length": LIST_LENGTH, "max_users": X.shape[0], "fixed": {}} | config
    return Task(X, config, seed, {"validation": validation, "test": (known, test)})


def standard_parts(data: Interactions, model: Recommender, depth: int, seed: int) -> Split:
    """Make the two fits that `Balanced` makes, so that all re-rankers can share them."""
    known, test = (data.keep(data.matrix.data == part) for part in (TRAIN, TEST))

    def part(train: Interactions, held: Interactions) -> Part:
        users, items = train.matrix.shape
        found = candidates_from(model.fit(train).top_n, np.arange(users), depth, items)
        return Part(found, train.matrix, held.matrix, popularity(train.matrix))

    return part(*split(known, "random", _BALANCED_VALIDATION, seed_of(seed))), part(known, test)


def shop_parts(
    data: Interactions,
    cut: str,
    method: type[Recommender],
    config: dict[str, Any],
    depth: int,
    seed: int,
) -> Split:
    """Test on the month after a date. Choose the method's setting and trend on the month before."""
    task = task_at(data, cut, 1, config, seed)
    if (setting := task.tune(method).setting) is None:
        raise ItemfairError(f"The shop is too large for {method.title}. Choose another method.")
    return parts_of(task, method, task.tune_trend(method, setting).setting or setting, depth)


def task_at(data: Interactions, cut: str, months: int, config: dict[str, Any], seed: int) -> Task:
    """Validate on some months before a date, and test on as many after it.

    Each part's catalogue is the items that its users had chosen by its end.
    """
    start, parts, times = pd.Timestamp(cut), {}, {}
    for name, begins in ("validation", start - pd.DateOffset(months=months)), ("test", start):
        before, after = period(data, begins, months)
        kept = has_history(before.matrix), popularity(before.matrix) + popularity(after.matrix) > 0
        before, after = before.select(*kept), after.select(*kept)
        parts[name], times[name] = (
            (before.matrix.sign(), after.matrix.sign()),
            before.choice_times(),
        )
    sizes = {"list_length": LIST_LENGTH, "max_users": len(data.users), "fixed": {}, "grid": {}}
    return Task(data.matrix, sizes | config, seed, parts, times=times)


def period(
    data: Interactions, start: pd.Timestamp, months: int
) -> tuple[Interactions, Interactions]:
    """Return all before a date, and what those same users first chose in some months after it."""
    train, later = split(data, at=start)
    assert later.times is not None
    in_time = later.times < (start + pd.DateOffset(months=months)).timestamp()
    return train, later.keep(in_time & has_history(train.matrix)[entry_rows(later.matrix)])


def reranked_rows(
    curve: pd.DataFrame, given: dict[str, Any], target_gini: float | None
) -> list[pd.DataFrame]:
    """Return a frontier's plain lists and its budgets, as rows of `top_n`.

    With a target, add the least strength of kl whose lists reach that Gini, if any does.
    """
    curve = curve.assign(split="test").rename(columns={"value": "strength"})
    columns = ["dataset", "method", "split", "role", *METRICS]
    budgets = curve[curve.role == "budget"]
    even = curve[
        (curve.way == "kl") & (curve.role == "swept") & (curve.gini <= (target_gini or -1))
    ]
    return [
        curve.loc[curve.role == "plain", columns].assign(role="given", **given),
        budgets[[*columns, "strength", "budget", "ndcg_low", "ndcg_high"]],
        even.nsmallest(1, "strength")[[*columns, "strength"]].assign(role="reranked"),
    ]


def gamma_curve(rows: pd.DataFrame) -> pd.DataFrame:
    """Return Item-Weighted PCA's test rows at the fixed rank, as rows of the frontier."""
    fixed = rows[(rows.method == "item_weighted") & (rows.role == "fixed")]
    curve = fixed.assign(repeat=0, way="gamma", role="swept", value=fixed.get("gamma"))
    columns = ["dataset", "repeat", "method", "way", "role", "value", *METRICS]
    return curve.sort_values("value", ascending=False)[columns]


def top_n_table(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join our rows and the quoted ones, by data set."""
    table = pd.concat(parts, ignore_index=True).sort_values("dataset", kind="stable")
    settings = [column for column in table if column not in (*_FIRST, *METRICS)]
    return table.reindex(columns=[*_FIRST, *settings, *METRICS])
