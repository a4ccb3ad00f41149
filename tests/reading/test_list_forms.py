"""Lists with a row or a key for each user, and padding."""

import gzip
import json
import lzma

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from scipy import sparse

from itemfair import ItemfairError
from itemfair.data.containers import is_by_user
from itemfair.reading.lists import read_lists

IDS = {1: [30, 10, 20], 2: [10, 30]}
SCORED = {1: {10: 0.5, 20: -1.0, 30: 2.0}, 2: {30: 1.0, 10: 3.0}}
EXPECTED = {"1": ["30", "10", "20"], "2": ["10", "30"]}


def as_dict(source, **options):
    lists = read_lists(source, **options)
    items = np.split(lists.items[lists.columns].to_numpy(), lists.indptr[1:-1])
    return {str(u): [str(int(i)) for i in own] for u, own in zip(lists.users, items, strict=True)}


class ItemList:
    """As much of LensKit's class as is documented and used."""

    def __init__(self, scores):
        self.scores = scores

    def ids(self):
        return np.array(list(self.scores))

    def to_df(self):
        return pd.DataFrame({"item_id": self.ids(), "item_num": 0, "score": self.scores.values()})


class ItemListCollection:
    __module__ = "lenskit.data"

    def to_df(self):
        lists = {user: ItemList(own).to_df() for user, own in SCORED.items()}
        return pd.concat(lists, names=["user_id"]).reset_index("user_id").reset_index(drop=True)


def each(form):
    return {user: form(own) for user, own in SCORED.items()}


def spark(item="movieId"):
    own = each(lambda own: [{item: i, "rating": score} for i, score in own.items()])
    return pa.table({"userId": [*own, 3], "recommendations": [*own.values(), None]})


BY_USER = {
    "lists": IDS | {3: [], 4: None},
    "tuples": {user: tuple(own) for user, own in IDS.items()},
    "arrays": {user: np.array(own) for user, own in IDS.items()},
    "ranx": SCORED | {3: {}},
    "Surprise": each(lambda own: list(own.items())),
    "implicit": each(lambda own: (np.array([*own, 99]), np.array([*own.values(), -np.inf]))),
    "ids and scores": each(lambda own: (list(own), list(own.values()))),
    "series": each(pd.Series),
    "records": each(lambda own: [{"item": i, "score": score} for i, score in own.items()]),
    "LensKit": each(ItemList),
}
TABLES = {
    "series": pd.Series(IDS),
    "cells": pd.DataFrame({"customer": IDS.keys(), "recs": IDS.values(), "day": 1}),
    "grouped": ItemListCollection().to_df().groupby("user_id").agg(list),
    "wide": pd.DataFrame([[30, 10, 20], [10, 30, np.nan]], pd.Index(IDS, name="user")),
    "Spark": spark(),
    "Spark, with other names": spark("thing_index").rename_columns(["who", "recommendations"]),
    "LensKit": ItemListCollection(),
}
TEXTS = {
    "Kaggle": "customer_id,prediction\n1,30 10 20\n2,10 30\n3,\n",
    "no header": "1\t30 10 20\n2\t10 30\n",
    "bars": "user,items\n1,30|10|20\n2,10|30\n",
    "pandas": ',user,item\n0,1,"[30, 10, 20]"\n1,2,"[np.int64(10), np.int64(30)]"\n',
    "NumPy": "user,recs,scores\n1,['10' '20' '30'],[ 0.5 -1.   2. ]\n2,['30' '10'],[1. 3.]\n",
    "PostgreSQL": "user_id;item_ids\n1;{30,10,20}\n2;{10,30}\n",
    "wide": "user,rec_1,rec_2,rec_3,score_1\n1,30,10,20.0,1\n2,10,30,,1\n",
    "JSON": json.dumps(IDS, indent=2),
    "JSON of pairs": json.dumps(BY_USER["Surprise"]),
    "JSON lines": "\n".join(map(json.dumps, spark().to_pylist())),
    "JSON lines of entries": TABLES["LensKit"].to_df().to_json(orient="records", lines=True),
    "padding": "user;item;score\n1;30;2,5\n1;10;1\n1;20;0\n2;10;1\n2;30;0\n2;;-inf\n3;10;-inf\n",
}


