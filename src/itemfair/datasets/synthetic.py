"""Seeded, long-tailed synthetic data, as a matrix or in the three GroupLens formats."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from itemfair.datasets.sources import SOURCES
from itemfair.storage import replacing

_TASTES = 6


def long_tailed(
    users: int, items: int, draws: int, rng: np.random.Generator, tastes: int = _TASTES
) -> pd.DataFrame:
    """Draw ratings with Zipf-like item popularity and log-normal user activity.

    Item j belongs to taste j mod `tastes`. Most of a user's draws come from one taste, and are
    rated higher. A pair that is drawn twice is kept once.
    """
    activity = rng.lognormal(0, 0.6, users)
    appeal = 1 / (np.arange(items) + 10.0)
    user = np.repeat(np.arange(users), rng.multinomial(draws, activity / activity.sum()))
    item = rng.choice(items, draws, p=appeal / appeal.sum())
    own = np.minimum(item - item % tastes + user % tastes, items - 1)
    item = np.where(rng.random(draws) < 0.6, own, item)
    user, item = np.divmod(np.unique(user * items + item), items)
    liking = 2.9 + (user % tastes == item % tastes) + rng.normal(0, 0.9, len(user))
    return pd.DataFrame({"user": user, "item": item, "value": np.clip(liking.round(), 1, 5)})


def write_archive(
    name: str, path: Path, rng: np.random.Generator, *, users: int, items: int, draws: int
) -> None:
    """Write a synthetic stand-in for a source, with the same members and formats."""
    table = long_tailed(users, items, draws, rng)
    table = table.iloc[np.argsort(table.user + rng.random(len(table)))].astype(int)
    rows = list(table.itertuples(index=False))
    if name == "lastfm":
        plays = np.ceil(rng.lognormal(table.value, 1.2)).astype(int)
        members = [
            ["userID\tartistID\tweight"]
            + [f"{u}\t{i}\t{count}" for (u, i, _), count in zip(rows, plays, strict=True)],
            ["id\tname\turl\tpictureURL"] + [f"{i}\tSynthetic {i}\t\t" for i in range(items)],
        ]
    elif name == "movielens":
        members = [
            [f"{u}::{i}::{rating}::0" for u, i, rating in rows],
            [f"{i}::Synthetic {i}::Genre {i % _TASTES}" for i in range(items)],
        ]
    else:
        header = "userId,movieId,rating,timestamp"
        members = [[header] + [f"{u},{i},{rating}.0,0" for u, i, rating in rows]]
    source = SOURCES[name]
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for member, lines in zip(source.members, members, strict=True):
            archive.writestr(zipfile.ZipInfo(f"{source.stem}/{member}"), "\r\n".join(lines))
