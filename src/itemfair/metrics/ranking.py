"""The accuracy of top-N lists, for each user who has a relevant item.

`hits` is `held(lists, relevant)`, for a caller who has it already.
"""

import numpy as np

from itemfair.arrays import Array, Sparse


def ndcg(lists: Array, relevant: Sparse, hits: Array | None = None) -> Array:
    """Σ hit_k / log₂(k + 1), over the same for min(N, relevant) hits (Järvelin and Kekäläinen)."""
    hits, counts = _judged(lists, relevant, hits)
    discounts = 1 / np.log2(np.arange(2, lists.shape[1] + 2))
    return hits @ discounts / discounts.cumsum()[np.minimum(counts, len(discounts)) - 1]


def recall(lists: Array, relevant: Sparse, hits: Array | None = None) -> Array:
    """The share of the user's relevant items that are in the list."""
    hits, counts = _judged(lists, relevant, hits)
    return hits.sum(axis=1) / counts


def light_mean(values: Array, history: Array) -> float:
    """The mean over the quarter of users with the least history, of those who have any.

    Users who are tied at the quarter's edge share what is left of it, so their order is nothing.
    """
    values, history = values[history > 0], history[history > 0]
    if not len(values):
        return np.nan
    _, level, tied = np.unique(history, return_inverse=True, return_counts=True)
    room = len(values) / 4 - (tied.cumsum() - tied)
    return float(np.average(values, weights=np.clip(room / tied, 0, 1)[level]))


def held(lists: Array, X: Sparse) -> Array:
    """Mark the places whose item is a stored entry in the user's row of X; −1 is padding."""
    width = X.shape[1] + 1  # a row's last cell stays unmarked, for the next row's padding
    step = max(32, 2**21 // width)
    marks, found = np.zeros(step * width, dtype=bool), np.empty(lists.shape, dtype=bool)
    offsets, sizes = np.arange(step) * width, np.diff(X.indptr)
    for start in range(0, len(lists), step):  # a few dense rows at a time, which stay in the cache
        stop = min(start + step, len(lists))
        stored = offsets[: stop - start].repeat(sizes[start:stop])
        stored += X.indices[X.indptr[start] : X.indptr[stop]]
        marks[stored] = True
        found[start:stop] = marks.take(offsets[: stop - start, None] + lists[start:stop])
        marks[stored] = False
    return found


def _judged(lists: Array, relevant: Sparse, hits: Array | None) -> tuple[Array, Array]:
    counts = np.diff(relevant.indptr)
    return (held(lists, relevant) if hits is None else hits)[counts > 0], counts[counts > 0]
