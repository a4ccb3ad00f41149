"""Top-N lists from any scorer, a block of users at a time."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numba import njit

from itemfair.arrays import Array, Sparse, row_blocks, row_pattern

Scorer: TypeAlias = Callable[[slice], Array]


def top_n(scorer: Scorer, seen: Sparse, n: int) -> tuple[Array, Array]:
    """Return each user's n best unseen items and their scores. A tie goes to the earlier item.

    `scorer` maps a slice of users to their scores for all items. A user with fewer than n unseen
    items gets a list padded with −1.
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
    for row in range(len(block)):
        for entry in range(indptr[row], indptr[row + 1]):
            seen_by[indices[entry]] = row
        for item in range(block.shape[1]):
            score = block[row, item]
            if score > best[row, last] and seen_by[item] != row:
                at = last
                while at > 0 and best[row, at - 1] < score:
                    best[row, at], lists[row, at] = best[row, at - 1], lists[row, at - 1]
                    at -= 1
                best[row, at], lists[row, at] = score, item
