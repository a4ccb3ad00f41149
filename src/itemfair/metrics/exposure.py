"""How evenly recommendation lists spread over the catalogue. docs/metrics.md has examples."""

import numpy as np

from itemfair.arrays import Array


def exposure(lists: Array, items: int) -> Array:
    """Count the lists in which each item of the catalogue appears; −1 is padding."""
    return np.bincount(_shifted(lists), minlength=items + 1)[1:]


def weighted_exposure(lists: Array, items: int) -> Array:
    """The same, where place k counts 1 / log₂(k + 1)."""
    weights = np.tile(1 / np.log2(np.arange(2, lists.shape[1] + 2)), len(lists))
    return np.bincount(_shifted(lists), weights, minlength=items + 1)[1:]


def _shifted(lists: Array) -> Array:
    """Number the items from 1, so that the padding can be counted as 0 and dropped."""
    return np.add(lists, 1, dtype=np.intp).ravel()


def gini(counts: Array) -> float:
    """Σ (2i − n − 1)·x_i / (n·Σx), over the ascending counts of all n items, zeros included."""
    n = len(counts)
    return float((2 * np.arange(1, n + 1) - n - 1) @ np.sort(counts) / (n * counts.sum()))


def normalised_gini(counts: Array, lengths: Array) -> float:
    """Gini, from 0 at the least to 1 at the most that lists of these lengths could attain.

    For m lists of length k, and r = km mod n, those are (n − r)·r / (n·k·m) and 1 − k/n
    (Rampisela et al., 2024). It is NaN if they are equal, as for one list.
    """
    n = len(counts)
    weights = n + 1 - 2 * np.arange(1, n + 1)  # by falling count; whole numbers, so all is exact
    rest = counts.sum() % n
    least = (n - rest) * rest
    most = np.append(0, weights.cumsum())[lengths].sum()  # every list takes the same items first
    found = weights @ np.sort(counts)[::-1]
    return float((found - least) / (most - least)) if most > least else np.nan


def coverage(counts: Array) -> float:
    """The share of the catalogue that appears in some list."""
    return float(np.mean(counts > 0))


def matthew_effect(counts: Array) -> float:
    """s = 1 + n / Σ ln(rank_i / rank_max), as printed in the KL-Mat paper (Wang).

    The n exposed items take the distinct ranks 1 … n, so s depends on n alone.
    """
    n = np.count_nonzero(counts)
    return float(1 + n / np.log(np.arange(1, n + 1) / n).sum()) if n > 1 else np.nan


def average_popularity(counts: Array, popularity: Array) -> float:
    """The mean, over all places in all lists, of the item's number of training users."""
    return float(counts @ popularity / counts.sum())


def long_tail(popularity: Array) -> Array:
    """Mark the items that are less popular than all of the top fifth, or that nobody chose."""
    return popularity < max(1, np.sort(popularity)[-max(1, len(popularity) // 5)])


def long_tail_share(counts: Array, popularity: Array) -> float:
    """The share of places that go to the long tail."""
    return float(counts[long_tail(popularity)].sum() / counts.sum())


def tail_recall(hits: Array, wanted: Array, popularity: Array) -> float:
    """The share of the long tail's test entries that the lists found; NaN if it has none."""
    tail = long_tail(popularity)
    return float(hits[tail].sum() / wanted[tail].sum()) if wanted[tail].any() else np.nan


def spread(counts: Array) -> dict[str, float]:
    """The Matthew effect, which is never reported without Gini and coverage."""
    return {"matthew": matthew_effect(counts), "gini": gini(counts), "coverage": coverage(counts)}
