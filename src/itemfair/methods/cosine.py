"""KL-Mat and exposure-KL."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from itemfair.arrays import Array, Sparse
from itemfair.errors import ItemfairError
from itemfair.interactions import Interactions
from itemfair.methods.base import Recommender, check_numbers
from itemfair.solvers.factorization import (
    Factors,
    Training,
    fit_cosine,
    rating_scale,
    warn_of_outlier,
)
from itemfair.solvers.rank_lasso import fit_alpha
from itemfair.solvers.top_n import Scorer


class _CosineMF(Recommender):
    """Factors whose cosines, times the largest rating, predict the ratings.

    Attributes:
        user_factors_: users × n_factors.
        item_factors_: items × n_factors.
        scale_: the largest absolute rating.
    """

    _fitted: ClassVar[tuple[str, ...]] = ("user_factors_", "item_factors_", "scale_")
    n_factors: int
    step: float
    epochs: int
    random_state: Any

    def predict(self, users: Any, items: Any) -> Array:
        """Return the predicted rating of each pair of ids, within the training data's range.

        A user or item with no rating in that data gets NaN.
        """
        check_is_fitted(self)
        positions = []
        for role, known, ids in ("User", self.user_ids_, users), ("Item", self.item_ids_, items):
            ids = list(ids) if np.ndim(ids) else [ids]
            positions.append(at := known.get_indexer(ids))
            if (at < 0).any():
                raise ItemfairError(f"{role} {ids[at.argmin()]!r} was not in the training data.")
        X, (rows, columns) = self.interactions_.matrix, np.broadcast_arrays(*positions)
        ratings = np.clip(self._factors().at(rows, columns), X.data.min(), X.data.max())
        return np.where((np.diff(X.indptr)[rows] > 0) & self._trained()[columns], ratings, np.nan)

    def _train(self, X: Sparse, training: Training) -> Factors:
        raise NotImplementedError

    def _fit(self, data: Interactions) -> None:
        check_numbers(self, n_factors=(Integral, 1), epochs=(Integral, 0), step=(Real, 0))
        warn_of_outlier(data.matrix)
        seed = check_random_state(self.random_state).randint(2**31)
        factors = self._train(data.matrix, Training(self.n_factors, self.step, self.epochs, seed))
        self.user_factors_, self.item_factors_ = factors.users, factors.items
        self.scale_ = rating_scale(data.matrix)

    def _factors(self) -> Factors:
        unit = Factors(self.user_factors_, self.item_factors_).unit()
        return Factors(self.scale_ * unit.users, unit.items)

    def _trained(self) -> Array:
        """Mark the items that have a rating. The others' factors are their random start."""
        return np.bincount(self.interactions_.matrix.indices, minlength=self.n_features_in_) > 0

    def _scorer(self, rows: Any) -> Scorer:
        factors, trained = self._factors(), self._trained()
        return lambda block: np.where(trained, factors.scores(rows[block]), -np.inf)


class KLMat(_CosineMF):
    """Cosine matrix factorisation with KL-Mat's penalty (Wang). At beta = 0 it is the baseline.

    Args:
        n_factors: the length of each vector.
        beta: the weight of the penalty.
        step: SGD's step size.
        epochs: the number of shuffled passes.
        random_state: the seed of the start and of the order of samples.

    Attributes:
        alpha_: the Lasso's coefficient for each user.
        penalised_share_: the share of steps in which the penalty was defined, and so applied.
    """

    _fitted = (*_CosineMF._fitted, "alpha_", "penalised_share_")

    def __init__(
        self,
        n_factors: int = 30,
        *,
        beta: float = 1e-3,
        step: float = 1.0,
        epochs: int = 50,
        random_state: Any = 0,
    ) -> None:
        self.n_factors = n_factors
        self.beta = beta
        self.step = step
        self.epochs = epochs
        self.random_state = random_state

    def _train(self, X: Sparse, training: Training) -> Factors:
        check_numbers(self, beta=(Real, 0))
        factors = fit_cosine(X, training)
        alpha = fit_alpha(factors, X).alpha
        if self.beta:
            factors = fit_cosine(X, training, beta=self.beta, alpha=alpha)
        self.alpha_, self.penalised_share_ = alpha, factors.penalised
        return factors


class ExposureKL(_CosineMF):
    """Cosine matrix factorisation that evens out exposure: our extension, not the paper's method.

    Args:
        n_factors, step, epochs, random_state: as for `KLMat`.
        strength: λ, the size of the step against uneven exposure after each epoch.
        temperature: τ of the softmax that stands in for a top-N list.
    """

    def __init__(
        self,
        n_factors: int = 30,
        *,
        strength: float = 30.0,
        temperature: float = 0.03,
        step: float = 1.0,
        epochs: int = 50,
        random_state: Any = 0,
    ) -> None:
        self.n_factors = n_factors
        self.strength = strength
        self.temperature = temperature
        self.step = step
        self.epochs = epochs
        self.random_state = random_state

    def _train(self, X: Sparse, training: Training) -> Factors:
        check_numbers(self, strength=(Real, 0), temperature=(Real, 1e-6))
        return fit_cosine(X, training, strength=self.strength, temperature=self.temperature)
