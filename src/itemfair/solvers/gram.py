"""The dense product of two sparse matrices with one pattern, without SciPy's sparse one between."""

import numpy as np
from numba import njit

from itemfair.arrays import Array, Sparse


def symmetric_product(left: Sparse, right: Sparse) -> Array:
    """Return (leftᵀ·right + rightᵀ·left) / 2."""
    pattern = left.indptr.astype(np.uint64), left.indices.astype(np.uint32)
    return _accumulate(*pattern, left.data, right.data, left.shape[1])


@njit(cache=True)
def _accumulate(indptr: Array, indices: Array, left: Array, right: Array, size: int) -> Array:
    result = np.zeros((size, size))
    for row in range(len(indptr) - 1):
        for a in range(indptr[row], indptr[row + 1]):
            for b in range(a, indptr[row + 1]):
                result[indices[a], indices[b]] += left[a] * right[b] + right[a] * left[b]
    for i in range(size):
        result[i, i] /= 2
        for j in range(i):
            result[i, j] = result[j, i] = (result[i, j] + result[j, i]) / 2
    return result
