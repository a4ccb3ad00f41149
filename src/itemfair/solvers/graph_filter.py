"""Filters on the graph of users and items, in single precision.

With X binary, R̃ = D_u^−½·X·D_i^−½. A filter is a function of R̃ᵀR̃ between two diagonal
matrices: a polynomial, or the projection on the leading singular vectors.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from itemfair.arrays import Array, Sparse, entry_rows, popularity, row_pattern, with_values
from itemfair.solvers.objective import TraceObjective
from itemfair.solvers.pca import fit_pca
from itemfair.solvers.sgd import zero_factors
from itemfair.solvers.threads import own_threads

_LANES = 32  # users filtered at once
_AHEAD = 64  # entries between the request for a row and its use


def degree_power(degrees: Array, power: float) -> Array:
    """Return the diagonal of D_i^power, with 0 for an item that nobody has."""
    return np.power(degrees, float(power), out=np.zeros(len(degrees)), where=degrees > 0)


def singular_vectors(X: Sparse, rank: int) -> Array:
    """Return the leading right singular vectors of R̃ as columns; fewer if its rank is lower."""
    values = 1 / np.sqrt(popularity(X)[X.indices] * np.diff(X.indptr)[entry_rows(X)])
    wide = X.shape[0] < X.shape[1]
    tall = with_values(X, values).T.tocsr() if wide else with_values(X, values)
    with own_threads():
        vectors = fit_pca(TraceObjective(tall, tall), [min(rank, tall.shape[1])]).components.T
    images = tall @ vectors
    singular = np.sqrt(np.einsum("ij,ij->j", images, images))
    kept = np.count_nonzero(singular > 1e-6)
    vectors = images[:, :kept] / singular[:kept] if wide else vectors[:, :kept]
    return np.ascontiguousarray(vectors, np.float32)


def low_pass(rows: Sparse, vectors: Array, before: Array, after: Array) -> Array:
    """Return rows·diag(before)·VVᵀ·diag(after), for binary rows."""
    scaled = with_values(rows, before[rows.indices].astype(np.float32))
    scores = (scaled @ vectors) @ vectors.T
    scores *= after.astype(np.float32)
    return scores


class Graph:
    """The pattern of X both ways, renumbered so that the products stay in the cache."""

    def __init__(self, X: Sparse) -> None:
        users, items = _neighbours_together(X)
        self.users, self.places = len(users), np.argsort(items)
        self.degrees = popularity(X)
        renumbered = X[users][:, items].tocsc()
        self.by_user, self.by_item = _means(renumbered.tocsr()), _means(renumbered)

    def add_polynomial(
        self, scores: Array, rows: Sparse, series: Array, before: Array, after: Array
    ) -> None:
        """Add rows·diag(before)·f(I − 2R̃ᵀR̃)·diag(after), for a Chebyshev series f."""
        roots = np.sqrt(self.degrees)
        before, after = before / np.maximum(roots, 1), (after * roots).astype(np.float32)
        work = [zero_factors(size, _LANES) for size in (self.users, len(after), len(after))]
        for start in range(0, len(scores), _LANES):
            block = slice(start, min(start + _LANES, len(scores)))
            indptr, indices = row_pattern(rows, block)
            signal = indptr, self.places[indices], before[indices]
            result = _clenshaw(self.by_user, self.by_item, signal, series, *work)
            _add_lanes(scores[block], result, self.places, after)


def _neighbours_together(X: Sparse, rounds: int = 20, run: int = 1024) -> tuple[Array, Array]:
    """Order users and items by the mean place of their neighbours, and then each run by degree.

    The first keeps the rows that are read together close, and the second makes loops predictable.
    """
    sides = [(side, np.diff(side.indptr)) for side in (X, X.T.tocsr())]
    places = [np.arange(size) for size in X.shape]
    for turn in range(2 * rounds):
        side, degrees = sides[turn % 2]
        means = side @ places[1 - turn % 2] / np.maximum(degrees, 1)
        places[turn % 2][np.argsort(means, kind="stable")] = np.arange(len(means))
    users, items = (np.lexsort((d, at // run)) for (_, d), at in zip(sides, places, strict=True))
    return users, items


def _means(X: Any) -> tuple[Array, Array, Array]:
    """Return a compressed pattern, padded for reading ahead, and 1 / each row's length."""
    weights = (1 / np.maximum(np.diff(X.indptr), 1)).astype(np.float32)
    return X.indptr.astype(np.int64), np.pad(X.indices, (0, _AHEAD)).astype(np.int32), weights


