"""The frontier of each split, with all that is chosen on validation; and means over the splits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.methods.choosing import Point, climb
from itemfair.metrics.intervals import mean_interval
from itemfair.reranking.budget import Validation
from itemfair.reranking.inputs import problem_of
from itemfair.reranking.objectives.takers import Takers
from itemfair.reranking.pmmf import PMMF
from itemfair.studies.comparison.parts import Part, Split
from itemfair.tuning.curves import ENDS, Ground, Row, at_losses, run, sweep, trace
from itemfair.tuning.frontier import check_sweeps, named_rerankers

KNOB_TITLES = {"gamma": "Item-Weighted PCA's γ", "beta": "KL-Mat's β"}
_PMMF_GRID: dict[str, Sequence[Any]] = {
    "step": (0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64),
    "scale": ("user", "all"),
}


def ground_of(part: Part, n: int) -> Ground:
    lists, train, held, counts = part
    rows, columns = map(np.arange, train.shape)
    problem = problem_of(lists, n, train, counts)
    return Ground(problem, lists.users, held, counts, np.diff(train.indptr), rows, columns)


def frontiers(
    dataset: str, method: str, splits: Iterable[Split], n: int, config: Mapping[str, Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return all splits' rows of one data set, and their means at each loss."""
    curves, read = (
        pd.concat(dict(enumerate(each)), names=["repeat"]).reset_index(level=0)
        for each in zip(*(frontier_of(split, n, config) for split in splits), strict=True)
    )
    each = read[read.way != "plain"].assign(role="at_loss")
    each = each[[column for column in each if column in (*curves, "max_loss")]]
    rows, means = pd.concat([curves, each]).sort_values("repeat", kind="stable"), over_splits(read)
    for table in rows, means:
        table.insert(0, "dataset", dataset)
    rows.insert(2, "method", method)
    return rows, means


def with_knobs(curves: pd.DataFrame, knobs: pd.DataFrame) -> pd.DataFrame:
    """Add the rows of methods' own knobs, with losses against the first split's plain lists."""
    plain = curves[(curves.role == "plain") & (curves.repeat == 0)].set_index("dataset").ndcg
    losses = 1 - knobs.ndcg / knobs.dataset.map(plain)
    return pd.concat([curves, knobs.assign(title=knobs.way.map(KNOB_TITLES), loss=losses)])


def frontier_of(
    split: Split, n: int, config: Mapping[str, Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return one split's curves, with a row for each budget; and its rows at each loss."""
    validation, test = (ground_of(part, n) for part in split)
    ways = named_rerankers(config["rerankers"])
    values = config["values"]
    check_sweeps(ways, values, config["losses"])
    settings = {}
    for name, way in ways.items():
        if type(way) is PMMF:
            own = values.get(name, way.values)
            ways[name] = way = at_its_best(way, validation, own, config["budgets"])
            settings[name] = f"step {way.step:g}, scale {way.scale}"
    curves, read = trace(test, ways, values, config["losses"])
    curves.insert(4, "setting", curves.way.map(settings))
    budgets = pd.DataFrame(within_budgets(validation, test, config["budgets"]))
    return pd.concat([curves, budgets], ignore_index=True), read


def at_its_best(
    way: PMMF, validation: Ground, values: Sequence[float], losses: Sequence[float]
) -> PMMF:
    """Climb to the step and scale that hit the most items at these losses, on validation data."""

    def items_hit(setting: Point) -> int:
        points = []
        for point in sweep(validation, replace(way, **setting), values):
            points.append(point)
            if validation.loss(point.outcome) > max(losses):
                break
        read = at_losses(validation, points, losses)
        return sum(int(np.count_nonzero(outcome.item_hits)) for _, outcome, _ in read)

    start = {name: getattr(way, name) for name in _PMMF_GRID}
    return replace(way, **climb(_PMMF_GRID, [start], lambda settings: map(items_hit, settings)))


def within_budgets(validation: Ground, test: Ground, budgets: Sequence[float]) -> Iterator[Row]:
    """Do as `Balanced` does: meet each budget on validation, and use that strength on test."""
    search = Validation(validation.problem, validation.relevant)
    for budget in budgets:
        attempt = search.within(Takers(), budget)
        value, outcome, gap = run(test, attempt.objective, attempt.strength)
        row: Row = {"way": Takers.key, "title": Takers.title, "role": "budget", "value": value}
        row |= test.row(outcome) | {"gap": gap, "budget": budget, "validation_loss": attempt.loss}
        losses = (test.plain.ndcg - outcome.ndcg) / test.plain.ndcg.mean()
        for key, samples in ("loss", losses), ("ndcg", outcome.ndcg):
            row[f"{key}_low"], row[f"{key}_high"] = mean_interval(samples)[1:]
        yield row


def over_splits(read: pd.DataFrame) -> pd.DataFrame:
    """Average one data set's rows at each loss. Intervals are over splits, if it has several."""
    keys, splits = ["way", "title", "max_loss"], read.repeat.nunique()
    groups = read.drop(columns="repeat").groupby(keys, sort=False)
    table = groups.mean().assign(reached=groups.reached.all())
    if splits > 1:
        for key in (name.removesuffix("_low") for name in table if name.endswith("_low")):
            samples = np.column_stack([own.to_numpy() for _, own in groups[key]])
            for end, numbers in zip(ENDS, mean_interval(samples), strict=True):
                table[key + end] = numbers
    return table.reset_index().assign(
        splits=splits, interval_over="users" if splits < 2 else "splits"
    )
