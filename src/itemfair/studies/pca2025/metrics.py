"""The measures of the 2025 version, as the authors' code defines them."""

from math import ceil

import numpy as np

from itemfair.arrays import Array, Sparse, row_blocks
from itemfair.metrics.ranking import held, ndcg, recall

_ROUND_OFF = 1e-13


def list_metrics(lists: Array, test: Sparse, length: int) -> dict[str, float]:
    """Average over all users; one with no test item scores 0.

    `mrr_sum`, the authors' MRR, adds 1 / position over all of a user's hits, so it can exceed 1.
    """
    hits = held(lists, test)
    totals = {
        "recall": recall(lists, test, hits).sum(),
        "precision": hits.sum() / length,
        "ndcg": ndcg(lists, test, hits).sum(),
        "mrr_sum": (hits / np.arange(1, hits.shape[1] + 1)).sum(),
    }
    return {metric: total / len(lists) for metric, total in totals.items()}


def item_metrics(
    X: Sparse, components: Array, length: int, *, keep_diagonal: bool = False
) -> dict[str, Array]:
    """Return each item's AUC, and its precision among its `length` best-scored users.

    The scores are XP, by default with a zero diagonal in P, and the labels are X's entries. Scores
    tie if they differ by round-off, and both measures are then the mean over all orders of the tie.
    An item with one class has no AUC.
    """
    users, items = X.shape
    columns, factors = X.T.tocsr(), (X @ components.T).T
    copied = np.zeros(items) if keep_diagonal else (components**2).sum(axis=0)
    noise = _ROUND_OFF * np.sqrt(X.power(2).sum(axis=1).max())
    auc, precision = np.full(items, np.nan), np.zeros(items)
    for block in row_blocks(items, users):
        for item, scores in enumerate(components.T[block] @ factors, block.start):
            entries = slice(*columns.indptr[item : item + 2])
            fans = columns.indices[entries]
            scores[fans] -= copied[item] * columns.data[entries]
            own = np.sort(scores[fans])
            scores.sort()
            below = scores.searchsorted(own - noise)
            tied = scores.searchsorted(own + noise, "right") - below
            precision[item] = np.clip((length - users + below + tied) / tied, 0, 1).sum() / length
            if pairs := len(fans) * (users - len(fans)):
                auc[item] = ((below + tied / 2).sum() - len(fans) ** 2 / 2) / pairs
    return {"item_precision": precision, "item_auc": auc}


def specialization(diagonal: Array) -> float:
    """Return the mean of the entries from the 90th percentile up. A tie there adds none."""
    return float(np.sort(diagonal)[ceil(9 * (len(diagonal) - 1) / 10) :].mean())
