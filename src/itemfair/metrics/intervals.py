"""Confidence intervals for means, and for counts of distinct items."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from itemfair.arrays import Array, Sparse
from itemfair.data.ids import ranks
from itemfair.seeds import stream

_RESAMPLES, _LEFT_OUT = 1024, 1 / 8
_SAFE = 6  # an item with more hits loses them all in under one resample of a million


def mean_interval(samples: Array) -> tuple[Array, Array, Array]:
    """Return the mean along axis 0, and the ends of its 95% Student's t interval.

    Given differences within each seed, user or item, this is the paired interval.
    """
    count, mean = len(samples), samples.mean(axis=0)
    if count < 2:
        return mean, mean * np.nan, mean * np.nan
    margin = stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(count)
    return mean, mean - margin, mean + margin


def unpaired_interval(samples: Array, others: Array) -> tuple[Any, Any, Any]:
    """Return the difference of two means, and the ends of Welch's 95% interval."""
    difference, counts = samples.mean() - others.mean(), np.array([len(samples), len(others)])
    if counts.min() < 2:
        return difference, np.nan, np.nan
    parts = np.array([samples.var(ddof=1), others.var(ddof=1)]) / counts
    freedom = parts.sum() ** 2 / (parts**2 / (counts - 1)).sum() if parts.any() else 1
    margin = stdtrit(freedom, 0.975) * np.sqrt(parts.sum())
    return difference, difference - margin, difference + margin


def distinct_interval(hits: Sparse, others: Sparse, users: pd.Index) -> tuple[Any, Any, Any]:
    """Return how many more items have a hit in one items × users matrix, and a 95% interval.

    This is a bootstrap over users, without replacement. Drawing a user twice adds no item, so the
    usual bootstrap counts too few, and its interval is too narrow. Here each resample leaves out
    an eighth of the users, and the spread is scaled up to that of a fresh sample of all.
    """
    sizes = [np.diff(each.indptr) for each in (hits, others)]
    difference = np.count_nonzero(sizes[0]) - np.count_nonzero(sizes[1])
    if len(users) < 2:
        return difference, np.nan, np.nan
    rare = hits[(sizes[0] > 0) & (sizes[0] <= _SAFE)], others[(sizes[1] > 0) & (sizes[1] <= _SAFE)]
    involved = np.union1d(rare[0].indices, rare[1].indices)
    slots = np.zeros(len(users), dtype=np.intp)
    slots[involved] = ranks(users[involved])  # so that the order of the users changes nothing
    rng = stream(0, "distinct_interval")
    lost, absent = np.zeros((2, _RESAMPLES))
    for start in range(0, _RESAMPLES, 64):  # a bit for each resample; three coins make an eighth
        out = np.bitwise_and.reduce(rng.integers(2**64, size=(3, len(involved)), dtype=np.uint64))
        own, other = (np.bitwise_and.reduceat(out[slots[r.indices]], r.indptr[:-1]) for r in rare)
        lost[start : start + 64] = _count_bits(own) - _count_bits(other)
        absent[start : start + 64] = _count_bits(out)
    absent += rng.binomial(len(users) - len(involved), _LEFT_OUT, _RESAMPLES)
    (spread, both), (_, sizes_spread) = np.cov(lost, absent)
    spread = max(0, spread - both**2 / sizes_spread)  # less what the resamples' sizes explain
    variance = spread / (_LEFT_OUT * (1 - _LEFT_OUT)) * len(users) / (len(users) - 1)
    margin = stdtrit(len(users) - 1, 0.975) * np.sqrt(variance)
    return difference, difference - margin, difference + margin


def _count_bits(words: Array) -> Array:
    """Count, for each of the 64 bits, the words that have it."""
    return np.unpackbits(words.astype("<u8").view(np.uint8)).reshape(-1, 64).sum(0, dtype=np.int64)
