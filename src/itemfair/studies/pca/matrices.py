"""From records to the PCA paper's two matrices. docs/departures.md explains each step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.interactions import Interactions


def lastfm(records: Records, *, listeners_above: int, artists_above: int) -> Interactions:
    """Keep much-heard artists, then users with many of them; make each row sum to one."""
    table = records.table
    table = table[table.groupby("item").user.transform("size") > listeners_above]
    table = table[table.groupby("user").user.transform("size") > artists_above]
    shares = table.value / table.groupby("user").value.transform("sum")
    return _matrix(records, table.assign(value=shares), "lastfm")


def movielens(
    records: Records,
    *,
    users: int,
    movies: int,
    per_genre: int,
    per_user: int,
    values: Sequence[float],
    tie_break: Array | None = None,
) -> Interactions:
    """Keep the keenest users, each genre's leading movies, and each user's best ratings of those.

    Every tie goes to the higher id. `tie_break`, one number for each record, replaces the id among
    a user's equal ratings.
    """
    table = records.table.assign(tie=records.table["item"] if tie_break is None else tie_break)
    top_users = _largest(table.groupby("user").value.sum(), users)
    top_movies = _largest(table.groupby("item").value.sum(), movies)
    table = table[table.user.isin(top_users) & table["item"].isin(top_movies)]
    table = table[table["item"].isin(genre_leaders(records, table, per_genre))]
    table = table.sort_values(["value", "tie"]).groupby("user").tail(per_user)
    mapped = np.asarray(values, dtype=float)[table.value.to_numpy(int) - 1]
    return _matrix(records, table.assign(value=mapped), "movielens")


def genre_leaders(records: Records, table: pd.DataFrame, per_genre: int) -> set[int]:
    """Return the union of each genre's most-rated movies in a table."""
    raters = table.groupby("item").size()
    genres = pd.Series(records.genres).loc[raters.index].explode()
    return {
        item
        for _, members in genres.groupby(genres)
        for item in _largest(raters[members.index], per_genre)
    }


def preprocess(dataset: str, records: Records, settings: dict[str, Any]) -> Interactions:
    return (lastfm if dataset == "lastfm" else movielens)(records, **settings)


def _largest(scores: pd.Series, count: int) -> pd.Index:
    return scores.sort_index().sort_values(kind="stable").index[-count:]


def _matrix(records: Records, table: pd.DataFrame, dataset: str) -> Interactions:
    if table["item"].nunique() < 2:
        raise ItemfairError(
            f"The {dataset} filters leave fewer than two items. "
            f"Loosen pca.preprocess.{dataset} in the config."
        )
    data = Interactions.from_columns(table.user, table["item"], table.value)
    return replace(data, names={i: records.names[i] for i in data.items if i in records.names})
