"""Cosine matrix factorisation."""

import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from itemfair.arrays import Array, Sparse, with_values
from itemfair.data.ids import positions
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.methods.arguments import check_numbers, seed_of
from itemfair.methods.base import Recommender
from itemfair.solvers.factorization import (
    Factors,
    Training,
    fit_cosine,
    has_outlier,
    rating_scale,
)
from itemfair.solvers.top_n import Scorer


class CosineMF(Recommender):
    """Factors whose cosines, times the largest rating, predict the ratings.

    Args:
        n_factors: the length of each vector.
        step: SGD's step size.
        epochs: the number of shuffled passes.
        outliers: what to do if the largest value is over ten times the median, as with counts:
            learn the "log" of 1 + each value; do so and say it ("auto"); or only "warn".
        random_state: the seed of the start and of the order of samples.

    Attributes:
        user_factors_: users × n_factors.
        item_factors_: items × n_factors.
        scale_: the largest absolute rating.
        logged_: whether the logarithms were learnt.
    """

    key = "vanilla_mf"
    title = "Vanilla MF"
    look = "#56B4E9", "D"
    learns_values = True

    def __init__(
        self,
        n_factors: int = 30,
        *,
        step: float = 1.0,
        epochs: int = 50,
        outliers: str = "auto",
        random_state: Any = 0,
    ) -> None:
        self.n_factors = n_factors
        self.step = step
        self.epochs = epochs
        self.outliers = outliers
        self.random_state = random_state

    @classmethod
    def for_comparison(cls, config: Mapping[str, Any]) -> Self:
        factors, step, epochs = (config["training"][key] for key in ("factors", "step", "epochs"))
        return cls(factors, step=step, epochs=epochs, outliers="log")

    def predict(self, users: Any, items: Any) -> Array:
        """Return the predicted rating of each pair of ids, within the training data's range.

        A user or item with no rating in that data gets NaN.
        """
        check_is_fitted(self)
        found = []
        for role, known, ids in ("User", self.user_ids_, users), ("Item", self.item_ids_, items):
            ids = list(ids) if np.ndim(ids) else [ids]
            found.append(at := positions(pd.Index(ids), known))
            if (at < 0).any():
                raise ItemfairError(f"{role} {ids[at.argmin()]!r} was not in the training data.")
        if len({len(at) for at in found} - {1}) > 1:
            raise ItemfairError(
                f"There are {len(found[0]):,} users and {len(found[1]):,} items. Give one "
                "item for each user, or a single user or item."
            )
        X, (rows, columns) = self.interactions_.matrix, np.broadcast_arrays(*found)
        learnt = self._factors().at(rows, columns)
        if self.logged_:
            learnt = np.sign(learnt) * np.expm1(np.abs(learnt))
        ratings = np.clip(learnt, X.data.min(), X.data.max())
        return np.where((np.diff(X.indptr)[rows] > 0) & self._trained()[columns], ratings, np.nan)

    def _train(self, X: Sparse, training: Training) -> Factors:
        return fit_cosine(X, training)

    def _fit(self, data: Interactions) -> None:
        check_numbers(self, n_factors=(Integral, 1), epochs=(Integral, 0), step=(Real, 0))
        if self.outliers not in ("auto", "log", "warn"):
            raise ItemfairError(f"outliers must be 'auto', 'log' or 'warn', not {self.outliers!r}.")
        X = data.matrix
        logged = (outlier := has_outlier(X)) and self.outliers != "warn"
        if outlier and self.outliers != "log":
            effect = "logarithms are learnt" if logged else "it squeezes the rest toward 0"
            warnings.warn(
                f"The largest value, {rating_scale(X):g}, is over ten times the median. That is no "
                f"rating scale, so {effect}. Correct it if it is a slip; for counts, pass "
                "outliers='log'.",
                ItemfairWarning,
                stacklevel=3,
            )
        if logged:
            X = with_values(X, np.sign(X.data) * np.log1p(np.abs(X.data)))
        training = Training(self.n_factors, self.step, self.epochs, seed_of(self.random_state))
        factors = self._train(X, training)
        self.user_factors_, self.item_factors_ = factors.users, factors.items
        self.scale_, self.logged_ = rating_scale(X), logged

    def _check_state(self) -> None:
        (users, items), size = self.interactions_.matrix.shape, self.item_factors_.shape[-1]
        self._check_arrays(user_factors_=(users, size), item_factors_=(items, size), scale_=())

    def _factors(self) -> Factors:
        unit = Factors(self.user_factors_, self.item_factors_).unit()
        return Factors(self.scale_ * unit.users, unit.items)

    def _trained(self) -> Array:
        """Mark the items that have a rating. The others' factors are their random start."""
        return np.bincount(self.interactions_.matrix.indices, minlength=self.n_features_in_) > 0

    def _scorer(self, rows: Any) -> Scorer:
        factors, trained = self._factors(), self._trained()
        return lambda block: np.where(trained, factors.scores(rows[block]), -np.inf)
