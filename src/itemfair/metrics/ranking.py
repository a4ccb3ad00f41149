"""The accuracy of top-N lists, for each user who has a relevant item."""

import numpy as np

from itemfair.arrays import Array, Sparse, entry_rows


def ndcg(lists: Array, relevant: Sparse) -> Array:
    """Σ hit_k / log₂(k + 1), over the same for min(N, relevant) hits (Järvelin and Kekäläinen)."""
    hits, counts = _hits(lists, relevant)
    discounts = 1 / np.log2(np.arange(2, lists.shape[1] + 2))
    return hits @ discounts / discounts.cumsum()[np.minimum(counts, len(discounts)) - 1]


def recall(lists: Array, relevant: Sparse) -> Array:
    """The share of the user's relevant items that are in the list."""
    hits, counts = _hits(lists, relevant)
    return hits.sum(axis=1) / counts


def _hits(lists: Array, relevant: Sparse) -> tuple[Array, Array]:
    users, items = relevant.shape
    wanted = entry_rows(relevant).astype(np.int64) * items + relevant.indices
    hits = np.isin(np.arange(users)[:, None] * items + lists, wanted) & (lists >= 0)
    counts = np.diff(relevant.indptr)
    return hits[counts > 0], counts[counts > 0]
