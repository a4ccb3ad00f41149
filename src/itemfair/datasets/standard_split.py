"""The training and test files on which graph recommenders are ranked (He et al., 2020).

Each line is a user and then their items. A record's value tells its part.
"""

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import Dataset
from itemfair.datasets.records import Records

TRAIN, TEST = 1, 2
_FOLDER = (
    "https://raw.githubusercontent.com/gusye1234/LightGCN-PyTorch/"
    "947ca2b3b1d2d3545b114145710cb06c4e57b3d2/data/"
)


def standard_split(title: str, stem: str, fingerprint: str) -> Dataset:
    return Dataset(
        title=title,
        stem=stem,
        folder_url=f"{_FOLDER}{stem}/",
        sha256=None,
        members=("train.txt", "test.txt"),
        fingerprint=fingerprint,
        parse=_parse,
        stand_in=_stand_in,
        binary=True,
    )


def _parse(train: bytes, test: bytes) -> Records:
    """Sort the pairs, since public copies differ in the order of each user's items."""
    parts = []
    for value, content in (TRAIN, train), (TEST, test):
        lines = [np.array(words, np.int64) for words in map(bytes.split, content.splitlines())]
        lines = [line for line in lines if len(line)]
        users = np.repeat([line[0] for line in lines], [len(line) - 1 for line in lines])
        items = np.concatenate([line[1:] for line in lines])
        parts.append(pd.DataFrame({"user": users, "item": items, "value": float(value)}))
    return Records(pd.concat(parts).sort_values(["user", "item", "value"], ignore_index=True))


def _stand_in(table: pd.DataFrame, items: int, rng: np.random.Generator) -> list[list[str]]:
    held = rng.random(len(table)) < 0.2
    return [
        [" ".join(map(str, [user, *own])) for user, own in part.groupby("user")["item"]]
        for part in (table[~held], table[held])
    ]
