"""What a projection does to each item, at every rank."""

import numpy as np

from itemfair.arrays import Array, Sparse, column_sums


def diagonals(components: Array) -> Array:
    """Return P_jj, as (rank + 1) × items, from rank 0. Near 1, an item is predicted from itself."""
    return _from_rank_zero(components**2)


def item_errors(X: Sparse, components: Array) -> Array:
    """Return ‖X_j − XP_j‖² / ‖X_j‖², as (rank + 1) × items, from rank 0; NaN if X_j is empty."""
    factors = X @ components.T
    overlaps = factors.T @ factors
    added = (np.tril(overlaps) + np.tril(overlaps, -1)) @ components
    removed = _from_rank_zero(components * (2 * (X.T @ factors).T - added))
    initial = column_sums(X, X.data**2)
    return np.maximum(1 - removed / np.where(initial > 0, initial, np.nan), 0)


def _from_rank_zero(gains: Array) -> Array:
    return np.vstack([np.zeros(gains.shape[1]), gains.cumsum(axis=0)])
