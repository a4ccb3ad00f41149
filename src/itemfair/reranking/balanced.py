"""One of our recommenders, joined to a `Reranker`. This is our extension."""

import warnings
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from itemfair.arrays import Array, Sparse, as_sparse, has_history, row_blocks
from itemfair.data.catalogue import Catalogue
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.evaluation.holdout import split
from itemfair.evaluation.matching import Split
from itemfair.methods.arguments import check_numbers, seed_of
from itemfair.methods.base import Recommender
from itemfair.methods.ease import EASE
from itemfair.methods.migrations import Values
from itemfair.reading.catalogue import match_catalogue
from itemfair.reranking.candidates import as_candidates, candidates_from
from itemfair.reranking.inputs import matched_problem, relevant_to
from itemfair.reranking.options import NAMES
from itemfair.reranking.problem import Problem
from itemfair.reranking.reranker import Reranker
from itemfair.reranking.trending import Trending
from itemfair.solvers.top_n import Scorer


class _Usual(float):
    """A default, told apart from the same number as a user gives it."""


_BUDGET = _Usual(0.02)


class Balanced(Recommender):
    """Re-rank a model's lists so that they serve more items, within a budget of accuracy.

    The fitted users' lists of length n are solved together, and kept. Any other list is served as
    `Reranker.transform` does: for another length, a new user, or a choice of items. Those count
    against any `limits`, as `reranker_.counts()` shows.

    Args:
        estimator: the model to fit; by default `Trending(EASE())`, or without times `EASE()`.
        max_loss: the share of NDCG@n to give up. It is met on a `validation` share of the data;
            the model is then fitted again on all of it. Give this or a `strength`.
        split: how that share is chosen: the latest by "time", or at "random" with `random_state`.
            By default it is by time if the data has times.
        depth: how many candidates each user has.
        others: the options of `rerank`.

    Attributes:
        estimator_, reranker_: the two fitted parts. The second has the costs and the prices.
        objective_, strength_, scale_, power_: what is in use.
        validation_loss_: what it lost there, or None with a given strength.
        new_items_: how many items, at the end of `item_ids_`, only the floors brought in.
        gap_: the certified gap to the optimum, over the plain lists' total score.
    """

    key = "balanced"
    title = "Balanced"
    new_items_ = 0

    def __init__(
        self,
        estimator: Recommender | None = None,
        max_loss: float | None = _BUDGET,
        *,
        strength: float | None = None,
        objective: str | None = None,
        scale: str | None = None,
        power: int = 1,
        spare_light: bool | None = None,
        n: int = 20,
        depth: int = 1000,
        catalogue: Any = None,
        groups: Any = None,
        across: str | None = None,
        shares: Any = None,
        max_per_group: int | None = None,
        limits: Any = None,
        exclude: Any = None,
        keep_seen: bool = False,
        validation: float = 0.2,
        split: str | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator, self.max_loss, self.strength = estimator, max_loss, strength
        self.objective, self.scale, self.power = objective, scale, power
        self.spare_light, self.n, self.depth = spare_light, n, depth
        self.groups, self.across, self.shares = groups, across, shares
        self.max_per_group, self.limits, self.exclude = max_per_group, limits, exclude
        self.keep_seen, self.validation, self.split = keep_seen, validation, split
        self.catalogue, self.random_state = catalogue, random_state

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        return EASE.too_large(users, items)

    objective_ = property(lambda self: self.reranker_.chosen_["objective"])
    strength_ = property(lambda self: self.reranker_.chosen_["strength"])
    scale_ = property(lambda self: self.reranker_.chosen_.get("scale", "all"))
    power_ = property(lambda self: self.reranker_.chosen_.get("power", 1))
    validation_loss_ = property(lambda self: self.reranker_.validation_loss_)
    gap_ = property(lambda self: self.reranker_.gap_)

    @property
    def prices_(self) -> pd.Series:
        """Each item's price: of the scaled score if the scale is `user`, else of score^power."""
        policy = self.reranker_.policy_
        if policy.boosts.any():
            raise AttributeError(
                "This model has the objective takers, which gives items boosts, so prices alone "
                "would not serve its lists. Use reranker_.table(), or fit with objective='kl'."
            )
        prices = policy.prices[: len(self.item_ids_)] * (policy.scaling.unit or 1) ** self.power_
        return pd.Series(prices, self.item_ids_, name="price")

    def recommend(self, users: Any = None, n: int | None = None, **options: Any) -> pd.DataFrame:
        """Return lists as any model does, by default of the length that was fitted."""
        check_is_fitted(self)
        fitted = self.reranker_.n
        options["X"] = self._widened(options.get("X"))
        lists = super().recommend(users, fitted if n is None else n, **options)
        if n is not None and n != fitted:
            warnings.warn(
                f"The prices were set for lists of {fitted:,}. Shorter lists are less even, and "
                f"the budget was not checked for any other length. Fit with n={n} to have both.",
                ItemfairWarning,
                stacklevel=2,
            )
        return lists

    def score(self, X: Any, y: None = None) -> float:
        """Score as any model does. The lists for that are not counted against the limits."""
        check_is_fitted(self)
        twin, policy = copy(self), self.reranker_.policy_
        twin.reranker_ = copy(self.reranker_)
        twin.reranker_.policy_ = replace(policy, pace=policy.pace and policy.pace.copy())
        return Recommender.score(twin, self._widened(X))

    def top_n(
        self, rows: Array, n: int, offered: Array | None = None, keep_seen: bool = False
    ) -> tuple[Array, Array]:
        if n != self.reranker_.n or offered is not None or keep_seen > self.reranker_.keep_seen:
            return super().top_n(rows, n, offered, keep_seen)
        lists, scores = self.lists_[rows].astype(np.int64), self.scores_[rows]
        if (unknown := rows < 0).any():
            lists[unknown], scores[unknown] = super().top_n(rows[unknown], n)
        return lists, scores

    def _widened(self, X: Any) -> Any:
        """Give a matrix like the fitted one its empty columns for the new items."""
        if not (self.new_items_ and (isinstance(X, np.ndarray) or sparse.issparse(X))):
            return X
        X, items = as_sparse(X), len(self.item_ids_)
        return _with_columns(X, items) if X.shape[1] + self.new_items_ == items else X

    def _fit(self, data: Interactions) -> None:
        check_numbers(self, n=(Integral, 1), depth=(Integral, 1))
        if not isinstance(self.estimator, Recommender | None):
            raise ItemfairError(
                f"Balanced wraps an itemfair model, such as EASE(), not {self.estimator!r}. For "
                "any other model, give its candidates to itemfair.Reranker."
            )
        reranker = Reranker(**{name: getattr(self, name) for name in NAMES})
        reranker.max_loss = self._budget()
        reranker.aim()
        catalogue = match_catalogue(data.items, **reranker.catalogue_keywords())
        reranker.set_params(**catalogue.given)
        given, data = len(data.items), _with_new_items(data, catalogue)
        self.depth_, self.new_items_ = max(self.depth, self.n), len(data.items) - given
        trial = None
        if reranker.max_loss is not None:
            trial = self._validate(data, catalogue, reranker)
            reranker.set_params(max_loss=None, **trial.chosen_)

        self.estimator_ = self._fitted_on(data)
        self.estimator_._remember(data)  # one copy serves both
        problem = self._problem(self.estimator_, catalogue, Split.of(data, data))
        solved = reranker.solve(problem)
        reranker.matched_by(catalogue)
        reranker.policy_.warm_up(problem)
        if trial:
            reranker.validated_by(trial)
        self.reranker_ = reranker
        self.lists_, self.scores_ = _padded(
            solved.lists, solved.scores, min(self.n, len(data.items))
        )

    def _budget(self) -> float | None:
        """A strength takes the place of the usual budget."""
        return (
            None
            if isinstance(self.max_loss, _Usual) and self.strength is not None
            else self.max_loss
        )

    def _fitted_on(self, data: Interactions) -> Recommender:
        usual = Trending(EASE()) if data.is_dated else EASE()
        return clone(usual if self.estimator is None else self.estimator).fit(data)

    def _validate(self, data: Interactions, catalogue: Catalogue, reranker: Reranker) -> Reranker:
        """Return a re-ranker that has met the budget on part of the data."""
        if not (isinstance(self.validation, Real) and 0 < self.validation < 1):
            raise ItemfairError(
                f"validation must be a share between 0 and 1, such as 0.2, not {self.validation!r}."
            )
        dated = data.is_dated or "time_problem" in data.notes
        by: Any = ("time" if dated else "random") if self.split is None else self.split
        try:
            train, held = split(data, by, float(self.validation), seed_of(self.random_state))
        except ItemfairError as error:
            raise ItemfairError(
                f"The budget cannot be validated. {error} Balanced takes these as `split=` and "
                "`validation=`, or a `strength` in place of the budget."
            ) from None
        trial, parts = clone(reranker), Split.of(train, held)
        problem = self._problem(self._fitted_on(train), catalogue, parts)
        trial.solve(problem, relevant_to(problem, parts))
        return trial

    def _problem(self, model: Recommender, catalogue: Catalogue, data: Split) -> Problem:
        def top_n(rows: Array, depth: int) -> tuple[Array, Array]:
            history = model.interactions_.matrix[rows]
            return _best(
                model, lambda some: model._scorer(rows[some]), history, depth, None, self.keep_seen
            )

        users, items = model.user_ids_, model.item_ids_
        found = candidates_from(top_n, np.arange(len(users)), self.depth_, len(items))
        candidates = replace(found, users=users, items=items, positional=False)
        return matched_problem(candidates, catalogue, self.n, data, self.keep_seen)

    def _remember(self, data: Interactions) -> None:
        super()._remember(self.estimator_.interactions_)  # with any new items

    def _breaks_ties(self) -> bool:
        return self.estimator_._breaks_ties()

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
        (users, items), depth = history.shape, max(self.depth_, n)
        policy, keep_seen = self.reranker_.policy_, keep_seen or self.reranker_.keep_seen
        barred = (
            None
            if offered is None
            else np.setdiff1d(np.arange(len(policy.items)), offered.nonzero())
        )
        lists, scores = np.empty((users, min(n, items)), np.int64), np.empty((users, min(n, items)))
        for block in row_blocks(users, min(depth, items)):
            best = _best(
                self.estimator_,
                lambda some, start=block.start: scorer_of(start + some),  # type: ignore[misc]
                *(history[block], depth, offered, keep_seen),
            )
            candidates = replace(as_candidates(*best, items), items=policy.items)
            found = policy.serve(candidates, n, history[block], keep_seen, barred)
            lists[block], scores[block] = _padded(*found, lists.shape[1])
        return lists, scores

    def _stored_params(self) -> Values:
        fitted = self.reranker_.catalogue_keywords() if hasattr(self, "reranker_") else {}
        given = super()._stored_params() | {"max_loss": self._budget()}
        return given | fitted  # the files' contents, not their paths

    def _check_state(self) -> None:
        self._check_arrays(lists_=(len(self.user_ids_), min(self.reranker_.n, len(self.item_ids_))))
        known = self.reranker_.policy_.items[: len(self.item_ids_)].equals(self.item_ids_)
        inside = self.lists_.min() >= -1 and self.lists_.max() < len(self.item_ids_)
        scored = self.scores_.shape == self.lists_.shape and not np.isnan(self.scores_).any()
        if not (known and inside and scored):
            raise ValueError("the lists do not fit the items")


def _best(
    model: Recommender,
    scorer_of: Callable[[Array], Scorer],
    history: Sparse,
    *options: Any,
) -> tuple[Array, Array]:
    """Return some users' candidates, as the model's `recommend` would order them."""
    lists, scores = model._rank(scorer_of, history, *options)
    blind = np.flatnonzero((scores[:, 0] == 0) & has_history(history))
    if len(blind) and model._breaks_ties():
        lists[blind], scores[blind] = model._popular_first(
            scorer_of(blind), history[blind], *options
        )
    return lists, scores


def _with_new_items(data: Interactions, catalogue: Catalogue) -> Interactions:
    """Add an empty column for each item that a floor may call for, and that nobody has chosen."""
    data = data.including(catalogue.items[catalogue.rules.floored("item")])
    return data.including(catalogue.listed) if len(catalogue.rules.floored("group")) else data


def _with_columns(X: Sparse, columns: int) -> Sparse:
    return sparse.csr_array((X.data, X.indices, X.indptr), (X.shape[0], columns))


def _padded(lists: Array, scores: Array, width: int) -> tuple[Array, Array]:
    more = (0, 0), (0, width - lists.shape[1])
    return np.pad(lists, more, constant_values=-1), np.pad(scores, more, constant_values=-np.inf)
