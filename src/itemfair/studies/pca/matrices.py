"""From records to the paper's two matrices. docs/departures.md explains each step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.data.interactions import Interactions
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.studies.pca.classic_sort import classic_argsort


def lastfm(records: Records, *, listeners_above: int, artists_above: int) -> Interactions:
    """Keep much-heard artists, then users with many of them; make each row sum to one."""
    table = records.table
    table = table[table.groupby("item").user.transform("size") > listeners_above]
    table = table[table.groupby("user").user.transform("size") > artists_above]
    _require_items(table, "lastfm")
    shares = table.value / table.groupby("user").value.transform("sum")
    return records.in_file_order(table.assign(value=shares))


def movielens(
    records: Records,
    *,
    values: Sequence[float],
    ties: str = "classic",
    tie_break: Array | None = None,
    **sizes: int,
) -> Interactions:
    """Keep the keenest users, each genre's leading movies, and each user's best ratings of those.

    `ties` is "classic", as the authors' code leaves them, or "higher_id". With the latter,
    `tie_break`, one number for each record, replaces the id among a user's equal ratings.
    """
    if ties == "classic":
        table, users, items = _by_classic_sort(records, **sizes)
    else:
        table = _by_higher_id(records, tie_break, **sizes)
        users, items = np.unique(table.user), np.unique(table["item"])
    _require_items(table, "movielens")
    mapped = np.asarray(values, dtype=float)[table.value.to_numpy(int) - 1]
    return records.arranged(table.assign(value=mapped), users, items)


def preprocess(dataset: str, records: Records, settings: dict[str, Any]) -> Interactions:
    return (lastfm if dataset == "lastfm" else movielens)(records, **settings)


def genre_leaders(records: Records, table: pd.DataFrame, per_genre: int) -> set[int]:
    """Return the union of each genre's most-rated movies in a table."""
    raters = table.groupby("item").size()
    genres = pd.Series(records.genres).loc[raters.index].explode()
    return {
        item
        for _, members in genres.groupby(genres)
        for item in _largest(raters[members.index], per_genre)
    }


def _by_classic_sort(
    records: Records, *, users: int, movies: int, per_genre: int, per_user: int
) -> tuple[pd.DataFrame, Array, Array]:
    """Return the ratings that are kept, and the users and movies in the authors' order."""

    def top(scores: pd.Series, count: int) -> pd.Index:
        return scores.index[classic_argsort(scores.to_numpy())[-count:]]

    def top_by_sum(role: str, count: int) -> pd.Index:
        sums = records.table.groupby(role, sort=False).value.sum()
        sums.loc[-1] = 0  # the authors' matrix ends in an empty row and column, which move the ties
        return top(sums, count).drop(-1, errors="ignore")

    rows, candidates = top_by_sum("user", users), top_by_sum("item", movies)
    table = records.table[records.table.user.isin(rows)]
    raters = table.groupby("item").size().reindex(candidates, fill_value=0)
    genres = pd.Series(records.genres).loc[candidates].explode()
    leaders = (top(raters[each.index], per_genre) for _, each in genres.groupby(genres, sort=False))
    columns = pd.unique(np.concatenate(list(leaders)))

    table = table[table["item"].isin(columns)]
    kept = np.zeros((len(rows), len(columns)), bool)
    for mask, ratings in zip(
        kept, records.arranged(table, rows, columns).matrix.toarray(), strict=True
    ):
        mask[classic_argsort(ratings)[-per_user:]] = True
    places = rows.get_indexer(table.user), pd.Index(columns).get_indexer(table["item"])
    return table[kept[places]], rows.to_numpy(), columns


def _by_higher_id(
    records: Records,
    tie_break: Array | None,
    *,
    users: int,
    movies: int,
    per_genre: int,
    per_user: int,
) -> pd.DataFrame:
    table = records.table.assign(tie=records.table["item"] if tie_break is None else tie_break)
    top_users = _largest(table.groupby("user").value.sum(), users)
    top_movies = _largest(table.groupby("item").value.sum(), movies)
    table = table[table.user.isin(top_users) & table["item"].isin(top_movies)]
    table = table[table["item"].isin(genre_leaders(records, table, per_genre))]
    return table.sort_values(["value", "tie"]).groupby("user").tail(per_user)


def _largest(scores: pd.Series, count: int) -> pd.Index:
    return scores.sort_index().sort_values(kind="stable").index[-count:]


def _require_items(table: pd.DataFrame, dataset: str) -> None:
    if table["item"].nunique() < 2:
        raise ItemfairError(
            f"The {dataset} filters leave fewer than two items. "
            f"Loosen pca.preprocess.{dataset} in the config."
        )
