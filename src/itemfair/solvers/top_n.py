"""Top-N lists from any scorer, a block of users at a time."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numba import njit

from itemfair.arrays import Array, Sparse, row_blocks, row_pattern
from itemfair.solvers.threads import for_each

Scorer: TypeAlias = Callable[[slice], Array]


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
    lists = np.full((users, min(n, items)), -1)
    scores = np.full(lists.shape, -np.inf)

    def fill(block: slice) -> None:
        found = np.asarray(scorer(block))
        kind, resolution = (np.float32, 1e-6) if found.dtype == np.float32 else (np.float64, 1e-8)
        found, pattern = np.ascontiguousarray(found, kind), row_pattern(seen, block)
        _select(found, resolution, *pattern, offered, lists[block], scores[block])

    # Enough users for BLAS to be efficient, in whole groups of a graph filter's 32.
    blocks = row_blocks(users, 1, cells=32 * int(np.clip(2**18 // items, 1, 8)))
    if threaded:
        for_each(fill, blocks)
    else:
        list(map(fill, blocks))
    return lists, scores


@njit(cache=True, nogil=True)
def _select(
    block: Array,
    resolution: float,
    indptr: Array,
    indices: Array,
    offered: Array,
    lists: Array,
    best: Array,
) -> None:
    """Keep each list as a heap with its worst item first, and then sort it."""
    seen_by = np.full(block.shape[1], -1)
    for row in range(len(block)):
        scores, levels, items = block[row], best[row], lists[row]
        for entry in range(indptr[row], indptr[row + 1]):
            seen_by[indices[entry]] = row
        largest = 1e-290
        for item in range(len(scores)):
            if largest < abs(scores[item]) < np.inf:
                largest = abs(scores[item])
        unit, bar = resolution * largest, -np.inf
        for item in range(len(scores)):
            if scores[item] > bar and seen_by[item] != row and offered[item]:
                level = np.rint(scores[item] / unit)
                if level > levels[0]:
                    _replace_worst(levels, items, len(items), level, item)
                    bar = levels[0] * unit
        for last in range(len(items) - 1, 0, -1):
            level, item = levels[last], items[last]
            levels[last], items[last] = levels[0], items[0]
            _replace_worst(levels, items, last, level, item)
        lowest = np.inf
        for at, item in enumerate(items):
            if item >= 0:
                levels[at] = lowest = min(lowest, scores[item]) if levels[at] else 0.0


@njit(cache=True)
def _replace_worst(levels: Array, items: Array, size: int, level: float, item: int) -> None:
    at = 0
    while 2 * at + 1 < size:
        left, right = 2 * at + 1, min(2 * at + 2, size - 1)
        child = left + _is_worse(levels[right], items[right], levels[left], items[left])
        if not _is_worse(levels[child], items[child], level, item):
            break
        levels[at], items[at], at = levels[child], items[child], child
    levels[at], items[at] = level, item


@njit(cache=True)
def _is_worse(level: float, item: int, other_level: float, other_item: int) -> bool:
    return (level < other_level) | ((level == other_level) & (item > other_item))
