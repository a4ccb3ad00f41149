"""Weighted matrix factorisation, by the `implicit` package."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from itemfair.arrays import Array, Sparse, binary, keep_entries, positive, with_values
from itemfair.capacity import require_memory
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.methods.arguments import Setting, check_numbers, seed_of
from itemfair.methods.base import Recommender
from itemfair.registry import NEEDS
from itemfair.solvers.threads import own_threads
from itemfair.solvers.top_n import Scorer


class ImplicitALS(Recommender):
    """Weighted matrix factorisation by alternating least squares (Hu, Koren and Volinsky, 2008).

    A positive entry has the target 1 and the weight 1 + α·X_ij. Any other has the target 0 and the
    weight 1. Only fitting needs the `implicit` package.

    Args:
        n_factors: the length of each vector.
        confidence: α.
        regularization: the ridge on both sets of factors.
        epochs: the number of passes over the users and the items.
        use_values: whether X_ij is the value, rather than 1.
        random_state: the seed of the start, which is uniform within ±0.5 / n_factors.

    Attributes:
        user_factors_: users × n_factors.
        item_factors_: items × n_factors.
        loss_: the arguments that define the loss, as they were fitted.
    """

    key = "als"
    title = "Implicit ALS"
    look = "#999933", "<"
    grid: ClassVar = {
        "confidence": Setting((0.0, 1.0, 4.0, 16.0, 64.0, 256.0), symbol="α", start=[4.0]),
        "regularization": Setting((1.0, 3.0, 10.0, 30.0, 100.0, 300.0), symbol="λ", start=[30.0]),
    }
    needs = NEEDS[key]
    threaded = True

    def __init__(
        self,
        n_factors: int = 64,
        *,
        confidence: float = 4.0,
        regularization: float = 10.0,
        epochs: int = 15,
        use_values: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.n_factors = n_factors
        self.confidence = confidence
        self.regularization = regularization
        self.epochs = epochs
        self.use_values = use_values
        self.random_state = random_state

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        return "each setting fits over 2 million vectors" if users + items > 2 * 10**6 else None

    @classmethod
    def for_comparison(cls, config: Mapping[str, Any]) -> Self:
        return cls(epochs=8)

    def _fit(self, data: Interactions) -> None:
        check_numbers(
            self,
            n_factors=(Integral, 1),
            confidence=(Real, 0),
            regularization=(Real, 1e-6),
            epochs=(Integral, 1),
        )
        try:
            from implicit.cpu.als import AlternatingLeastSquares
            from implicit.recommender_base import ModelFitError
        except ImportError as error:
            raise ItemfairError(
                f"ImplicitALS needs the package implicit, or RecTools' pm-implicit ({error}). "
                "Install itemfair's `als` extra."
            ) from error
        shape, factors = binary(data.matrix).shape, self.n_factors
        require_memory(
            16 * factors * (sum(shape) + factors), f"{factors:,} factors", "Choose fewer factors."
        )
        self.loss_: dict[str, Any] = {
            "confidence": float(self.confidence),
            "regularization": float(self.regularization),
            "use_values": bool(self.use_values),
        }
        rng = np.random.default_rng(seed_of(self.random_state))
        with own_threads() as threads:
            model = AlternatingLeastSquares(
                factors, self.regularization, iterations=self.epochs, num_threads=threads
            )
            model.user_factors, model.item_factors = (
                (rng.random((size, factors), np.float32) - 0.5) / int(factors) for size in shape
            )
            weights = self._weights(data.matrix)
            pattern = weights.indices.astype(np.int32), weights.indptr.astype(np.int32)
            try:
                model.fit(sparse.csr_matrix((weights.data, *pattern), shape), show_progress=False)
            except ModelFitError as error:
                raise ItemfairError(
                    "ALS diverged: the factors are no longer finite. Lower the confidence or the "
                    "values, or raise the regularization."
                ) from error
        self.user_factors_, self.item_factors_ = model.user_factors, model.item_factors

    def _check_state(self) -> None:
        (users, items), size = self.interactions_.matrix.shape, self.item_factors_.shape[-1]
        self._check_arrays(user_factors_=(users, size), item_factors_=(items, size))

    def _weights(self, X: Sparse) -> Sparse:
        X = keep_entries(X, X.data > 0) if self.loss_["use_values"] else positive(X)
        return with_values(X, 1 + self.loss_["confidence"] * X.data)

    def _scorer(self, rows: Array) -> Scorer:
        return lambda block: self.user_factors_[rows[block]] @ self.item_factors_.T

    def _scorer_for(self, X: Sparse) -> Scorer:
        """Give each user the vector with the least loss, for the items' vectors as they are."""
        weights, V = self._weights(X), self.item_factors_.astype(np.float64)
        users = np.empty((X.shape[0], V.shape[1]))
        with own_threads():
            shared = V.T @ V + self.loss_["regularization"] * np.eye(V.shape[1])
            for user, entries in enumerate(map(slice, weights.indptr, weights.indptr[1:])):
                own, weight = V[weights.indices[entries]], weights.data[entries]
                users[user] = np.linalg.solve(shared + own.T * (weight - 1) @ own, weight @ own)
        return lambda block: users[block] @ V.T
