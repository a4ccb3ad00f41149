"""Array types, and the one sparse form that all models and metrics work on."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from itemfair.errors import ItemfairError

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = sparse.csr_array


def as_sparse(X: Any) -> Sparse:
    """Return a dense or sparse users × items matrix as finite float64 CSR in canonical form."""
    if np.ndim(X) != 2:
        raise ItemfairError(f"Expected a users × items matrix, but got shape {np.shape(X)}.")
    if not sparse.issparse(X) and np.asarray(X).dtype == object:
        X = np.asarray(X, np.float64)  # SciPy would take None for 0
    matrix = sparse.csr_array(X, dtype=np.float64)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    if not np.isfinite(matrix.data).all():
        raise ItemfairError("The matrix holds NaN or infinity. Write 0 for a missing value.")
    return matrix


def with_values(X: Sparse, values: Array) -> Sparse:
    """Return a matrix with the pattern of X (shared, not copied) and other values."""
    return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)


def entry_rows(X: Sparse) -> Array:
    """Return the row of each stored entry."""
    return np.repeat(np.arange(X.shape[0], dtype=X.indices.dtype), np.diff(X.indptr))


def keep_entries(X: Sparse, keep: Array) -> Sparse:
    """Return X with only the stored entries that the boolean mask selects."""
    indptr = np.concatenate([[0], np.cumsum(keep)])[X.indptr].astype(X.indptr.dtype)
    return sparse.csr_array((X.data[keep], X.indices[keep], indptr), shape=X.shape)


def column_sums(X: Sparse, values: Array) -> Array:
    """Add up one value for each stored entry, by column."""
    return np.bincount(X.indices, values, minlength=X.shape[1]).astype(np.float64)


def popularity(X: Sparse) -> Array:
    """Count the users with a positive value for each item."""
    return np.bincount(X.indices[X.data > 0], minlength=X.shape[1])


def row_pattern(X: Sparse, rows: slice) -> tuple[Array, Array]:
    """Return some rows' CSR pattern, always in the same types, so that a kernel compiles once."""
    indptr = X.indptr[rows.start : rows.stop + 1].astype(np.int64)
    return indptr - indptr[0], X.indices[indptr[0] : indptr[-1]].astype(np.int32)


def row_blocks(rows: int, columns: int, cells: int = 2**21) -> list[slice]:
    """Cut rows into slices whose dense form has about `cells` entries."""
    step = max(1, cells // max(columns, 1))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def has_history(X: Sparse) -> Array:
    return np.diff((X != 0).indptr) > 0


def positive(X: Sparse) -> Sparse:
    """Return 1 where a value is above 0."""
    return as_sparse(X > 0)


def binary(X: Sparse) -> Sparse:
    """Return the same for data to fit, which must hold such a value."""
    if not (X.data > 0).any():
        raise ItemfairError("Every value is 0 or less, so there is nothing to fit.")
    return positive(X)
