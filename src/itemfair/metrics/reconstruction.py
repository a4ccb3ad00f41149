"""What a projection does to each item, at every rank."""

import numpy as np

from itemfair.arrays import Array, Sparse, column_sums


def diagonals(components: Array) -> Array:
    """Return P_jj, as (rank + 1) × items, from rank 0. Near 1, an item is predicted from itself."""
    return _from_rank_zero(components**2)


def vanilla_item_errors(X: Sparse, components: Array) -> Array:
    """Return ‖X_j − XP_j‖² / ‖X_j‖², as (rank + 1) × items, for vanilla PCA's components.

    These are right singular vectors, so component k removes σ_k²·v_kj² from item j's error. An
    empty column has no error to halve, and gets NaN.
    """
    removed = _from_rank_zero(((X @ components.T) ** 2).sum(axis=0)[:, None] * components**2)
    initial = column_sums(X, X.data**2)
    return np.maximum(1 - removed / np.where(initial > 0, initial, np.nan), 0)


def _from_rank_zero(gains: Array) -> Array:
    return np.vstack([np.zeros(gains.shape[1]), gains.cumsum(axis=0)])
