"""Scorers for top-N lists: a projection, and the baselines most popular, random and EASE."""

import numpy as np
from scipy import linalg

from itemfair.arrays import Array, Sparse, popularity, row_blocks
from itemfair.limits import require_memory
from itemfair.solvers.gram import symmetric_product
from itemfair.solvers.top_n import Scorer


def projection(X: Sparse, components: Array) -> Scorer:
    """Score XP. The diagonal of P reaches only items that the user has seen."""
    factors = X @ components.T
    # A user whose items no component reaches has only the solver's noise, which is no score.
    factors[np.linalg.norm(factors, axis=1) <= 1e-6 * np.sqrt(X.power(2).sum(axis=1))] = 0
    return lambda users: factors[users] @ components


def most_popular(X: Sparse) -> Scorer:
    counts = popularity(X).astype(np.float64)
    return lambda users: np.tile(counts, (users.stop - users.start, 1))


def random(X: Sparse, rng: np.random.Generator) -> Scorer:
    return lambda users: rng.random((users.stop - users.start, X.shape[1]))


def ease(X: Sparse, ridge: float) -> Scorer:
    """Score XB, with B = I − P / diag(P) and P = (XᵀX + ridge·I)⁻¹ (Steck, 2019).

    Where items outnumber users, XP = KX and diag(P) = (1 − diag(XᵀKX)) / ridge, with the
    users × users matrix K = (XXᵀ + ridge·I)⁻¹.
    """
    users, items = X.shape
    require_memory(32 * min(X.shape) ** 2, "EASE", "Leave it out of comparison.methods.")
    if items <= users:
        weights = _inverse_gram(X, ridge)
        weights /= -np.diag(weights).copy()
        np.fill_diagonal(weights, 0)
        return lambda block: X[block] @ weights
    columns = X.T.tocsr()
    K = _inverse_gram(columns, ridge)
    leverage = np.concatenate(
        [(part := columns[b]).multiply(part @ K).sum(axis=1) for b in row_blocks(items, users)]
    )
    return lambda block: X[block].toarray() - (K[block] @ X) * (ridge / (1 - leverage))


def _inverse_gram(X: Sparse, ridge: float) -> Array:
    matrix = symmetric_product(X, X)
    matrix[np.diag_indices_from(matrix)] += ridge
    return np.ascontiguousarray(linalg.inv(matrix, overwrite_a=True, assume_a="pos"))
