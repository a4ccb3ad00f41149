"""Confidence intervals for means."""

import numpy as np
from scipy.special import stdtrit

from itemfair.arrays import Array


def mean_interval(samples: Array) -> tuple[Array, Array, Array]:
    """Return the mean along axis 0, and the ends of its 95% Student's t interval.

    Given differences within each seed, user or item, this is the paired interval.
    """
    count, mean = len(samples), samples.mean(axis=0)
    if count < 2:
        return mean, mean * np.nan, mean * np.nan
    margin = stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(count)
    return mean, mean - margin, mean + margin
