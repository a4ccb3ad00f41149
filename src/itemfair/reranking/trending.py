"""Any model's scores, weighed by what sells now. This is our extension, after Steck (2019)."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import product
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numba import njit
from sklearn.base import clone

from itemfair.arrays import (
    Array,
    Sparse,
    has_history,
    popularity,
    positive,
    row_blocks,
    row_pattern,
)
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.evaluation.holdout import split
from itemfair.methods.arguments import check_numbers
from itemfair.methods.base import Recommender
from itemfair.methods.choosing import first_of_the_best
from itemfair.methods.migrations import Values
from itemfair.metrics.intervals import mean_interval
from itemfair.metrics.ranking import ndcg
from itemfair.registry import find
from itemfair.reranking.candidates import candidates_from, find_masks, only
from itemfair.reranking.scaling import Scaling
from itemfair.solvers.top_n import Scorer, top_n

HALF_LIVES = 0.16, 0.08, 0.04, 0.02, 0.01  # the mildest first, since a tie goes to the first
POWERS = 0.25, 0.5, 0.75, 1.0
_PRIOR = 2  # users whom every item is taken to have had at the usual times
_LIST_LENGTH, _LATEST, _JUDGES = 20, 0.2, 2000


class Trend(NamedTuple):
    """A half-life, as a share of the log's span, and a power."""

    half_life: float
    power: float


PLAIN = Trend(0.04, 0.0)
TRENDS = [PLAIN, *(Trend(life, power) for power, life in product(POWERS, HALF_LIVES))]


class Trending(Recommender):
    """Multiply a model's scores by each item's trend, so that its lists follow what sells now.

    Let n be an item's number of users, and r the same with each weighed by ½^(age / half-life).
    With ρ = Σr / Σn, the trend is (r + 2ρ) / ((n + 2)·ρ), which is 1 for an item of usual age.

    A setting that is left as None is chosen on the latest fifth of the data. Unless the power is
    given, it is 0 where the trend does not clearly help, and the lists are then the plain model's.
    With any other power, users who have no history get recent best sellers.

    Args:
        estimator: the model to fit; by default `EASE()`.
        half_life: a share of the log's span, such as 0.04; or a duration, such as "14 days".
        power: the scores are multiplied by the trend to this power.

    Attributes:
        estimator_: the fitted model.
        half_life_, power_: what is in use. The half-life is a share of the span.
        trend_: each item's trend, by its id.
        shift_: whether the scores have no natural zero, so each user's lowest is subtracted first.
        masks_below_: a score below this, such as −1e9, is a mask, and does not count as the lowest.
    """

    key = "trending"
    title = "Trending"
    threaded = property(lambda self: self.estimator_.threaded)

    def __init__(
        self,
        estimator: Recommender | None = None,
        half_life: float | str | timedelta | None = None,
        power: float | None = None,
    ) -> None:
        self.estimator, self.half_life, self.power = estimator, half_life, power

    @classmethod
    def around(cls, fitted: Recommender, trend: Trend = PLAIN) -> Self:
        """Wrap a model that is fitted already, on data with times."""
        model = cls(clone(fitted), *trend)
        model._wrap(fitted, trend)
        model._remember(fitted.interactions_)
        return model

    def lists_under(self, trends: Sequence[Trend], rows: Array, n: int) -> dict[Trend, Array]:
        """Return some users' lists under each trend. The model scores each user only once."""
        data, found = self.interactions_, []
        of_life = {half_life: item_trend(data, half_life) for half_life, _ in trends}
        for block in row_blocks(len(rows), len(data.items)):
            history = data.matrix[rows[block]]
            scores = np.asarray(self.estimator_._scorer(rows[block])(slice(0, history.shape[0])))
            scorers = (
                self._weighed(scores.__getitem__, history, of_life[half_life], power)
                for half_life, power in trends
            )
            found.append([top_n(scorer, history, n)[0] for scorer in scorers])
        return dict(zip(trends, np.concatenate(found, axis=1), strict=True))

    def _fit(self, data: Interactions) -> None:
        # Found by its key, so that editing EASE does not rerun the tuning of every other method.
        model = find("ease")() if self.estimator is None else self.estimator
        if not isinstance(model, Recommender) or type(model)._rank is not Recommender._rank:
            raise ItemfairError(
                f"Trending wraps an itemfair model that scores items, such as EASE(), not "
                f"{model!r}. To re-rank as well, use Balanced(Trending(...)). For an outside "
                "model, multiply its scores by the trend_ of Trending(MostPopular())."
            )
        if self.power is not None:
            check_numbers(self, power=(Real, 0))
        if not data.is_dated:
            usual = (
                "Give a column named timestamp, or choose one with `time=` when reading."
                if data.times is None
                else "Here all have the same time."
            )
            raise ItemfairError(
                "Trending needs to know when each interaction happened. "
                f"{data.notes.get('time_problem', usual)} Without times, use the model alone."
            )
        given = {} if self.power is None else {"power": float(self.power)}
        if self.half_life is not None:
            given["half_life"] = _as_share(self.half_life, data)
        tried = TRENDS if self.power is None else TRENDS[1:] if self.power else [PLAIN]
        trends = list(dict.fromkeys(trend._replace(**given) for trend in tried))
        chosen = _best_on_the_latest(model, data, trends) if len(trends) > 1 else trends[0]
        self._wrap(clone(model).fit(data), chosen)

    def _wrap(self, fitted: Recommender, trend: Trend) -> None:
        data = fitted.interactions_
        self.estimator_, (self.half_life_, self.power_) = fitted, trend
        self.trend_ = pd.Series(item_trend(data, trend.half_life), data.items, name="trend")
        some = _at_most(100, np.flatnonzero(has_history(data.matrix)))
        sample = candidates_from(fitted.top_n, some, 1000, len(data.items))
        self.shift_, self.masks_below_ = False, -np.inf
        if sample.scores is not None and len(sample.scores):
            self.masks_below_ = find_masks(sample, _LIST_LENGTH)
            sample = only(sample, sample.scores >= self.masks_below_)
            everyone = np.ones(len(some), bool)
            self.shift_ = Scaling.fit(sample, _LIST_LENGTH, "user", 1, everyone).shift

    def _remember(self, data: Interactions) -> None:
        super()._remember(data)
        self.estimator_._remember(data)  # one copy serves both

    def _scorer(self, rows: Array) -> Scorer:
        plain, history = self.estimator_._scorer(rows), self.interactions_.matrix[rows]
        return self._weighed(plain, history, self.trend_.to_numpy(), self.power_)

    def _scorer_for(self, X: Sparse) -> Scorer:
        return self._weighed(self.estimator_._scorer_for(X), X, self.trend_.to_numpy(), self.power_)

    def _weighed(self, scorer: Scorer, history: Sparse, trend: Array, power: float) -> Scorer:
        weights, zero = trend**power, (self.shift_, self.masks_below_)

        def scores(block: slice) -> Array:
            plain = np.asarray(scorer(block))
            if plain.shape != (block.stop - block.start, len(weights)):  # `top_n` explains it
                return plain
            plain = np.ascontiguousarray(plain, np.result_type(plain, np.float32))
            return _weigh(plain, weights, *row_pattern(history, block), *zero)

        return scores if power else scorer

    def _popularity(self) -> Array:
        return super()._popularity() * (self.trend_.to_numpy() if self.power_ else 1)

    def _popular(self, users: Array) -> Scorer:
        plain = self.estimator_._popular(users)  # on the model's own scale
        return (lambda block: plain(block) * self.trend_.to_numpy()) if self.power_ else plain

    def _stored_params(self) -> Values:
        given = super()._stored_params()
        if isinstance(self.half_life, timedelta):
            given["half_life"] = str(pd.Timedelta(self.half_life))
        return given

    def _check_state(self) -> None:
        self._check_arrays(trend_=(self.n_features_in_,), half_life_=(), power_=())


