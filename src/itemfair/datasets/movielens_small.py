"""MovieLens latest-small of September 2018, from GroupLens (Harper and Konstan, 2015)."""

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import GROUPLENS, Dataset
from itemfair.datasets.records import Records, parse_table

_SPAN = 828_000_000, 1_537_800_000  # March 1996 to September 2018, in Unix seconds


def _parse(ratings: bytes) -> Records:
    return Records(parse_table(ratings, ",", [0, 1, 2, 3], 0))


def _stand_in(table: pd.DataFrame, items: int, rng: np.random.Generator) -> list[list[str]]:
    dated = table.assign(time=rng.integers(*_SPAN, len(table)))
    rows = (f"{u},{i},{rating}.0,{time}" for u, i, rating, time in dated.to_numpy())
    return [["userId,movieId,rating,timestamp", *rows]]


DATASET = Dataset(
    title="MovieLens small",
    stem="ml-latest-small",
    folder_url=GROUPLENS + "movielens/",
    sha256="696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
    members=("ratings.csv",),
    fingerprint="48ee13d3eb09e1e067b15ed5d8db115440c5e8121560d60d741d83e9657cfdef",
    parse=_parse,
    stand_in=_stand_in,
)
