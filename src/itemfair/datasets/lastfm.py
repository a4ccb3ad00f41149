"""Listening counts from Last.fm (Cantador, Brusilovsky and Kuflik, HetRec 2011)."""

import csv
import io

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import GROUPLENS, Dataset
from itemfair.datasets.records import Records, parse_table


def _parse(plays: bytes, artists: bytes) -> Records:
    names = pd.read_csv(  # the names hold bare quotation marks
        io.BytesIO(artists), sep="\t", usecols=[0, 1], quoting=csv.QUOTE_NONE, na_filter=False
    )
    return Records(parse_table(plays, "\t", [0, 1, 2], 0), dict(names.itertuples(index=False)))


def _stand_in(table: pd.DataFrame, items: int, rng: np.random.Generator) -> list[list[str]]:
    plays = table.assign(value=np.ceil(rng.lognormal(table.value, 1.2)).astype(int))
    return [
        ["userID\tartistID\tweight", *(f"{u}\t{i}\t{count}" for u, i, count in plays.to_numpy())],
        ["id\tname\turl\tpictureURL", *(f"{i}\tSynthetic {i}\t\t" for i in range(items))],
    ]


DATASET = Dataset(
    title="LastFM",
    stem="hetrec2011-lastfm-2k",
    folder_url=GROUPLENS + "hetrec2011/",
    sha256="6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c",
    members=("user_artists.dat", "artists.dat"),
    fingerprint="0b8ebbadb358b74e8f697eb27bc03c7502577a065ec1bcfc5f42088880c6f9fd",
    parse=_parse,
    stand_in=_stand_in,
)