def item_trend(data: Interactions, half_life: float) -> Array:
    """Return each item's trend, given the half-life as a share of the data's span."""
    times, items = data.choice_times(), data.matrix.indices[data.matrix.data > 0]
    weights = 0.5 ** ((times.max() - times) / (half_life * np.ptp(times) or 1))
    recent = np.bincount(items, weights, len(data.items))
    return (recent / weights.mean() + _PRIOR) / (popularity(data.matrix) + _PRIOR)


def best_trend(each_users_ndcg: Mapping[Trend, Array]) -> Trend:
    """Return the most accurate trend. If the first is plain, another must beat it clearly."""
    trends, found = list(each_users_ndcg), list(each_users_ndcg.values())
    best = first_of_the_best(map(np.mean, found))
    is_clear = mean_interval(found[best] - found[0])[1] > 0
    return trends[best if trends[0].power or is_clear else 0]


def _best_on_the_latest(model: Recommender, data: Interactions, trends: Sequence[Trend]) -> Trend:
    """Where nobody chose something both before and in the latest part, return the mildest."""
    try:  # without its notes, data that has lost its repeats is split by the first choices
        past, latest = split(replace(data, notes={}), "time", _LATEST)
    except ItemfairError:  # it has too few different times
        return trends[0]
    rows = _at_most(_JUDGES, np.flatnonzero(has_history(past.matrix) & has_history(latest.matrix)))
    if not len(rows):
        return trends[0]
    lists = Trending.around(clone(model).fit(past)).lists_under(trends, rows, _LIST_LENGTH)
    held = positive(latest.matrix[rows])
    return best_trend({trend: ndcg(each, held) for trend, each in lists.items()})


def _as_share(half_life: Any, data: Interactions) -> float:
    share = half_life if isinstance(half_life, Real) and float(half_life) <= 1 else np.nan
    if isinstance(half_life, timedelta) or any(map(str.isalpha, str(half_life))):
        with suppress(ValueError, TypeError):
            share = pd.Timedelta(half_life).total_seconds() / np.ptp(data.choice_times())
    if not float(share) > 0:
        raise ItemfairError(
            "half_life must be a share of the log's span, above 0 and at most 1, such as 0.04; or "
            f'a duration, such as "14 days". {half_life!r} is neither.'
        )
    return float(share)


def _at_most(count: int, rows: Array) -> Array:
    return rows[np.linspace(0, len(rows), min(count, len(rows)), endpoint=False, dtype=int)]


@njit(cache=True, nogil=True)
def _weigh(
    plain: Array, weights: Array, indptr: Array, seen: Array, shift: bool, masks_below: float
) -> Array:
    """Multiply the scores above 0; a negative one would gain from a weak trend.

    The user's lowest score is subtracted first with `shift`, or if their plain list reaches 0.
    """
    result = np.empty_like(plain)
    for user in range(len(plain)):
        scores, own, above = plain[user], result[user], 0
        for item in range(len(scores)):
            above += scores[item] > 0
            own[item] = scores[item] * weights[item] if scores[item] > 0 else scores[item]
        for item in seen[indptr[user] : indptr[user + 1]]:
            above -= scores[item] > 0
        if shift or above < min(_LIST_LENGTH, len(scores) - (indptr[user + 1] - indptr[user])):
            real = scores > masks_below
            real[seen[indptr[user] : indptr[user + 1]]] = False
            if real.any():
                shifted = scores - scores[real].min()
                own[:] = np.where(shifted > 0, shifted * weights, shifted)
    return result
