"""EASE."""

from numbers import Real
from typing import ClassVar

import numpy as np
from scipy import linalg

from itemfair.arrays import Array, Sparse, binary, positive, row_blocks
from itemfair.capacity import require_memory
from itemfair.data.interactions import Interactions
from itemfair.methods.arguments import Setting, check_numbers
from itemfair.methods.base import Recommender
from itemfair.solvers.products import symmetric_product, times_wide
from itemfair.solvers.top_n import Scorer


class EASE(Recommender):
    """Predict each item from the others by ridge regression, on binary data (Steck, 2019).

    The scores are XB, with B = I − P / diag(P) and P = (XᵀX + ridge·I)⁻¹. Where items outnumber
    users, XP = KX and diag(P) = (1 − diag(XᵀKX)) / ridge, with K = (XXᵀ + ridge·I)⁻¹.

    Attributes:
        weights_: B or K, whichever is smaller.
        gains_: with K, 1 / diag(P).
        ridge_: the ridge that was fitted.
    """

    key = "ease"
    title = "EASE"
    look = "#000000", "*"
    grid: ClassVar = {"ridge": Setting((5, 15, 50, 150, 500, 1500, 5000, 15_000), start=[500])}
    threaded = True

    def __init__(self, ridge: float = 500.0) -> None:
        self.ridge = ridge

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        return "it inverts a matrix of over 8,000 rows" if min(users, items) > 8000 else None

    def _fit(self, data: Interactions) -> None:
        check_numbers(self, ridge=(Real, 1e-6))
        X = binary(data.matrix)
        (users, items), self.ridge_ = X.shape, self.ridge
        require_memory(32 * min(X.shape) ** 2, "EASE", "Keep fewer items, or use another method.")
        if items <= users:
            self.weights_, self.gains_ = self._inverse_gram(X), None
            self.weights_ /= -np.diag(self.weights_).copy()
            np.fill_diagonal(self.weights_, 0)
        else:
            columns = X.T.tocsr()
            K = self._inverse_gram(columns)
            parts = (columns[block] for block in row_blocks(items, users))
            leverage = np.concatenate([part.multiply(part @ K).sum(axis=1) for part in parts])
            self.weights_, self.gains_ = K, self.ridge / (1 - leverage)

    def _check_state(self) -> None:
        users, items = self.interactions_.matrix.shape
        if self.gains_ is None:
            self._check_arrays(weights_=(items, items))
        else:
            self._check_arrays(weights_=(users, users), gains_=(items,), ridge_=())

    def _scorer(self, rows: Array) -> Scorer:
        if (gains := self.gains_) is None:
            return super()._scorer(rows)
        X, K = positive(self.interactions_.matrix), self.weights_
        return lambda block: X[rows[block]].toarray() - (K[rows[block]] @ X) * gains

    def _scorer_for(self, X: Sparse) -> Scorer:
        new, weights, gains = positive(X), self.weights_, self.gains_
        if gains is None:
            return lambda block: times_wide(new[block], weights)
        fitted = positive(self.interactions_.matrix)

        def scores(block: slice) -> Array:
            rows = new[block].toarray()
            return rows - (rows - rows @ fitted.T @ weights @ fitted) * (gains / self.ridge_)

        return scores

    def _inverse_gram(self, X: Sparse) -> Array:
        matrix = symmetric_product(X, X)
        matrix[np.diag_indices_from(matrix)] += self.ridge
        factor, _ = linalg.cho_factor(matrix.T, lower=True, overwrite_a=True)
        upper = np.triu(linalg.lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T)
        upper += np.triu(upper, 1).T
        return upper
