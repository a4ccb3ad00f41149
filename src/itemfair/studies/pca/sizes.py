"""The data sets' sizes: whole, as we preprocess them, and by a plain reading of the PCA paper."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from itemfair.arrays import Sparse
from itemfair.datasets.records import Records
from itemfair.studies.pca import matrices as preprocess


def sizes(records: Mapping[str, Records], steps: dict[str, Any]) -> pd.DataFrame:
    matrices = {(name, "whole"): each.interactions().matrix for name, each in records.items()}
    for name in steps:
        matrices[name, "used"] = preprocess.preprocess(name, records[name], steps[name]).matrix
    at_least = {key: value - 1 for key, value in steps["lastfm"].items()}
    matrices["lastfm", "literal"] = preprocess.lastfm(records["lastfm"], **at_least).matrix
    matrices["movielens", "literal"] = _literal_movielens(records["movielens"], steps["movielens"])
    return pd.DataFrame(
        {
            "dataset": dataset,
            "reading": reading,
            "users": X.shape[0],
            "items": X.shape[1],
            "entries": X.nnz,
            "most_per_user": (X != 0).sum(axis=1).max(),
            "genres": len({g for genres in records[dataset].genres.values() for g in genres}),
        }
        for (dataset, reading), X in sorted(matrices.items())
    )


def _literal_movielens(records: Records, steps: dict[str, Any]) -> Sparse:
    """Each genre's most-rated movies, and the users with the most ratings."""
    table = records.table
    movies = preprocess.genre_leaders(records, table, steps["per_genre"])
    users = table.groupby("user").size().nlargest(steps["users"]).index
    return Records(table[table.user.isin(users) & table["item"].isin(movies)]).interactions().matrix
