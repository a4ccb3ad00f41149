"""KL-Mat and exposure-KL."""

from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from itemfair.arrays import Array, Sparse
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.estimators.base import Recommender
from itemfair.models.factorization import (
    Factors,
    Training,
    fit_cosine,
    rating_scale,
    warn_of_outlier,
)
from itemfair.models.lists import Scorer
from itemfair.models.rank_lasso import fit_alpha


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
        """Return the predicted rating of each pair of ids, within the training data's range."""
        check_is_fitted(self)
        positions = []
        for role, known, ids in ("User", self.user_ids_, users), ("Item", self.item_ids_, items):
            ids = list(ids) if np.ndim(ids) else [ids]
            positions.append(at := known.get_indexer(ids))
            if (at < 0).any():
                raise ItemfairError(f"{role} {ids[at.argmin()]!r} was not in the training data.")
        values = self.interactions_.matrix.data
        ratings = self._factors().at(*np.broadcast_arrays(*positions))
        return np.clip(ratings, values.min(), values.max())

    def _train(self, X: Sparse, training: Training) -> Factors:
        raise NotImplementedError

    def _fit(self, data: Interactions) -> None:
        warn_of_outlier(data.matrix)
        seed = check_random_state(self.random_state).randint(2**31)
        factors = self._train(data.matrix, Training(self.n_factors, self.step, self.epochs, seed))
        self.user_factors_, self.item_factors_ = factors.users, factors.items
        self.scale_ = rating_scale(data.matrix)

    def _factors(self) -> Factors:
        unit = Factors(self.user_factors_, self.item_factors_).unit()
        return Factors(self.scale_ * unit.users, unit.items)

    def _scorer(self, rows: Any) -> Scorer:
        factors, X = self._factors(), self.interactions_.matrix
        untrained = np.bincount(X.indices, minlength=X.shape[1]) == 0  # their factors are noise
        return lambda block: np.where(untrained, -np.inf, factors.scores(rows[block]))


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
        _refuse_negative(beta=self.beta)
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
        _refuse_negative(strength=self.strength)
        if not self.temperature > 0:
            raise ItemfairError(f"temperature must be above 0, not {self.temperature}.")
        return fit_cosine(X, training, strength=self.strength, temperature=self.temperature)


def _refuse_negative(**params: float) -> None:
    for name, value in params.items():
        if not value >= 0:
            raise ItemfairError(f"{name} must be at least 0, not {value}.")
