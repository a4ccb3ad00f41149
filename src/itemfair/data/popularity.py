"""Groups of items by popularity."""

from collections.abc import Sequence

import numpy as np

from itemfair.arrays import Array, Sparse, popularity

GROUPS = ("low", "medium", "high")


def popularity_groups(X: Sparse, medium: Sequence[float] | None = None) -> Array:
    """Label each item low, medium or high. `medium` is inclusive; by default, the terciles."""
    counts = popularity(X)
    if medium is None:
        lower, upper = np.quantile(counts, [1 / 3, 2 / 3], method="inverted_cdf")
        medium = lower + 1, upper
    return np.array(GROUPS)[(counts >= medium[0]).astype(int) + (counts > medium[1])]
