"""Choosing among settings, in a way that round-off cannot sway."""

from collections.abc import Iterable

import numpy as np

MARGIN = 2e-4  # of NDCG: above what CPUs differ by, and below a validation split's own noise


def first_of_the_best(scores: Iterable[float]) -> int:
    """Return the position of the first score that is within `MARGIN` of the highest."""
    values = np.fromiter(scores, float)
    return int(np.argmax(values >= values.max() - MARGIN))
