"""How evenly recommendation lists spread over the catalogue. docs/metrics.md has examples."""

import numpy as np

from itemfair.arrays import Array


def exposure(lists: Array, items: int) -> Array:
    """Count the lists in which each item of the catalogue appears; −1 is padding."""
    return np.bincount(lists[lists >= 0], minlength=items)


def gini(counts: Array) -> float:
    """Σ (2i − n − 1)·x_i / (n·Σx), over the ascending counts of all n items, zeros included."""
    n = len(counts)
    return float((2 * np.arange(1, n + 1) - n - 1) @ np.sort(counts) / (n * counts.sum()))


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


def long_tail_share(counts: Array, popularity: Array) -> float:
    """The share of places that go to items less popular than all of the top fifth."""
    head = np.sort(popularity)[-max(1, len(popularity) // 5)]
    return float(counts[popularity < head].sum() / counts.sum())


def spread(counts: Array) -> dict[str, float]:
    """The Matthew effect, which is never reported without Gini and coverage."""
    return {"matthew": matthew_effect(counts), "gini": gini(counts), "coverage": coverage(counts)}