@pytest.mark.parametrize("lists", BY_USER.values(), ids=BY_USER)
def test_a_mapping_by_user_is_read_and_told_from_one_by_system(lists):
    assert as_dict(lists) == EXPECTED
    assert is_by_user(lists)
    assert not is_by_user({"a": lists, "b": lists})


def test_other_systems_are_not_taken_for_users():
    ids = np.array([[0, 1], [1, 0]])
    assert not is_by_user(TABLES | {"a": ids, "b": (ids, ids * 1.0), "c": "lists.csv"})


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_tables_with_a_row_for_each_user(table):
    assert as_dict(table) == EXPECTED


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_files_with_a_row_for_each_user(tmp_path, text):
    (tmp_path / "plain").write_text(text)
    (tmp_path / "packed").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    (tmp_path / "lists.jsonl.xz").write_bytes(lzma.compress(text.encode()))
    assert [as_dict(file) for file in tmp_path.iterdir()] == [EXPECTED] * 3


def test_the_lists_are_chosen_among_other_lists(tmp_path):
    table = pa.table({"user": [1, 2], "seen": [[5], [6]], "ours": list(IDS.values())})
    parquet.write_table(table, tmp_path / "lists")
    with pytest.raises(ItemfairError, match="'seen', 'ours' could each hold the lists"):
        read_lists(tmp_path / "lists")
    assert as_dict(tmp_path / "lists", item="ours") == EXPECTED
    assert as_dict(TABLES["LensKit"].to_df().assign(genres=[["a", "b"]] * 5)) == EXPECTED


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({1: {10, 20}}, "A set has no order"),
        ({1: [10, "a"]}, "not all of one kind"),
        ({1: [(10, 0.5, 1)]}, "pairs of an id and a score"),
        ({1: [10, None]}, "list of user '1' has no item id"),
        ({1: pd.Series({10: 5, 20: 9})}, "items or their scores"),
        (pd.DataFrame([[0.1, 0.2, 0.3]], pd.Index([1], name="user")), "scores rather than items"),
        (pd.DataFrame({"user": [1, 2], "item": ["Toy Story", "Up"]}), "No rank or score"),
        (pd.DataFrame({"user": [1], "it": 5, "f1": 0, "f2": 1, "score": 3}), "No item column"),
        (pd.DataFrame([[1, 105, 106], [2, 106, 108]]), "second item or a score"),
        ({1: [], 2: []}, "Every user's list is empty"),
        ({1: [10], "b": pd.DataFrame()}, "one user's list under 1, but something else under 'b'"),
        (pd.DataFrame({"user": [1, 1], "items": [[1, 2], [3, 4]]}), "several rows"),
        (pd.DataFrame({"user": [1], "items": [[1, 2]], "scores": [[1]]}), "not as long"),
        (pd.DataFrame({"user": [1], "items": ["[(1, 0.5)]"]}), "within a list"),
    ],
)
def test_doubtful_lists_by_user_are_refused(source, message):
    with pytest.raises(ItemfairError, match=message):
        read_lists(source)


@pytest.mark.parametrize("filtered", [True, False])
def test_implicit_may_be_asked_for_more_items_than_there_are(tmp_path, filtered):
    als = pytest.importorskip("implicit.cpu.als")
    X = sparse.csr_matrix([[1.0, 0, 1, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 1]])
    with pytest.importorskip("threadpoolctl").threadpool_limits(1):
        model = als.AlternatingLeastSquares(2, iterations=2, random_state=0, num_threads=1)
        model.fit(X, show_progress=False)
    ids, scores = model.recommend(np.arange(3), X, N=8, filter_already_liked_items=filtered)
    table = {"user": np.arange(3).repeat(8), "item": ids.ravel(), "score": scores.ravel()}
    pd.DataFrame(table).to_csv(tmp_path / "lists", index=False, float_format="%.7g")
    length = 3 if filtered else 5
    expected = {str(user): list(map(str, own[:length])) for user, own in enumerate(ids)}
    assert as_dict((ids, scores)) == as_dict(tmp_path / "lists") == expected
