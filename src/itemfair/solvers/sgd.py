"""One pass of stochastic gradient descent, for the cosine and the dot-product losses.

Samples are rows of three 32-bit words: user, item, and the bits of a float32 value. Packed like
this, they are shuffled in place and then read in order. Factors come from `zero_factors`.

The vector instructions at the end are spelt out because Numba does not vectorise loops this short.
They stay in this file because Numba's cache notices changes only in a function's own file.
Nothing is fused or reordered, so that every CPU gives the same bits: training magnifies round-off.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

from itemfair.arrays import Array

_LANES = 32
_LINE = 16  # 32-bit words in a cache line
_RUN = 16
_DRAWN_AHEAD = 64


def padded_width(factors: int) -> int:
    return -(-factors // _LANES) * _LANES


def zero_factors(rows: int, factors: int) -> Array:
    """Return float32 rows, padded to whole vectors and aligned to cache lines. Padding stays 0."""
    size = rows * padded_width(factors)
    buffer = np.zeros(size + _LINE, np.float32)
    skip = -buffer.ctypes.data // 4 % _LINE
    return buffer[skip : skip + size].reshape(rows, -1)


def padded(vectors: Array) -> Array:
    """Return a copy in the form of `zero_factors`."""
    copy = zero_factors(*vectors.shape)
    copy[:, : vectors.shape[1]] = vectors
    return copy


def pack(users: Array, items: Array, values: Array) -> Array:
    words = users, items, np.asarray(values, np.float32).view(np.uint32)
    return np.column_stack(words).astype(np.uint32)


@njit(cache=True)
def shuffle(samples: Array, seed: np.uint64) -> None:
    """Fisher-Yates, drawing from a 64-bit linear congruential generator (Knuth's MMIX)."""
    state = np.uint64(seed)
    partners = np.zeros(_DRAWN_AHEAD, np.uint64)  # a ring: rows are fetched before their turn
    for drawn in range(len(samples) + _DRAWN_AHEAD):
        last, other = max(drawn - _DRAWN_AHEAD, 0), partners[drawn % _DRAWN_AHEAD]
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        partner = ((state >> np.uint64(32)) * np.uint64(drawn + 1)) >> np.uint64(32)
        partners[drawn % _DRAWN_AHEAD] = partner
        _prefetch(samples, 3 * np.int64(partner))
        for word in range(3):
            samples[last, word], samples[other, word] = samples[other, word], samples[last, word]


def cosine_pass(
    samples: Array, U: Array, V: Array, step: float, beta: float, alpha: Array, catalogue: int
) -> int:
    """Step on e² + β(x − 1/n)·ln(n·x) for each sample; return how many the penalty applied to.

    Here d = u·v, e = value − d/(‖u‖‖v‖), x = 1/(αd), and n is the size of the catalogue. The
    penalty is undefined for αd ≤ 0, and is skipped wherever αd < 1, which is no rank.
    """
    vectors = (0,) * (U.shape[1] // _LANES)  # a tuple's length is known to the compiler
    return _cosine_pass(samples, U, V, float(step), float(beta), alpha, catalogue, vectors)


@njit(cache=True, error_model="numpy")
def _cosine_pass(
    samples: Array,
    U: Array,
    V: Array,
    step: float,
    beta: float,
    alpha: Array,
    catalogue: int,
    vectors: tuple[int, ...],
) -> int:
    """Take the samples in runs that share no user and no item.

    Such steps commute, so a run can go in stages, which hides the latency of square roots and of
    memory, and still equal plain sequential SGD.
    """
    count = len(vectors)
    values = samples.view(np.float32)
    twice_step, one = np.float32(2 * step), np.float32(1)
    user_run, item_run = np.full(len(U), -1, np.int32), np.full(len(V), -1, np.int32)
    stage = np.ones((7, _RUN), np.float32)
    d, uu, vv, value, keep_u, keep_v, cross = 0, 1, 2, 3, 4, 5, 6
    penalised = start = 0
    while start < len(samples):
        length, limit = 0, min(_RUN, len(samples) - start)
        while length < limit:
            user, item = samples[start + length, 0], samples[start + length, 1]
            if user_run[user] == start or item_run[item] == start:
                break
            user_run[user] = item_run[item] = start
            ahead = min(start + length + _RUN // 2, len(samples) - 1)
            for word in 0, _LINE:
                _prefetch(U, samples[ahead, 0] * count * _LANES + word)
                _prefetch(V, samples[ahead, 1] * count * _LANES + word)
            stage[d, length], stage[uu, length], stage[vv, length] = _products(
                U, user, V, item, count
            )
            stage[value, length] = values[start + length, 2]
            length += 1
        for at in range(_RUN):
            inverse_norms = one / (np.sqrt(stage[uu, at]) * np.sqrt(stage[vv, at]))
            cosine = stage[d, at] * inverse_norms
            pull = twice_step * (stage[value, at] - cosine)
            stage[keep_u, at] = one - pull * cosine / stage[uu, at]
            stage[keep_v, at] = one - pull * cosine / stage[vv, at]
            stage[cross, at] = pull * inverse_norms
        for at in range(length):
            user, item = samples[start + at, 0], samples[start + at, 1]
            if alpha[user] > 0 and alpha[user] * stage[d, at] >= 1:
                x = 1 / (alpha[user] * stage[d, at])
                slope = (x * np.log(catalogue * x) + x - 1 / catalogue) / stage[d, at]
                stage[cross, at] += step * beta * slope
                penalised += 1
            _mix(U, user, V, item, count, stage[keep_u, at], stage[keep_v, at], stage[cross, at])
        start += length
    return penalised


@njit(cache=True)
def dot_pass(samples: Array, U: Array, V: Array, step: float, l2: float) -> None:
    """Apply u += step·((value − u·v)·v − l2·u), and likewise for v, for each sample."""
    values = samples.view(np.float32)
    keep, count = np.float32(1 - step * l2), U.shape[1] // _LANES
    for at in range(len(samples)):
        user, item = samples[at, 0], samples[at, 1]
        error = values[at, 2] - _products(U, user, V, item, count)[0]
        _mix(U, user, V, item, count, keep, keep, np.float32(step) * error)


@njit(cache=True)
def alternating_pass(samples: Array, U: Array, V: Array, step: float) -> None:
    """Apply u += 2·step·(value − u·v)·v, and then the same to v with the new u, for each sample."""
    values, count = samples.view(np.float32), U.shape[1] // _LANES
    for at in range(len(samples)):
        user, item = samples[at, 0], samples[at, 1]
        d, _, vv = _products(U, user, V, item, count)
        along_v = np.float32(2 * step * (values[at, 2] - d))
        along_u = np.float32(2 * step * (values[at, 2] - d - along_v * vv))
        for k in range(U.shape[1]):
            U[user, k] += along_v * V[item, k]
        for k in range(U.shape[1]):
            V[item, k] += along_u * U[user, k]


@njit(inline="always")
def _products(U: Array, user: int, V: Array, item: int, count: int) -> tuple[Any, Any, Any]:
    """Return u·v, u·u and v·v."""
    d, uu, vv = _vector_products(U, user * count, V, item * count)
    for part in range(1, count):
        more = _vector_products(U, user * count + part, V, item * count + part)
        d, uu, vv = d + more[0], uu + more[1], vv + more[2]
    return d, uu, vv


@njit(inline="always")
def _mix(
    U: Array, user: int, V: Array, item: int, count: int, keep_u: Any, keep_v: Any, cross: Any
) -> None:
    """Set u, v = keep_u·u + cross·v, keep_v·v + cross·u."""
    for part in range(count):
        _vector_mix(U, user * count + part, V, item * count + part, keep_u, keep_v, cross)


_FLOAT, _INT, _BYTES = ir.FloatType(), ir.IntType(32), ir.IntType(8).as_pointer()
_VECTOR = ir.VectorType(_FLOAT, _LANES)
_TWO_VECTORS = (types.float32[:, ::1], types.int64) * 2  # an array and a vector's index, twice


def _addresses(context: Any, builder: Any, arguments: Any) -> list[Any]:
    arrays = [context.make_array(_TWO_VECTORS[0])(context, builder, a) for a in arguments[0:4:2]]
    return [
        builder.gep(builder.bitcast(array.data, _VECTOR.as_pointer()), [index])
        for array, index in zip(arrays, arguments[1:4:2], strict=True)
    ]


@intrinsic
def _vector_products(typing: Any, U: Any, i: Any, V: Any, j: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        u, v = (builder.load(a, align=4) for a in _addresses(context, builder, arguments))

        def add_up(vector: Any) -> Any:
            while (half := vector.type.count // 2) > 0:
                masks = (ir.VectorType(_INT, half)(list(range(at, at + half))) for at in (0, half))
                vector = builder.fadd(*(builder.shuffle_vector(vector, vector, m) for m in masks))
            return builder.extract_element(vector, _INT(0))

        sums = [add_up(builder.fmul(a, b)) for a, b in ((u, v), (u, u), (v, v))]
        return context.make_tuple(builder, signature.return_type, sums)

    return types.UniTuple(types.float32, 3)(*_TWO_VECTORS), emit


@intrinsic
def _vector_mix(typing: Any, U: Any, i: Any, V: Any, j: Any, a: Any, b: Any, c: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def times(scalar: Any, vector: Any) -> Any:
            first = builder.insert_element(_VECTOR(None), scalar, _INT(0))
            everywhere = builder.shuffle_vector(first, first, ir.VectorType(_INT, _LANES)(None))
            return builder.fmul(everywhere, vector)

        addresses = _addresses(context, builder, arguments)
        u, v = (builder.load(address, align=4) for address in addresses)
        keep_u, keep_v, cross = arguments[4:]
        builder.store(builder.fadd(times(keep_u, u), times(cross, v)), addresses[0], align=4)
        builder.store(builder.fadd(times(keep_v, v), times(cross, u)), addresses[1], align=4)

    return types.void(*_TWO_VECTORS, *[types.float32] * 3), emit


@intrinsic
def _prefetch(typing: Any, array: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        prefetch = builder.module.declare_intrinsic(
            "llvm.prefetch.p0", fnty=ir.FunctionType(ir.VoidType(), [_BYTES, _INT, _INT, _INT])
        )
        words = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(words, [arguments[1]]), _BYTES)
        builder.call(prefetch, [address, _INT(1), _INT(3), _INT(1)])  # to write, keep close, data

    return types.void(array, types.int64), emit
