"""MovieLens 1M, from GroupLens (Harper and Konstan, 2015)."""

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import GROUPLENS, Dataset
from itemfair.datasets.records import Records, parse_table
from itemfair.datasets.synthetic import TASTES


def _parse(ratings: bytes, movies: bytes) -> Records:
    rows = [line.decode("latin-1").split("::") for line in movies.splitlines() if line]
    return Records(
        parse_table(ratings, ":", [0, 2, 4], None),  # one ":" keeps pandas on its fast parser
        {int(item): title for item, title, _ in rows},
        {int(item): genres.split("|") for item, _, genres in rows},
    )


def _stand_in(table: pd.DataFrame, items: int, rng: np.random.Generator) -> list[list[str]]:
    return [
        [f"{u}::{i}::{rating}::0" for u, i, rating in table.to_numpy()],
        [f"{i}::Synthetic {i}::Genre {i % TASTES}" for i in range(items)],
    ]


DATASET = Dataset(
    title="MovieLens 1M",
    stem="ml-1m",
    folder_url=GROUPLENS + "movielens/",
    sha256="a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
    members=("ratings.dat", "movies.dat"),
    fingerprint="5e3c94f3b4c724ee8a0b47187887fd120c1dc4844b509fe672f4d3abbb679757",
    parse=_parse,
    stand_in=_stand_in,
)
