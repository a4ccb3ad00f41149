"""Any recommender, with its lists made more even. This is our extension."""

import warnings
from collections.abc import Callable
from copy import copy
from dataclasses import astuple, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from itemfair.arrays import Array, Sparse, has_history, keep_entries, positive, row_blocks
from itemfair.data.interactions import Interactions
from itemfair.data.lists import Lists
from itemfair.data.splits import random_share
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.methods.arguments import check_numbers, seed_of
from itemfair.methods.base import Recommender
from itemfair.methods.ease import EASE
from itemfair.reranking.balancing import Partition, Penalty, at_prices, balance, check_depth
from itemfair.reranking.budget import Attempt, Search, check_budget
from itemfair.reranking.candidates import as_candidates, candidates_from
from itemfair.solvers.top_n import Scorer
from itemfair.storage import PathLike


class Balanced(Recommender):
    """Re-rank a model's lists for even exposure, within a budget of accuracy. See `rerank`.

    The fitted users' lists of length n are solved together, and kept. Any other list is the user's
    best after paying the items' prices: for another length, a new user, or a choice of items.

    Args:
        estimator: the model to fit; by default `EASE()`.
        max_loss: the share of NDCG@n to give up. It is met on a `validation` share of the data,
            drawn with `random_state`; the model is then fitted again on all of it.
        strength: in place of a budget, a strength to use with `scale` and `power`.
        depth: how many candidates each user has.
        groups: each item's one seller, author or genre, as a mapping, Series, DataFrame or file.

    Attributes:
        estimator_: the fitted model.
        strength_, scale_, power_: the penalty in use.
        validation_loss_: what it lost there, or None with a given strength.
        gap_: the certified gap to the optimum, over the plain lists' total score.
        prices_: each item's price, by id.
    """

    key = "balanced"
    title = "Balanced"

    def __init__(
        self,
        estimator: Recommender | None = None,
        max_loss: float = 0.02,
        *,
        strength: float | None = None,
        scale: str = "user",
        power: int = 1,
        n: int = 20,
        depth: int = 1000,
        groups: Any = None,
        validation: float = 0.2,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.max_loss = max_loss
        self.strength = strength
        self.scale = scale
        self.power = power
        self.n = n
        self.depth = depth
        self.groups = groups
        self.validation = validation
        self.random_state = random_state

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        return EASE.too_large(users, items)

    @property
    def prices_(self) -> pd.Series:
        return pd.Series(self.item_prices_, self.item_ids_, name="price", copy=True)

    def recommend(self, users: Any = None, n: int | None = None, **options: Any) -> pd.DataFrame:
        """Return lists as any model does, by default of the length that was fitted."""
        check_is_fitted(self)
        lists = super().recommend(users, self.n_ if n is None else n, **options)
        if n is not None and n != self.n_:
            warnings.warn(
                f"The prices were set for lists of {self.n_:,}. Shorter lists are less even, and "
                f"the budget was not checked for any other length. Fit with n={n} to have both.",
                ItemfairWarning,
                stacklevel=2,
            )
        return lists

    def save(self, path: PathLike) -> None:
        """Write the model, the one that it wraps, and its items' groups as one .npz file."""
        model = copy(self)
        model.estimator = clone(self.estimator, safe=False)  # without any fit of its own
        if groups := getattr(self, "groups_", None):
            model.groups = list(zip(self.item_ids_.tolist(), groups, strict=True))
        Recommender.save(model, path)

    def top_n(
        self, rows: Array, n: int, offered: Array | None = None, keep_seen: bool = False
    ) -> tuple[Array, Array]:
        if n != self.n_ or offered is not None or keep_seen:
            return super().top_n(rows, n, offered, keep_seen)
        lists, scores = self.lists_[rows].astype(np.int64), self.scores_[rows]
        lists[rows < 0], scores[rows < 0] = self.estimator_.top_n(rows[rows < 0], n)
        return lists, scores

    def _fit(self, data: Interactions) -> None:
        check_numbers(self, n=(Integral, 1), depth=(Integral, 1))
        penalty = Penalty(0.0 if self.strength is None else self.strength, self.scale, self.power)
        model = EASE() if self.estimator is None else self.estimator
        if not isinstance(model, Recommender):
            raise ItemfairError(
                f"Balanced wraps an itemfair model, such as EASE(), not {model!r}. For any other "
                "model, give its candidates to itemfair.rerank."
            )
        check_depth(self.depth, self.n, "Raise the depth.")
        self.n_, self.depth_ = self.n, max(self.depth, self.n)
        groups, self.groups_, self.validation_loss_ = None, None, None
        if self.groups is not None:
            source = dict(self.groups) if _is_pairs(self.groups) else self.groups
            groups, names = Partition.read(source, data.items)
            self.groups_ = names[groups.labels].map(str).tolist()
        if self.strength is None:
            attempt = self._choose(model, data, groups)
            penalty, self.validation_loss_ = attempt.penalty, attempt.loss
        self.strength_, self.scale_, self.power_ = astuple(penalty)

        self.estimator_ = clone(model).fit(data)
        self.estimator_._remember(data)  # one copy serves both
        active, candidates = self._candidates(self.estimator_)
        result = balance(candidates, self.n, penalty, groups)
        self.item_prices_, self.gap_ = result.prices, result.gap
        shape = len(data.users), min(self.n, len(data.items))
        self.lists_, self.scores_ = np.full(shape, -1, np.int32), np.full(shape, -np.inf)
        solved = np.s_[active, : result.lists.shape[1]]
        self.lists_[solved], self.scores_[solved] = result.lists, result.scores
        rest = np.flatnonzero(~active)
        self.lists_[rest], self.scores_[rest] = self.estimator_.top_n(rest, self.n)

    def _choose(self, model: Recommender, data: Interactions, groups: Partition | None) -> Attempt:
        check_budget(self.max_loss)
        if not (isinstance(self.validation, Real) and 0 < self.validation < 1):
            raise ItemfairError(
                f"validation must be a share between 0 and 1, such as 0.2, not {self.validation!r}."
            )
        rng = np.random.default_rng(seed_of(self.random_state))
        held = random_share(data.matrix.nnz, self.validation, rng)
        active, candidates = self._candidates(clone(model).fit(data.keep(~held)))
        relevant = positive(keep_entries(data.matrix, held))[active]
        search = Search(candidates, relevant, self.n, groups)
        if not search.plain.ndcg:
            warnings.warn(
                "The plain lists hold no validation item, so no loss can be measured, and they "
                "stay as they are. Give more data, or a strength.",
                ItemfairWarning,
                stacklevel=4,
            )
        return search.within(self.max_loss)

    def _candidates(self, model: Recommender) -> tuple[Array, Lists]:
        """Return which users have a history, and their candidates."""
        active = has_history(model.interactions_.matrix)
        rows = np.flatnonzero(active)
        candidates = candidates_from(model.top_n, rows, self.depth_, len(model.item_ids_))
        return active, replace(candidates, users=model.user_ids_[rows])

    def _scorer(self, rows: Array) -> Scorer:
        return self.estimator_._scorer(rows)

    def _scorer_for(self, X: Sparse) -> Scorer:
        return self.estimator_._scorer_for(X)

    def _rank(
        self,
        scorer_of: Callable[[Array], Scorer],
        history: Sparse,
        n: int,
        offered: Array | None,
        keep_seen: bool,
    ) -> tuple[Array, Array]:
        def best(users: Array, depth: int) -> tuple[Array, Array]:
            return self.estimator_._rank(
                lambda some: scorer_of(users[some]), history[users], depth, offered, keep_seen
            )

        users, items = history.shape
        depth, penalty = max(self.depth_, n), Penalty(self.strength_, self.scale_, self.power_)
        lists = np.full((users, min(n, items)), -1)
        scores = np.full(lists.shape, -np.inf)
        active = has_history(history)
        lists[~active], scores[~active] = best(np.flatnonzero(~active), n)
        rows = np.flatnonzero(active)
        for block in row_blocks(len(rows), min(depth, items)):
            some = rows[block]
            candidates = as_candidates(*best(some, depth), items)
            found, worth = at_prices(candidates, n, penalty, self.item_prices_, self.n_)
            lists[some, : found.shape[1]], scores[some, : found.shape[1]] = found, worth
        return lists, scores


def _is_pairs(groups: Any) -> bool:
    """Tell whether groups have the form in which they are saved."""
    return isinstance(groups, list) and all(np.shape(pair) == (2,) for pair in groups)
