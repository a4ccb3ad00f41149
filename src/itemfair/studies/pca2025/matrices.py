"""The authors' two matrices, split and groups. docs/supplement.md explains each step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, column_sums
from itemfair.data.interactions import Interactions
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError

GROUPS = ("high", "medium", "low")
_SAMPLE_SEED, _SPLIT_SEED = 2020, 1024  # the authors'


def lastfm(records: Records, *, least_artists: int, least_listeners: int) -> Interactions:
    """Keep users with many artists, then artists with many of them; make each row sum to one."""
    table = records.table
    table = table[table.groupby("user").user.transform("size") >= least_artists]
    table = table[table.groupby("item").user.transform("size") >= least_listeners]
    shares = table.value / table.groupby("user").value.transform("sum")
    return records.in_file_order(table.assign(value=shares))


def movielens(records: Records, *, least_ratings: int, movies: int) -> Interactions:
    """Keep all users and a sample of the movies, in the order drawn. Every rating becomes 1."""
    table = records.table
    raters = table.groupby("item", sort=False).size()
    pool = raters.index[raters >= least_ratings]
    rng = np.random.default_rng(_SAMPLE_SEED)
    drawn = pool[rng.choice(len(pool), min(movies, len(pool)), replace=False)]
    kept = table[table["item"].isin(drawn)].assign(value=1.0)
    return records.arranged(kept, table.user.unique(), drawn)


def preprocess(dataset: str, records: Records, settings: dict[str, Any]) -> Interactions:
    data = (lastfm if dataset == "lastfm" else movielens)(records, **settings)
    if min(data.matrix.shape) < 2:
        raise ItemfairError(
            f"The {dataset} filters leave fewer than two users or items. "
            f"Loosen pca2025.preprocess.{dataset} in the config."
        )
    return data


def split(data: Interactions, share: float) -> tuple[Interactions, Interactions]:
    """Return (train, test). Each user's entries are shuffled in turn, and the last held out."""
    X, rng = data.matrix, np.random.default_rng(_SPLIT_SEED)
    held = np.zeros(X.nnz, bool)
    for start, count in zip(X.indptr, np.diff(X.indptr), strict=False):
        held[start + rng.permutation(count)[count - int(round(share * count, 6)) :]] = True
    if not held.any():
        raise ItemfairError("No user has an entry held out. Raise pca2025.test_share.")
    return data.keep(~held), data.keep(held)


def groups(X: Sparse) -> dict[str, Array]:
    """Mark the leading items that make up 10% of the sum of X, those on to 90%, and the rest."""
    sums = column_sums(X, X.data)
    order = np.argsort(-sums, kind="stable")
    before = np.empty(len(sums))
    before[order] = sums[order].cumsum() - sums[order]
    codes = np.digitize(before / sums.sum(), [0.1, 0.9])
    return {name: codes == code for code, name in enumerate(GROUPS) if code in codes}


def column_norms(X: Sparse) -> Array:
    return np.sqrt(column_sums(X, X.data**2))


def ranks_below(ranks: Sequence[int], X: Sparse) -> list[int]:
    """Keep the ranks below the full one, where P = I and the scores are only round-off."""
    if kept := sorted(rank for rank in ranks if rank < min(X.shape)):
        return kept
    raise ItemfairError(
        f"None of the ranks {ranks} is below the data's {min(X.shape)}. Lower them in pca2025."
    )


def sizes(train: Sparse, test: Sparse) -> pd.Series:
    """Count what a split holds."""
    counts = {
        "users": train.shape[0],
        "items": train.shape[1],
        "train": train.nnz,
        "test": test.nnz,
        "users_without_test": np.sum(np.diff(test.indptr) == 0),
    }
    return pd.Series(
        counts | dict.fromkeys(GROUPS, 0) | {k: v.sum() for k, v in groups(train).items()}
    )