@njit(cache=True, nogil=True)
def _clenshaw(
    by_user: Any, by_item: Any, signal: Any, series: Array, means: Array, now: Array, old: Array
) -> Array:
    """Sum the series at I − 2N. N = D_i⁻¹XᵀD_u⁻¹X is similar to R̃ᵀR̃, and only takes means."""
    indptr, places, values = signal
    now[:], old[:] = 0, 0
    for degree in range(len(series) - 1, -1, -1):
        if degree < len(series) - 1:
            twice = 2.0 if degree else 1.0
            _average(by_user, now, 1.0, means, 0.0, means, 0.0)
            _average(by_item, means, -2 * twice, now, twice, old, -1.0)
            now, old = old, now
        for lane in range(len(indptr) - 1):
            for entry in range(indptr[lane], indptr[lane + 1]):
                now[places[entry], lane] += series[degree] * values[entry]
    return now


@njit(cache=True)
def _average(
    pattern: Any, source: Array, a: float, own: Array, b: float, out: Array, c: float
) -> None:
    """Set each row of `out` to a·(the mean of its neighbours in `source`) + b·own + c·out."""
    indptr, indices, weights = pattern
    for row in range(len(out)):
        start, stop = indptr[row], indptr[row + 1]
        _combine(source, own, out, indices, start, stop, row, a * weights[row], b, c)


@njit(cache=True, nogil=True)
def _add_lanes(scores: Array, lanes: Array, places: Array, scale: Array) -> None:
    for start in range(0, len(places), 128):  # a tile that the first cache holds
        for lane in range(len(scores)):
            for item in range(start, min(start + 128, len(places))):
                scores[lane, item] += scale[item] * lanes[places[item], lane]


_INT, _BYTES = ir.IntType(32), ir.IntType(8).as_pointer()
_VECTOR = ir.VectorType(ir.FloatType(), _LANES)


@intrinsic
def _combine(
    typing: Any,
    source: Any,
    own: Any,
    out: Any,
    indices: Any,
    start: Any,
    stop: Any,
    row: Any,
    a: Any,
    b: Any,
    c: Any,
) -> Any:
    """One row of `_average`, spelt out because Numba would not keep the sum in registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        *arrays, indices = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:4], arguments[:4], strict=True)
        )
        source, own, out = (builder.bitcast(array, _VECTOR.as_pointer()) for array in arrays)
        start, stop, row, *factors = arguments[4:]
        prefetch = builder.module.declare_intrinsic(
            "llvm.prefetch.p0", fnty=ir.FunctionType(ir.VoidType(), [_BYTES, _INT, _INT, _INT])
        )

        def neighbour(entry: Any) -> Any:
            return builder.gep(source, [builder.load(builder.gep(indices, [entry]))])

        total = cgutils.alloca_once_value(builder, _VECTOR(None))
        with cgutils.for_range(builder, stop, start=start) as loop:
            coming = builder.bitcast(neighbour(builder.add(loop.index, row.type(_AHEAD))), _BYTES)
            for line in range(0, 4 * _LANES, 64):  # to read, keep close, data
                builder.call(prefetch, [builder.gep(coming, [_INT(line)]), *map(_INT, (0, 3, 1))])
            term = builder.load(neighbour(loop.index), align=4)
            builder.store(builder.fadd(builder.load(total), term), total)

        result, target = _VECTOR(None), builder.gep(out, [row])
        for factor, address in zip(factors, (total, builder.gep(own, [row]), target), strict=True):
            first = builder.insert_element(_VECTOR(None), factor, _INT(0))
            everywhere = builder.shuffle_vector(first, first, ir.VectorType(_INT, _LANES)(None))
            result = builder.fadd(result, builder.fmul(everywhere, builder.load(address, align=4)))
        builder.store(result, target, align=4)

    rows = types.float32[:, ::1]
    return types.void(*[rows] * 3, types.int32[::1], *[types.int64] * 3, *[types.float32] * 3), emit
