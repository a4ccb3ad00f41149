"""Item AUC: how well the other items predict who likes an item (Liu, Baek and Eliassi-Rad)."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit

from itemfair.arrays import Array, as_sparse, row_blocks
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError, ItemfairWarning

_ROUND_OFF = 1e-10
_BINS_PER_FAN = 8
_CROWDED = 16
_CELLS = 2**15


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
    judged, own = matrix.T.tocsr()[some], loadings[some]
    factors = np.ascontiguousarray((matrix @ loadings).T)
    noise = _ROUND_OFF * np.sqrt(matrix.power(2).sum(axis=1))
    auc = np.empty((len(ascending), len(own)))
    for block in row_blocks(len(own), len(noise), _CELLS):
        auc[:, block] = _sweep(judged[block].toarray(), own[block], factors, noise, ascending)
    return auc[back]


@njit(cache=True)
def _sweep(columns: Array, loadings: Array, factors: Array, noise: Array, ranks: Array) -> Array:
    """Update a few items' scores from rank to rank, while they and the factors are in the cache."""
    items, users = columns.shape
    auc = np.full((len(ranks), items), np.nan)
    fans = [np.flatnonzero(column > 0).astype(np.uint32) for column in columns]
    totals, diagonal = np.zeros(columns.shape), np.zeros(items)
    scores, bins, close = np.empty(users), np.empty(users, np.uint32), np.empty(users, np.uint32)
    for row, rank in enumerate(ranks):
        done = ranks[row - 1] if row else 0
        for item in range(items):
            if len(fans[item]) in (0, users):
                continue
            total, column = totals[item], columns[item]
            _add_components(total, loadings[item, done:rank], factors[done:rank])
            for k in range(done, rank):
                diagonal[item] += loadings[item, k] * loadings[item, k]
            copied = diagonal[item]
            for user in range(users):
                score = total[user] - copied * column[user]
                scores[user] = _rounded(score) if abs(score) > noise[user] else 0.0
            auc[row, item] = _auc(scores, fans[item], bins, close)
    return auc


@njit(cache=True)
def _add_components(total: Array, loadings: Array, factors: Array) -> None:
    """Add loadings·factors in order, five at a time, so that the total is seldom stored."""
    whole = len(loadings) // 5 * 5
    for k in range(0, whole, 5):
        a, b, c, d, e = loadings[k : k + 5]
        for user in range(len(total)):
            part = total[user] + a * factors[k, user] + b * factors[k + 1, user]
            part = part + c * factors[k + 2, user] + d * factors[k + 3, user]
            total[user] = part + e * factors[k + 4, user]
    for k in range(whole, len(loadings)):
        loading = loadings[k]
        for user in range(len(total)):
            total[user] += loading * factors[k, user]


@njit(cache=True, error_model="numpy")
def _auc(scores: Array, fans: Array, bins: Array, close: Array) -> float:
    """Return the Mann-Whitney statistic without sorting the scores.

    Bins that rise with the score settle most pairs by counting. Pairs within one bin are compared
    exactly, so the choice of bins affects only the speed. Unsigned indices spare a test of sign.
    """
    count, one, two = len(fans), np.uint32(1), np.uint32(2)
    _fill_bins(bins, scores, fans, _BINS_PER_FAN * count)

    # A counting sort, after which bin b holds positives[start[b] : start[b + 1]].
    start, total = np.zeros(_BINS_PER_FAN * count + 3, np.uint32), 0
    positives = np.full(count + 3, np.inf)
    for fan in fans:
        start[bins[fan] + two] += one
    for b in range(len(start)):
        start[b] = total = total + start[b]
    for fan in fans:
        positives[start[bins[fan] + one]] = scores[fan]
        start[bins[fan] + one] += one
        bins[fan] = 0  # a bin below all the positives: no fan is compared with another
    _finish_sorting(positives[:count])

    # Twice the positives below each bin, and one more if it holds any.
    marked = np.empty(len(start) - 1, np.uint32)
    for b in range(len(marked)):
        marked[b] = two * start[b] + (start[b + 1] != start[b])
    below, found = np.uint64(0), np.uint64(0)
    for user in range(len(scores)):  # with no branch, list the users who share a bin with a fan
        mark = marked[bins[user]]
        close[found] = user
        below, found = below + mark, found + (mark & one)

    halves = np.int64(below - found)  # two for each positive below a score, and one for each equal
    for user in close[:found]:
        score, first = scores[user], start[bins[user]]
        if positives[first + two] > score:  # nearly always, so the branch is foreseen
            p, q = positives[first], positives[first + one]
            halves += (p < score) + (p <= score) + (q < score) + (q <= score)
            continue
        end = start[bins[user] + one]
        if end - first <= _CROWDED:
            for at in range(first, end):
                halves += (positives[at] < score) + (positives[at] <= score)
        else:
            crowd = positives[first:end]
            for or_equal in False, True:
                halves += _count_below(crowd, score, or_equal)
    pairs = 2 * count * (len(scores) - count)
    return (pairs - halves) / pairs


@njit(cache=True, error_model="numpy")
def _fill_bins(bins: Array, scores: Array, fans: Array, last: int) -> None:
    """Spread the fans' scores over the bins. Single precision keeps order, and is quicker."""
    low, high = np.inf, -np.inf
    for fan in fans:
        low, high = min(low, scores[fan]), max(high, scores[fan])
    unit = 1 / max(abs(low), abs(high), 1e-300)
    least, most = _squeeze(low * unit), _squeeze(high * unit)
    scale = np.float32((last - 2) / max(most - least, 1e-30))
    for user in range(len(scores)):
        place = (_squeeze(scores[user] * unit) - least) * scale + np.float32(1)
        bins[user] = min(np.int32(min(max(place, np.float32(0)), np.float32(2**30))), last)


@njit(cache=True)
def _finish_sorting(values: Array) -> None:
    """Sort by insertion or, if the values turn out to be far from in order, by Shell's method.

    Numba's own sort and search are left out of this file, since they are slow to compile.
    """
    gap, allowed = 1, _CROWDED * len(values)
    while gap:
        for at in range(gap, len(values)):
            value, to = values[at], at
            while to >= gap and values[to - gap] > value:
                values[to], to = values[to - gap], to - gap
            values[to], allowed = value, allowed - (at - to)
            if allowed < 0:
                gap, allowed = len(values), 2**62
                break
        gap = gap * 4 // 9 | 1 if gap > 1 else 0


@njit(cache=True)
def _count_below(ascending: Array, value: float, or_equal: bool) -> int:
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) // 2
        below = (ascending[middle] < value) | (or_equal & (ascending[middle] == value))
        low, high = (middle + 1, high) if below else (low, middle)
    return low


@njit(cache=True)
def _rounded(score: float) -> float:
    """Keep 30 bits (Veltkamp), so that users who differ only in the item itself still tie."""
    large = score * (2.0**23 + 1)
    return large - (large - score)


@njit(cache=True)
def _squeeze(score: float) -> float:
    """Keep the order of scores, but spread out those near zero, where most lie."""
    single = np.float32(score)
    return np.copysign(np.sqrt(abs(single)), single)
