"""One held-out top-N task for all methods: choose on validation, refit, and score once on test."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, keep_entries, popularity
from itemfair.data.interactions import Interactions
from itemfair.data.lists import Lists
from itemfair.data.splits import hold_out_entries
from itemfair.errors import ItemfairError
from itemfair.methods.base import Recommender
from itemfair.methods.choosing import Point, climb
from itemfair.metrics.lists import Outcome
from itemfair.registry import RECENT, TREND
from itemfair.reranking.candidates import as_candidates
from itemfair.reranking.trending import HALF_LIVES, TRENDS, Trend, Trending, best_trend
from itemfair.seeds import stream

TREND_NAMES = "trend_half_life", "trend_power"
Parts = dict[str, tuple[Sparse, Sparse]]  # for "validation" and "test": (to learn from, held out)
_Lister = Callable[[Sequence[Mapping[str, Any]], int], Iterator[tuple[Array, Array]]]


@dataclass(frozen=True)
class Tuned:
    """What tuning one method found.

    Attributes:
        rows: its metrics. `role` is `tried` on validation, `chosen` on test, `fixed` for test rows
            whose setting the config names in advance, and `too_large` where it was left out.
        setting: the choice, by the names in its grid; None if it was left out.
        validation_ndcg: the score by which that was chosen.
        test_ndcg: each user's, at that setting.
        reason: why it was left out, if it was.
    """

    rows: pd.DataFrame
    setting: Point | None
    validation_ndcg: float
    test_ndcg: Array
    reason: str | None = None

    @classmethod
    def left_out(cls, method: type[Recommender], reason: str) -> Self:
        return cls(
            pd.DataFrame([_row(method, "too_large", {}, {})]), None, np.nan, np.empty(0), reason
        )


class Task:
    """The three parts of the data. Users come in random order, so the first are a fair sample.

    `parts` takes the place of the random split. Each may have its own users, in its own order.
    Each `repeat` is another random split. `times` holds, for each part, the time of each entry that
    is learnt from. A setting may then have a trend, under `TREND_NAMES`.
    """

    def __init__(
        self,
        X: Sparse,
        config: dict[str, Any],
        seed: int,
        parts: Parts | None = None,
        *,
        repeat: int = 0,
        times: Mapping[str, Array] | None = None,
    ) -> None:
        self._key: tuple[str | int, ...] = ("comparison", repeat) if repeat else ("comparison",)
        if parts is None:
            rng = stream(seed, *self._key)
            X = keep_entries(X, X.data > 0)[rng.permutation(X.shape[0])]
            known, test = hold_out_entries(X, config["test_share"], rng)
            share = config["validation_share"] / (1 - config["test_share"])
            parts = {"validation": hold_out_entries(known, share, rng), "test": (known, test)}
        self.parts, self.config, self.seed, self.times = parts, config, seed, times or {}
        (train, validation), test = parts["validation"], parts["test"][1]
        self.max_rank = min(train.shape[0], np.count_nonzero(popularity(train)))
        if min(validation.nnz, test.nnz) == 0 or self.max_rank < 2:
            raise ItemfairError(
                f"{X.nnz:,} positive interactions of {X.shape[0]:,} users with {X.shape[1]:,} "
                "items are too few to hold some out. Give more data, or loosen the filters."
            )
        if config.get("keep_ranks") and (rank := max(config["grid"]["rank"])) >= self.max_rank:
            raise ItemfairError(
                f"Rank {rank:,} is too high for this data, whose training part has rank at most "
                f"{self.max_rank:,}. Choose --ranks below that."
            )

    def grid(self, method: type[Recommender]) -> dict[str, Sequence[Any]]:
        """Return a method's grid, with the config's values in place of its own where given."""
        grid = {name: self.config["grid"].get(name, s.values) for name, s in method.grid.items()}
        if "rank" in grid:
            grid["rank"] = [rank for rank in grid["rank"] if rank < self.max_rank] or [1]
        return grid

    def settings(self, method: type[Recommender]) -> list[Point]:
        """Return the settings that `tune` starts from: among them, all that the config gives."""
        grid = self.grid(method)
        for name, values in grid.items():
            if (start := method.grid[name].start) and name not in self.config["grid"]:
                grid[name] = [value for value in values if value in start] or values
        return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]

    def outcomes(
        self, method: type[Recommender], settings: Sequence[Mapping[str, Any]], split: str
    ) -> Iterator[Outcome]:
        """Fit each setting, and judge its lists."""
        found = self._lister(method, split)(settings, self.config["list_length"])
        return (self.judge(lists, split) for lists, _ in found)

    def candidates(
        self, method: type[Recommender], setting: Mapping[str, Any], split: str, depth: int
    ) -> Lists:
        """Fit one setting, and return each user's best items with their scores."""
        lists, scores = next(self._lister(method, split)([setting], depth))
        return as_candidates(lists, scores, self.parts[split][0].shape[1])

    def judge(self, lists: Array, split: str) -> Outcome:
        """Set the first users' lists against what was held out."""
        train, held = self.parts[split]
        history = np.diff(train.indptr)[: len(lists)]
        return Outcome(lists, held[: len(lists)], popularity(train), history)

    def tune(self, method: type[Recommender]) -> Tuned:
        """Choose a method's setting on validation, and score it on test."""
        if reason := method.too_large(*self.parts["test"][0].shape):
            return Tuned.left_out(method, reason)
        tried: list[Point] = []
        rows, lister = [], self._lister(method, "validation")

        def measure(settings: Sequence[Point]) -> Iterator[float]:
            found = lister(settings, self.config["list_length"])
            for setting, (lists, _) in zip(settings, found, strict=True):
                scores = self.judge(lists, "validation").scores()
                tried.append(setting)
                rows.append(_row(method, "tried", setting, scores))
                yield scores["ndcg"]

        grid = self.grid(method)
        chosen = climb(grid, self.settings(method), measure)
        named = {k: v for k, v in self.config["fixed"].items() if v in grid.get(k, ())}
        moved = [setting | {name: value} for name, value in named.items() for setting in tried]
        fixed = [setting for at, setting in enumerate(moved) if setting not in moved[:at]]
        final = [chosen, *(setting for setting in fixed if setting != chosen)]
        final.sort(key=lambda setting: [grid[k].index(v) for k, v in setting.items()])
        tested = list(self.outcomes(method, final, "test"))
        for role, setting in ("chosen", chosen), *(("fixed", setting) for setting in fixed):
            rows.append(_row(method, role, setting, tested[final.index(setting)].scores()))
        each_user = tested[final.index(chosen)].each_user("ndcg")
        return Tuned(pd.DataFrame(rows), chosen, rows[tried.index(chosen)]["ndcg"], each_user)

    def tune_trend(self, method: type[Recommender], setting: Point) -> Tuned:
        """Choose a trend for a method's setting on validation, and score it on test.

        It is left out unless it clearly helps. Recent best sellers always stay, with the power 1.
        """
        key = method.key + TREND
        trends = [Trend(life, 1.0) for life in HALF_LIVES] if key == RECENT else TRENDS
        estimator, data, users = self._prepared(method, "validation")
        model = Trending.around(estimator.set_params(**method.arguments(setting)).fit(data))
        outcomes = {
            trend: self.judge(_in_catalogue(lists, data), "validation")
            for trend, lists in model.lists_under(trends, users, self.config["list_length"]).items()
        }
        best = best_trend({trend: each.ndcg for trend, each in outcomes.items()})
        if not best.power:
            return Tuned(pd.DataFrame(), None, np.nan, np.empty(0))
        settings = {t: setting | dict(zip(TREND_NAMES, t, strict=True)) for t in trends if t.power}
        tested = next(self.outcomes(method, [settings[best]], "test"))
        rows = [_row(method, "tried", settings[t], outcomes[t].scores()) for t in settings]
        rows.append(_row(method, "chosen", settings[best], tested.scores()))
        table = pd.DataFrame(rows).assign(method=key)
        return Tuned(table, settings[best], outcomes[best].ndcg.mean(), tested.each_user("ndcg"))

    def _prepared(
        self, method: type[Recommender], split: str
    ) -> tuple[Recommender, Interactions, Array]:
        """Return the estimator, its data and the users to list for.

        Only items with a training entry are offered. Their ids are their columns in the parts.
        """
        train, most = self.parts[split][0], self.config["max_users"]
        users = np.arange(train.shape[0])[:most][: self.config.get(f"{split}_users")]
        known = np.flatnonzero(popularity(train))
        X = train[:, known] if method.learns_values else train[:, known].sign()
        ids = pd.RangeIndex(X.shape[0]), pd.Index(known)
        estimator = method.for_comparison(self.config)
        if "random_state" in estimator.get_params():
            estimator.set_params(random_state=stream(self.seed, *self._key, split))
        return estimator, Interactions(X, *ids, times=self.times.get(split)), users

    def _lister(self, method: type[Recommender], split: str) -> _Lister:
        """Return what makes lists and scores."""
        estimator, data, users = self._prepared(method, split)

        def lister(settings: Sequence[Mapping[str, Any]], n: int) -> Iterator[tuple[Array, Array]]:
            plain, trends = zip(*map(without_trend, settings), strict=True)
            models = estimator.sweep(data, list(map(method.arguments, plain)))
            for model, trend in zip(models, trends, strict=True):
                lists, scores = (Trending.around(model, trend) if trend else model).top_n(users, n)
                yield _in_catalogue(lists, data), scores

        return lister


def without_trend(setting: Mapping[str, Any]) -> tuple[Point, Trend | None]:
    """Part a setting into the method's own, and its trend if it has one."""
    own = {name: value for name, value in setting.items() if name not in TREND_NAMES}
    return own, Trend(*map(setting.__getitem__, TREND_NAMES)) if len(own) < len(setting) else None


def _in_catalogue(lists: Array, data: Interactions) -> Array:
    return np.where(lists >= 0, data.items.to_numpy()[lists], -1)


def array_name(method: str, repeat: int) -> str:
    """Name the array of each user's NDCG in one repeat, as jobs save it."""
    return f"{method}-{repeat}" if repeat else method


def _row(
    method: type[Recommender], role: str, setting: Point, scores: Mapping[str, float]
) -> dict[str, Any]:
    split = "validation" if role == "tried" else "test"
    return {"method": method.key, "split": split, "role": role, **setting, **scores}
