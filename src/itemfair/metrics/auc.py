"""Item AUC: how well the other items predict who likes an item (Liu, Baek and Eliassi-Rad)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit

from itemfair.arrays import Array, as_sparse
from itemfair.errors import ItemfairError

_ROUND_OFF = 1e-10


def item_auc(X: Any, components: Any, ranks: Sequence[int] | Array | None = None) -> Array:
    """Return each item's ROC AUC at each rank, as len(ranks) × items.

    With P the projection on the first `rank` components and P′ the same with a zero diagonal, item
    j's scores are column j of XP′ and its labels are X > 0. Ties count half, and a score that is
    zero up to round-off is zero. An item with one class has no AUC and gets NaN.

    Args:
        X: users × items, dense or sparse.
        components: rank × items, best first.
        ranks: in any order; by default only the full set of components.
    """
    matrix = as_sparse(X)
    components = np.asarray(components, dtype=np.float64)
    if components.ndim != 2 or components.shape[1] != matrix.shape[1]:
        raise ItemfairError(
            f"The components must be rank × {matrix.shape[1]} items, not {components.shape}."
        )
    if not np.isfinite(components).all():
        raise ItemfairError("The components hold NaN or infinity. Fit the model again.")
    wanted = np.atleast_1d([len(components)] if ranks is None else ranks)
    if wanted.dtype.kind not in "iu" or wanted.min() < 0 or wanted.max() > len(components):
        raise ItemfairError(
            f"Ranks must be whole numbers from 0 to {len(components)}, the number of components."
        )
    ascending, back = np.unique(wanted.astype(np.int64), return_inverse=True)
    loadings = np.ascontiguousarray(components[: ascending[-1]].T)
    columns = matrix.tocsc()
    return _sweep(
        columns.indptr.astype(np.int64),
        columns.indices.astype(np.int32),
        columns.data,
        loadings,
        np.ascontiguousarray((matrix @ loadings).T),
        _ROUND_OFF * np.sqrt(matrix.power(2).sum(axis=1)),
        ascending,
    )[back]


@njit(cache=True)
def _sweep(
    indptr: Array,
    indices: Array,
    data: Array,
    loadings: Array,
    factors: Array,
    noise: Array,
    ranks: Array,
) -> Array:
    """Take one item at a time, so that its scores stay in cache from one rank to the next."""
    users, items = len(noise), len(loadings)
    auc = np.full((len(ranks), items), np.nan)
    scores = np.empty(users)
    cursor = np.empty(users, np.uint32)
    for item in range(items):
        column = np.zeros(users)
        for entry in range(indptr[item], indptr[item + 1]):
            column[indices[entry]] = data[entry]
        fans = np.flatnonzero(column > 0)
        if len(fans) in (0, users):
            continue
        running = np.zeros(users)
        done = 0
        for row, rank in enumerate(ranks):
            for k in range(done, rank):
                loading, factor = loadings[item, k], factors[k]
                for user in range(users):
                    running[user] += loading * (factor[user] - loading * column[user])
            done = rank
            for user in range(users):
                scores[user] = running[user] if abs(running[user]) > noise[user] else 0.0
            auc[row, item] = _auc(scores, np.sort(scores[fans]), cursor)
    return auc


@njit(cache=True)
def _auc(scores: Array, positives: Array, cursor: Array) -> float:
    """Return the Mann-Whitney statistic by placing every score among the sorted positives.

    All the binary searches advance together, one level at a time and without branches, which costs
    less than sorting the scores would.
    """
    count = len(positives)
    cursor[:] = 0
    span = count
    while span > 1:
        half = np.uint32(span // 2)
        for user in range(len(scores)):
            at = cursor[user]
            cursor[user] = at + half * np.uint32(positives[at + half] <= scores[user])
        span -= half
    # cursor is now at the last positive that is at most the score, if there is one.
    run_start = np.zeros(count, np.int64)
    for at in range(1, count):
        run_start[at] = run_start[at - 1] if positives[at] == positives[at - 1] else at
    twice_beaten = 0
    for user in range(len(scores)):
        at = cursor[user]
        at_most = at + (positives[at] <= scores[user])
        below = run_start[at] if positives[at] == scores[user] else at_most
        twice_beaten += 2 * count - at_most - below
    # The positives among themselves account for count² of that.
    return (twice_beaten - count * count) / (2 * count * (len(scores) - count))
