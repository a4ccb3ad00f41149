"""One pass of stochastic gradient descent, for the cosine and the dot-product losses.

Samples are rows of three 32-bit words: user, item, and the bits of a float32 value. Packed like
this, they are shuffled in place and then read in order.
"""

import numpy as np
from numba import njit

from itemfair.arrays import Array

LANES = 32  # factors padded with zeros to a multiple of this fill whole SIMD registers


def aligned_zeros(rows: int, width: int) -> Array:
    """Return float32 zeros that start on a 64-byte cache line, which NumPy does not promise."""
    buffer = np.zeros(rows * width + 16, np.float32)
    skip = -buffer.ctypes.data % 64 // 4
    return buffer[skip : skip + rows * width].reshape(rows, width)


def pack(users: Array, items: Array, values: Array) -> Array:
    words = users, items, np.asarray(values, np.float32).view(np.uint32)
    return np.column_stack(words).astype(np.uint32)


@njit(cache=True)
def shuffle(samples: Array, seed: np.uint64) -> None:
    """Fisher-Yates, drawing from a 64-bit linear congruential generator (Knuth's MMIX)."""
    state = np.uint64(seed)
    for last in range(len(samples) - 1, 0, -1):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        other = ((state >> np.uint64(32)) * np.uint64(last + 1)) >> np.uint64(32)
        for word in range(3):
            samples[last, word], samples[other, word] = samples[other, word], samples[last, word]


@njit(cache=True, fastmath={"reassoc", "contract", "arcp", "nsz"}, error_model="numpy")
def cosine_pass(
    samples: Array, U: Array, V: Array, step: float, beta: float, alpha: Array, catalogue: int
) -> int:
    """Step on e² + β(x − 1/n)·ln(n·x) for each sample; return how many the penalty applied to.

    Here d = u·v, e = value − d/(‖u‖‖v‖), x = 1/(αd), and n is the size of the catalogue. The
    penalty is undefined for αd ≤ 0, and is skipped wherever αd < 1, which is no rank.
    """
    real = U.dtype.type
    values = samples.view(np.float32)
    twice_step, one = real(2 * step), real(1)
    penalised = 0
    for at in range(len(samples)):
        user, item = samples[at, 0], samples[at, 1]
        d = uu = vv = real(0)
        for k in range(U.shape[1]):
            d += U[user, k] * V[item, k]
            uu += U[user, k] * U[user, k]
            vv += V[item, k] * V[item, k]
        inverse_norms = one / (np.sqrt(uu) * np.sqrt(vv))
        cosine = d * inverse_norms
        pull = twice_step * (values[at, 2] - cosine)
        cross = pull * inverse_norms
        if alpha[user] * d >= 1:
            x = 1 / (alpha[user] * d)
            cross += real(step * beta * (x * np.log(catalogue * x) + x - 1 / catalogue) / d)
            penalised += 1
        keep_u, keep_v = one - pull * cosine / uu, one - pull * cosine / vv
        for k in range(U.shape[1]):
            u, v = U[user, k], V[item, k]
            U[user, k] = keep_u * u + cross * v
            V[item, k] = keep_v * v + cross * u
    return penalised


@njit(cache=True, fastmath={"reassoc", "contract", "nsz"})
def dot_pass(samples: Array, U: Array, V: Array, step: float, l2: float) -> None:
    """Apply u += step·((value − u·v)·v − l2·u), and likewise for v, for each sample."""
    real = U.dtype.type
    values = samples.view(np.float32)
    keep = real(1 - step * l2)
    for at in range(len(samples)):
        user, item = samples[at, 0], samples[at, 1]
        d = real(0)
        for k in range(U.shape[1]):
            d += U[user, k] * V[item, k]
        cross = real(step) * (values[at, 2] - d)
        for k in range(U.shape[1]):
            u, v = U[user, k], V[item, k]
            U[user, k] = keep * u + cross * v
            V[item, k] = keep * v + cross * u
