"""Top-N lists from any scorer, a block of users at a time."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numba import njit

from itemfair.arrays import Array, Sparse, row_blocks, row_pattern

Scorer: TypeAlias = Callable[[slice], Array]


_RESOLUTION = 1e-8


def top_n(scorer: Scorer, seen: Sparse, n: int) -> tuple[Array, Array]:
    """Return each user's n best unseen items and their scores. A tie goes to the earlier item.

    `scorer` maps a slice of users to their scores for all items. A user with fewer than n unseen
    items gets a list padded with −1. Scores tie if they round to the same multiple of 1e-8 times
    the user's largest, so that round-off orders no list.
    """
    users, items = seen.shape
    lists = np.full((users, min(n, items)), -1)
    scores = np.full(lists.shape, -np.inf)
    for block in row_blocks(users, items):
        candidates = np.ascontiguousarray(scorer(block), dtype=np.float64)
        _select(candidates, *row_pattern(seen, block), lists[block], scores[block])
    return lists, scores


@njit(cache=True)
def _select(block: Array, indptr: Array, indices: Array, lists: Array, best: Array) -> None:
    last = lists.shape[1] - 1
    seen_by = np.full(block.shape[1], -1)
    for row, scores in enumerate(block):
        for entry in range(indptr[row], indptr[row + 1]):
            seen_by[indices[entry]] = row
        largest = 1e-290
        for score in scores:
            if largest < abs(score) < np.inf:
                largest = abs(score)
        unit, levels = _RESOLUTION * largest, best[row]
        for item, score in enumerate(scores):
            if score > levels[last] * unit and seen_by[item] != row:
                level, at = np.rint(score / unit), last
                if level > levels[last]:
                    while at > 0 and levels[at - 1] < level:
                        levels[at], lists[row, at] = levels[at - 1], lists[row, at - 1]
                        at -= 1
                    levels[at], lists[row, at] = level, item
        lowest = np.inf
        for at, item in enumerate(lists[row]):
            if item >= 0:
                best[row, at] = lowest = min(lowest, scores[item])
