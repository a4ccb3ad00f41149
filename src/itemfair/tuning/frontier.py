"""What evener lists cost: each way to make them, swept from mild to strong on the test part."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, popularity
from itemfair.data.lists import Lists
from itemfair.loading import find
from itemfair.methods.base import Recommender
from itemfair.metrics.lists import METRICS
from itemfair.reranking.balancing import Penalty
from itemfair.reranking.base import Problem
from itemfair.reranking.budget import Search
from itemfair.reranking.candidates import by_score
from itemfair.reranking.discount import PopularityDiscount
from itemfair.reranking.fairrec import FairRec
from itemfair.reranking.filler import RandomFiller
from itemfair.reranking.kl import KL
from itemfair.tuning.choosing import Point
from itemfair.tuning.task import Task

Row = dict[str, Any]
_COLUMNS = "method", "way", "role", "value", "scale", "power", "budget", *METRICS
_READ = ["loss", "ndcg", "recall", "gini", "items_hit", "tail_recall"]


class Frontier:
    """One method's candidates at one setting, and the rows of the lists that are made from them.

    FairRec is meant to choose from all unseen items, so it may have a greater depth than the rest.
    """

    def __init__(
        self, task: Task, method: type[Recommender], setting: Point, fair_rec_depth: int = 0
    ) -> None:
        self.task, self.method, self.setting = task, method, setting
        self.config, self.n = task.config["frontier"], task.config["list_length"]
        self.depth = max(self.config["depth"], self.n)
        depth = max(self.depth, fair_rec_depth)
        self.deep = by_score(task.candidates(method, setting, "test", depth))
        kept = self.deep.ranks <= self.depth
        self.offers = replace(
            self.deep,
            indptr=np.append(0, np.minimum(np.diff(self.deep.indptr), self.depth).cumsum()),
            columns=self.deep.columns[kept],
            scores=np.asarray(self.deep.scores)[kept],
        )

    def plain(self) -> Row:
        return self._row("plain", "plain", np.nan, self.offers.top(self.n))

    def penalties(self, scalings: Sequence[tuple[str, int]]) -> dict[float, Penalty]:
        """Choose a penalty for each budget, on validation."""
        offers = self.task.candidates(self.method, self.setting, "validation", self.depth)
        search = Search(offers, self.task.parts["validation"][1][: len(offers.users)], self.n)
        return {loss: search.within(loss, scalings).penalty for loss in self.config["budgets"]}

    def balanced(self, penalties: Mapping[float, Penalty]) -> Iterator[Row]:
        """Sweep the strength at the largest budget's scale and power; then try each budget's."""

        def row(role: str, penalty: Penalty) -> Row:
            lists = KL(penalty.scale, penalty.power).choose(
                self._problem(self.offers), penalty.strength
            )
            scaling = {"scale": penalty.scale, "power": penalty.power}
            return self._row("balanced", role, penalty.strength, lists) | scaling

        for strength in sorted(self.config["strengths"]):
            yield row("swept", replace(penalties[max(penalties)], strength=strength))
        for budget, penalty in penalties.items():
            yield row("budget", penalty) | {"budget": budget}

    def baselines(self) -> Iterator[Row]:
        for way, candidates, knob in (
            (PopularityDiscount(), self.offers, "exponents"),
            (FairRec(), self.deep, "alphas"),
            (RandomFiller(self.task.seed), self.offers, "places"),
        ):
            problem = self._problem(candidates)
            for value in way.worth_trying(problem, self.config[knob]):
                yield self._row(way.key, "swept", value, way.choose(problem, value))

    def _problem(self, candidates: Lists) -> Problem:
        seen = self.task.parts["test"][0]
        return Problem(candidates, self.n, seen, popularity(seen))

    def _row(self, way: str, role: str, value: float, lists: Array) -> Row:
        named = {"method": self.method.key, "way": way, "role": role, "value": value}
        return named | self.task.judge(lists, "test").scores()


def chosen_setting(rows: pd.DataFrame) -> Point:
    """Return the setting that the first split chose, from the rows of one method."""
    chosen = rows[rows.role == "chosen"].to_dict("records")[0]
    return {name: chosen[name] for name in find(chosen["method"]).grid}


def knob(
    task: Task, method: type[Recommender], setting: Point, name: str, values: Sequence[float]
) -> Iterator[Row]:
    """Sweep one of a method's own settings, with no re-ranking."""
    outcomes = task.outcomes(method, [{**setting, name: value} for value in values], "test")
    for value, outcome in zip(values, outcomes, strict=True):
        named = {"method": method.key, "way": name, "role": "swept", "value": value}
        yield named | outcome.scores()


def tabulate(dataset: str, rows: Sequence[Row]) -> pd.DataFrame:
    """Add the share of the plain lists' NDCG that each row loses."""
    table = pd.DataFrame(rows).reindex(columns=_COLUMNS)
    table.insert(0, "dataset", dataset)
    return table.assign(loss=1 - table.ndcg / table.ndcg[table.role == "plain"].item())


def at_losses(curves: pd.DataFrame, losses: Sequence[float]) -> pd.DataFrame:
    """Find the evenest point of each curve within each loss. It is empty if there is none.

    A curve is the straight lines between its swept rows.
    """
    found = []
    swept = curves[curves.role == "swept"]
    for (dataset, way), curve in swept.groupby(["dataset", "way"], sort=False):
        points = curve[_READ].to_numpy(float)
        first, second = points[:-1], points[1:]
        for most in losses:
            within = points[:, 0] <= most
            a, b = (ends[within[:-1] != within[1:]] for ends in (first, second))
            crossings = a + (most - a[:, :1]) / (b[:, :1] - a[:, :1]) * (b - a)
            reached = pd.DataFrame(np.vstack([points[within], crossings]), columns=_READ)
            best = reached.loc[reached.gini.idxmin()] if len(reached) else {}
            found.append({"dataset": dataset, "way": way, "max_loss": most, **best})
    table = pd.DataFrame(found).reindex(columns=["dataset", "way", "max_loss", *_READ])
    return table.round({"items_hit": 0})
