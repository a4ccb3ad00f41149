"""What re-ranking costs and gains: each re-ranker swept, and read at equal losses of NDCG."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.data.groups import Groups
from itemfair.data.ids import ranks
from itemfair.errors import ItemfairError
from itemfair.evaluation.breakdown import of_groups
from itemfair.evaluation.comparing import differences
from itemfair.metrics.lists import Outcome
from itemfair.metrics.ranking import held
from itemfair.reranking.base import RerankMethod
from itemfair.reranking.objectives.base import Objective
from itemfair.reranking.problem import Problem
from itemfair.seeds import stream

Row = dict[str, Any]
ENDS = "", "_low", "_high"
PLAIN = {"way": "plain", "title": "Plain lists"}


@dataclass(frozen=True, eq=False)
class Ground:
    """A problem, and the held-out data by which its lists are judged. No re-ranker sees that.

    Attributes:
        users: the ids of the rows of `relevant`.
        relevant, popularity, history: as an `Outcome` has them.
        rows, columns: where the problem's users and items stand in `relevant`, or −1.
    """

    problem: Problem
    users: pd.Index
    relevant: Sparse
    popularity: Array
    history: Array
    rows: Array
    columns: Array
    groups: Groups | None = None

    @cached_property
    def plain(self) -> Outcome:
        outcome = self.judge(self.problem.plain())
        if not outcome.hits.any():
            raise ItemfairError(
                "The plain lists hold no test item, so no loss can be measured. Make the "
                "candidates with a model that was fitted on the training data alone."
            )
        return outcome

    def judge(self, lists: Array) -> Outcome:
        width = min(self.problem.n, max(len(self.columns), len(self.popularity)))
        top = np.full((len(self.users) + 1, width), -1, np.int32)
        top[self.rows, : lists.shape[1]] = np.append(self.columns, -1)[lists[:, :width]]
        return Outcome(top[:-1], self.relevant, self.popularity, self.history)

    def loss(self, outcome: Outcome) -> float:
        """Return the share of the plain lists' NDCG that is lost."""
        return float(1 - outcome.ndcg.mean() / self.plain.ndcg.mean())

    def row(self, outcome: Outcome) -> Row:
        across = {} if self.groups is None else of_groups(outcome, self.groups)
        return {"loss": self.loss(outcome)} | outcome.scores() | across


class Point(NamedTuple):
    """One setting's lists, and their certified gap if the re-ranker has one."""

    value: float
    outcome: Outcome
    gap: float


def run(ground: Ground, way: RerankMethod, value: float) -> Point:
    if isinstance(way, Objective):
        solved = way.solve(ground.problem, value)
        return Point(value, ground.judge(solved.lists), solved.gap)
    lists = _checked(way.choose(ground.problem, value), ground.problem, way)
    return Point(value, ground.judge(lists), np.nan)


def sweep(ground: Ground, way: RerankMethod, values: Sequence[float]) -> Iterator[Point]:
    return (run(ground, way, value) for value in way.worth_trying(ground.problem, values))


def at_losses(
    ground: Ground, points: Iterable[Point], losses: Sequence[float]
) -> Iterator[tuple[float, Outcome, bool]]:
    """Yield each loss, the lists that lose just that much, and whether the sweep reached it.

    They lie between the last setting within the loss, which may be the plain lists, and the next.
    If there is no next, they are that setting's own.
    """
    outcomes = [ground.plain, *(point.outcome for point in points)]
    lost = np.array(list(map(ground.loss, outcomes)))
    for most in sorted(losses):
        milder, *stronger = outcomes[np.flatnonzero(lost <= most)[-1] :]
        found = _between(ground, milder, stronger[0], most) if stronger else milder
        yield most, found, bool(stronger)


def trace(
    ground: Ground,
    ways: Mapping[str, RerankMethod],
    values: Mapping[str, Sequence[float]],
    losses: Sequence[float],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a row for each setting of each way, and a row for each way at each loss."""
    plain = ground.row(ground.plain)
    curves = [PLAIN | {"role": "plain", "value": np.nan} | plain | {"gap": np.nan}]
    read: list[Row] = [PLAIN | {"max_loss": 0.0, "reached": True} | plain]
    first: dict[float, Outcome] = {}
    for name, way in ways.items():
        named = {"way": name, "title": way.title if name == way.key or "." in name else name}
        points = list(sweep(ground, way, values.get(name, way.values)))
        for value, outcome, gap in points:
            own = {"role": "swept", "value": value, "gap": gap}
            curves.append(named | own | ground.row(outcome))
        for most, outcome, reached in at_losses(ground, points, losses):
            row = named | {"max_loss": most, "reached": reached} | ground.row(outcome)
            row |= differences(outcome, ground.plain, ground.users)
            against = differences(outcome, first.setdefault(most, outcome), ground.users)
            row |= {f"against_first{end}": against[f"items_hit_difference{end}"] for end in ENDS}
            read.append(row)
    return pd.DataFrame(curves), pd.DataFrame(read).drop(columns="paired", errors="ignore")


def _between(ground: Ground, milder: Outcome, stronger: Outcome, most: float) -> Outcome:
    """Move users to the stronger lists, in a random order, as far as the loss allows."""
    order = np.argsort(ranks(ground.users))[stream(0, "frontier").permutation(len(ground.users))]
    drops = np.zeros(len(order))
    drops[milder.tested] = (milder.ndcg - stronger.ndcg) / ground.plain.ndcg.sum()
    losses = ground.loss(milder) + np.append(0, drops[order].cumsum())
    moved, lists = order[: np.flatnonzero(losses <= most)[-1]], milder.lists.copy()
    lists[moved] = stronger.lists[moved]
    return replace(milder, lists=lists)


def _checked(lists: Any, problem: Problem, way: RerankMethod) -> Array:
    """Stop if a re-ranker's lists could not be shown, since they might score well by that."""
    lists, users, items = np.asarray(lists), len(problem.candidates.users), problem.candidates.items
    if lists.ndim != 2 or len(lists) != users or lists.shape[1] > problem.n:
        fault = f"an array of shape {lists.shape}"
    elif lists.dtype.kind != "i" or lists.min(initial=0) < -1 or lists.max(initial=0) >= len(items):
        fault = f"something other than positions among the {len(items):,} items"
    elif ((np.diff(ordered := np.sort(lists)) == 0) & (ordered[:, 1:] >= 0)).any():
        fault = "a list that holds an item twice"
    elif not problem.keep_seen and held(lists, problem.trained("The frontier")[0]).any():
        fault = "an item that its user already has"
    else:
        return lists
    raise ItemfairError(
        f"{type(way).__name__}.choose returned {fault}. It must return {users:,} × {problem.n:,} "
        "positions in problem.candidates.items, padded with −1, as problem.best does."
    )
