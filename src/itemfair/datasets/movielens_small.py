"""MovieLens latest-small of September 2018, from GroupLens (Harper and Konstan, 2015)."""

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import GROUPLENS, Dataset
from itemfair.datasets.records import Records, parse_table


def _parse(ratings: bytes) -> Records:
    return Records(parse_table(ratings, ",", [0, 1, 2], 0))


def _stand_in(table: pd.DataFrame, items: int, rng: np.random.Generator) -> list[list[str]]:
    rows = (f"{u},{i},{rating}.0,0" for u, i, rating in table.to_numpy())
    return [["userId,movieId,rating,timestamp", *rows]]


DATASET = Dataset(
    title="MovieLens small",
    stem="ml-latest-small",
    folder_url=GROUPLENS + "movielens/",
    sha256="696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
    members=("ratings.csv",),
    fingerprint="27f300e2315f1a0862bf6f8e9423b15429128dcd78e8345f34ffd5aadfdabfe5",
    parse=_parse,
    stand_in=_stand_in,
)
