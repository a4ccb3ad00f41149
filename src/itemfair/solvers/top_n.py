"""Top-N lists from any scorer, a block of users at a time."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numba import njit

from itemfair.arrays import Array, Sparse, row_blocks, row_pattern
from itemfair.errors import ItemfairError
from itemfair.solvers.threads import for_each

Scorer: TypeAlias = Callable[[slice], Array]
_NEVER = 2**30  # the level of an item that may not be listed


def top_n(
    scorer: Scorer, seen: Sparse, n: int, offered: Array | None = None, threaded: bool = False
) -> tuple[Array, Array]:
    """Return each user's n best unseen items and their scores. A tie goes to the earlier item.

    `scorer` maps a slice of users to their scores for all items; if `threaded`, it is called from
    several threads. `offered` marks the items to choose from. A user with fewer than n to choose
    from gets a list padded with −1.

    Scores tie if they round to the same multiple of 1e-8 times the user's largest (1e-6 in single
    precision), so that round-off orders no list. A score that ties with 0 is returned as 0.
    """
    users, items = seen.shape
    offered = np.ones(items, bool) if offered is None else offered
    length = min(n, items)
    lists = np.full((users, length), -1)
    scores = np.full(lists.shape, -np.inf)

    def fill(block: slice) -> None:
        found = np.asarray(scorer(block))
        if found.shape != (shape := (block.stop - block.start, items)):  # the kernels trust it
            raise ItemfairError(
                f"The model gave scores of shape {found.shape}, not {shape}. A scorer must return "
                "a dense array, with a row for each user of its slice and a column for each item."
            )
        kind, resolution = (np.float32, 1e-6) if found.dtype == np.float32 else (np.float64, 1e-8)
        found, (indptr, indices) = np.ascontiguousarray(found, kind), row_pattern(seen, block)
        for rows in row_blocks(len(found), items, 2**16):  # few enough to stay in the cache
            keys = _keys(found[rows], resolution, indptr[rows.start :], indices, offered)
            keys.partition(length - 1)
            _read(np.sort(keys[:, :length]), found[rows], lists[block][rows], scores[block][rows])

    # Enough users for BLAS to be efficient, in whole groups of a graph filter's 32.
    blocks = row_blocks(users, 1, cells=32 * int(np.clip(2**18 // items, 1, 8)))
    if threaded:
        for_each(fill, blocks)
    else:
        list(map(fill, blocks))
    return lists, scores


@njit(cache=True, nogil=True, error_model="numpy")
def _keys(block: Array, resolution: float, indptr: Array, indices: Array, offered: Array) -> Array:
    """Pack each score's level, negated, and its item into one integer, so the least is the best."""
    keys = np.empty(block.shape, np.int64)
    for row in range(len(block)):
        scores, own = block[row], keys[row]
        scale = -1 / (resolution * _largest(scores))
        for item in range(len(scores)):
            level = max(np.rint(scores[item] * scale), -_NEVER)
            level = level if offered[item] & (scores[item] > -np.inf) else _NEVER
            own[item] = np.int64(np.int32(level)) << 32 | item
        for entry in range(indptr[row], indptr[row + 1]):
            own[indices[entry]] = _NEVER << 32
    return keys


@njit(cache=True)
def _largest(scores: Array) -> float:
    """Return the largest finite size. Sizes are ordered as their bits are, and those vectorise."""
    bits, infinite = np.float64(1e-290).view(np.int64), np.float64(np.inf).view(np.int64)
    for at in range(len(scores)):
        own = np.float64(abs(scores[at])).view(np.int64)
        bits = max(bits, own if own < infinite else np.int64(0))
    return np.int64(bits).view(np.float64)


@njit(cache=True, nogil=True)
def _read(keys: Array, block: Array, lists: Array, scores: Array) -> None:
    """Fill the lists from their sorted keys. Scores that tie are kept from rising."""
    for row in range(len(keys)):
        lowest = np.inf
        for at, key in enumerate(keys[row]):
            level, item = key >> 32, key & (2**32 - 1)
            if level == _NEVER:
                break
            lowest = min(lowest, block[row, item]) if level else 0.0
            lists[row, at], scores[row, at] = item, lowest


def same_for_all(scores: Array) -> Scorer:
    return lambda block: np.tile(scores.astype(float), (block.stop - block.start, 1))
