"""PCA Figure 6: the smallest squared singular value of a Bernoulli matrix grows linearly."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from itemfair.arrays import Array

_ROWS = 2000


def smallest_singular_values(
    rng: np.random.Generator, *, items: int, users: Sequence[int], draws: int, least_p: float
) -> pd.DataFrame:
    """Tabulate the mean and percentiles, and as `limit` the line that the mean should approach."""
    p = least_p + (1 - least_p) * np.random.RandomState(1).random_sample(items)  # the authors' p
    slope = np.linalg.eigvalsh(np.diag(p * (1 - p)) + np.outer(p, p))[0]
    # An entry is 1 if the top 24 of its 32 random bits, as a fraction, are below its p.
    highest = np.ceil(p.astype(np.float32) * 2**24).astype(np.int64) * 2**8 - 1
    bounds, rows = np.tile(highest.astype(np.uint32), (_ROWS, 1)), []
    for n in users:
        values = [np.linalg.eigvalsh(_gram(n, bounds, rng))[0] for _ in range(draws)]
        rows.append((n, np.mean(values), *np.percentile(values, [1, 99]), slope * n))
    return pd.DataFrame(rows, columns=["users", "mean", "p01", "p99", "limit"])


def _gram(users: int, bounds: Array, rng: np.random.Generator) -> Array:
    """Return XᵀX for one draw, from blocks of rows that stay in the cache."""
    gram = np.zeros((bounds.shape[1],) * 2)
    for start in range(0, users, _ROWS):
        own = bounds[: users - start]
        bits = rng.bit_generator.random_raw(-(-own.size // 2)).view(np.uint32)[: own.size]
        X = (bits.reshape(own.shape) <= own).astype(np.float32)
        gram += X.T @ X
    return gram
