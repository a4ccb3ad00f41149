"""Item AUC: how well the other items predict who likes an item (Liu, Baek and Eliassi-Rad)."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit

from itemfair.arrays import Array, as_sparse
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.interactions import Interactions

_ROUND_OFF = 1e-10
_BINS_PER_FAN = 8
_CROWDED = 64


def item_auc(
    X: Any,
    components: Any,
    ranks: Sequence[int] | Array | None = None,
    *,
    columns: Sequence[int] | Array | None = None,
) -> Array:
    """Return each item's ROC AUC at each rank, as len(ranks) × items.

    With P the projection on the first `rank` components and P′ the same with a zero diagonal, item
    j's scores are column j of XP′ and its labels are X > 0. Ties count half, and a score that is
    zero up to round-off is zero. An item with one class has no AUC and gets NaN.

    Args:
        X: users × items, dense or sparse; with a model, anything that `fit` takes.
        components: a fitted PCA, whose `item_ids_` are matched to X's and order the result; or an
            array of rank × items, best first, whose columns can be matched only by position.
        ranks: in any order; by default only the full set of components.
        columns: the positions of the items to judge; by default all. Scores use every item.
    """
    if hasattr(components, "matrix_of"):
        X, components = components.matrix_of(X), components.components_
    elif hasattr(components, "fit"):
        raise ItemfairError(f"Item AUC needs a PCA, not {type(components).__name__}.")
    elif isinstance(X, Interactions):
        warnings.warn(
            "Components have no ids, so they are matched to the items by position, which is right "
            "only if the data has the fitted items in their order. Pass the model itself.",
            ItemfairWarning,
            stacklevel=2,
        )
    matrix = as_sparse(getattr(X, "matrix", X))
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
    some = slice(None) if columns is None else np.asarray(columns)
    judged = matrix.tocsc()[:, some]
    return _sweep(
        judged.indptr.astype(np.int64),
        judged.indices.astype(np.int32),
        judged.data,
        loadings[some],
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
    bins = np.empty(users, np.uint32)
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
                scores[user] = _rounded(running[user]) if abs(running[user]) > noise[user] else 0.0
            auc[row, item] = _auc(scores, fans, bins)
    return auc


@njit(cache=True, error_model="numpy")
def _auc(scores: Array, fans: Array, bins: Array) -> float:
    """Return the Mann-Whitney statistic without sorting the scores.

    Bins that rise with the score settle most pairs by counting. Pairs within one bin are compared
    exactly, so the choice of bins affects only the speed.
    """
    count = len(fans)
    last = _BINS_PER_FAN * count
    positives = scores[fans]
    low, high = _squeeze(positives.min()), _squeeze(positives.max())
    scale = (last - 2) / (high - low) if high > low else 1e300
    for user in range(len(scores)):
        bins[user] = np.int32(min(max((_squeeze(scores[user]) - low) * scale + 1, 0.0), last))

    # A counting sort, after which bin b holds positives[start[b] : start[b + 1]].
    start = np.zeros(last + 3, np.uint32)
    for fan in fans:
        start[bins[fan] + 2] += 1
    for b in range(2, len(start)):
        start[b] += start[b - 1]
    for fan in fans:
        positives[start[bins[fan] + 1]] = scores[fan]
        start[bins[fan] + 1] += 1
    if count > _CROWDED:
        for b in range(last + 1):
            if start[b + 1] - start[b] > _CROWDED:
                positives[start[b] : start[b + 1]].sort()

    halves = np.int64(0)  # two for each positive above a score, and one for each that equals it
    for user in range(len(scores)):
        score, first, end = scores[user], start[bins[user]], start[bins[user] + np.uint32(1)]
        halves += 2 * (count - np.int64(end))
        if end - first > _CROWDED:
            crowd = positives[first:end]
            halves += 2 * len(crowd)
            halves -= np.searchsorted(crowd, score) + np.searchsorted(crowd, score, "right")
        else:
            for at in range(first, end):
                halves += (positives[at] > score) + (positives[at] >= score)
    # The positives among themselves account for count² of that.
    return (halves - count * count) / (2 * count * (len(scores) - count))


@njit(cache=True)
def _rounded(score: float) -> float:
    """Keep 30 bits (Veltkamp), so that users who differ only in the item itself still tie."""
    large = score * (2.0**23 + 1)
    return large - (large - score)


@njit(cache=True)
def _squeeze(score: float) -> float:
    """Keep the order of scores, but spread out those near zero, where most lie."""
    return np.copysign(np.sqrt(abs(score)), score)
