"""The leading eigenpairs of C from products with the sparse data alone.

With B = [left; right] and J the matrix that swaps the two halves, C = Bᵀ·J·B / 2. Its rank is
therefore at most twice the number of users, and each eigenvector with a non-zero eigenvalue is Bᵀy,
where J·(B·Bᵀ)·y / 2 = λ·y. Where users are few, the iteration runs on the short vectors y.
"""

from contextlib import suppress

import numpy as np
from numba import njit
from scipy import linalg, sparse

from itemfair.arrays import Array
from itemfair.capacity import require_memory
from itemfair.errors import ItemfairError
from itemfair.solvers.lanczos import NoConvergence, basis_size, fits, largest_eigenpairs
from itemfair.solvers.objective import TraceObjective
from itemfair.solvers.products import unsigned_pattern

_MAX_RESIDUAL = 1e-8


def leading_eigenpairs(objective: TraceObjective, count: int) -> tuple[Array, Array, Array]:
    """Return the `count` largest eigenvalues, their vectors (rows), and C times those vectors."""
    users, items = objective.left.shape
    whole = users < count <= items - users  # all that the users span is wanted
    size = users + count if whole else min(basis_size(count), items)
    require_memory(
        8 * (items * (size + 3 * count) + 4 * size**2),
        f"Rank {count - 1:,} on {items:,} items",
        "Choose a lower rank.",
    )
    stack = _Stack(objective)
    if whole:
        return _checked(stack, *_in_span(objective, stack.is_gram, count))
    roomy = count <= users if stack.is_gram else fits(count, users)
    if (1 if stack.is_gram else 4) * users < items and roomy:
        # This fails if zero eigenvalues are among those wanted, or if B·Bᵀ is too singular.
        with suppress(NoConvergence):
            return _checked(stack, *_among_users(stack, count))
    try:
        return _checked(stack, *largest_eigenpairs(stack.times_c, items, count))
    except NoConvergence:
        raise ItemfairError(
            "The sparse solver did not converge: the eigenvalues near this rank are too close. "
            "Choose another rank, or solver='dense'."
        ) from None


class _Stack:
    """Products with B. Its halves share a pattern, so one pass over the entries serves both."""

    def __init__(self, objective: TraceObjective) -> None:
        left, right = objective.left, objective.right
        self.users, self.items = left.shape
        self.left, self.transposed = left, left.T
        self.is_gram = np.array_equal(left.data, right.data)
        self.entries = (*unsigned_pattern(left), left.data, right.data)

    def times(self, vector: Array) -> Array:
        return _gather(*self.entries, vector)

    def transposed_times(self, vector: Array) -> Array:
        return _scatter(*self.entries, vector, self.items)

    def swap(self, vector: Array) -> Array:
        return np.concatenate([vector[self.users :], vector[: self.users]]) / 2

    def times_c(self, vector: Array) -> Array:
        if self.is_gram:
            return _times_gram(*self.entries[:3], vector)
        return _times_c(*self.entries, vector)


def _among_users(stack: _Stack, count: int) -> tuple[Array, Array]:
    def gram(vector: Array) -> Array:
        return stack.times(stack.transposed_times(vector))

    if stack.is_gram:  # C = XᵀX has the eigenvalues of the symmetric XXᵀ
        X, transposed = stack.left, stack.transposed
        if fits(count, stack.users):
            values, short = largest_eigenpairs(lambda y: X @ (transposed @ y), stack.users, count)
        else:
            values, columns = np.linalg.eigh((X @ transposed).toarray())
            values, short = values[::-1][:count], columns.T[::-1][:count]
        short = np.tile(short, 2)
    else:
        values, short = largest_eigenpairs(stack.swap, 2 * stack.users, count, metric=gram)
    if values[-1] <= _MAX_RESIDUAL * values[0]:
        raise NoConvergence
    vectors = np.empty((count, stack.items))
    for row, vector in enumerate(map(stack.transposed_times, short)):
        vectors[row] = vector / np.sqrt(vector @ vector)
    return values, vectors


def _in_span(objective: TraceObjective, is_gram: bool, count: int) -> tuple[Array, Array]:
    """Solve densely in an orthonormal basis of B's rows, widened by enough null vectors."""
    left, right = objective.left, objective.right
    users, items = left.shape
    spare = sparse.csr_array((count - users, items))
    rows = sparse.vstack([left, spare] if is_gram else [left, right, spare]).toarray()
    basis, R = linalg.qr(rows.T, overwrite_a=True, mode="economic")
    product = R[:, :users] @ (R[:, :users] if is_gram else R[:, users : 2 * users]).T
    values, columns = np.linalg.eigh((product + product.T) / 2)
    return values[::-1][:count], columns[:, ::-1][:, :count].T.copy() @ basis.T


def _checked(stack: _Stack, values: Array, vectors: Array) -> tuple[Array, Array, Array]:
    images = np.empty_like(vectors)
    for value, vector, image in zip(values, vectors, images, strict=True):
        image[:] = stack.times_c(vector)
        if not np.linalg.norm(image - value * vector) <= _MAX_RESIDUAL * np.abs(values).max():
            raise NoConvergence
    if not np.abs(vectors @ vectors.T - np.eye(len(values))).max() <= _MAX_RESIDUAL:
        raise NoConvergence
    return values, vectors, images


@njit(cache=True)  # not fastmath: the vector gathers that it brings are slower
def _gather(indptr: Array, indices: Array, left: Array, right: Array, vector: Array) -> Array:
    users = len(indptr) - 1
    result = np.empty(2 * users)
    for user in range(users):
        upper = lower = 0.0
        for entry in range(indptr[user], indptr[user + 1]):
            upper += left[entry] * vector[indices[entry]]
            lower += right[entry] * vector[indices[entry]]
        result[user], result[users + user] = upper, lower
    return result


@njit(cache=True)
def _scatter(
    indptr: Array, indices: Array, left: Array, right: Array, vector: Array, items: int
) -> Array:
    users = len(indptr) - 1
    result = np.zeros(items)
    for user in range(users):
        upper, lower = vector[user], vector[users + user]
        for entry in range(indptr[user], indptr[user + 1]):
            result[indices[entry]] += left[entry] * upper + right[entry] * lower
    return result


@njit(cache=True)
def _times_c(indptr: Array, indices: Array, left: Array, right: Array, vector: Array) -> Array:
    """Gather and scatter in one pass, while a user's entries are in the cache."""
    result = np.zeros(len(vector))
    for user in range(len(indptr) - 1):
        upper = lower = 0.0
        for entry in range(indptr[user], indptr[user + 1]):
            upper += left[entry] * vector[indices[entry]]
            lower += right[entry] * vector[indices[entry]]
        for entry in range(indptr[user], indptr[user + 1]):
            result[indices[entry]] += left[entry] * lower + right[entry] * upper
    return result / 2


@njit(cache=True)
def _times_gram(indptr: Array, indices: Array, values: Array, vector: Array) -> Array:
    result = np.zeros(len(vector))
    for user in range(len(indptr) - 1):
        a = b = 0.0  # two sums take turns, so that no addition waits for the one before
        for entry in range(indptr[user], indptr[user + 1]):
            a, b = b, a + values[entry] * vector[indices[entry]]
        for entry in range(indptr[user], indptr[user + 1]):
            result[indices[entry]] += values[entry] * (a + b)
    return result
