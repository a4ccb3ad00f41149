from functools import partial
from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from itemfair import VanillaPCA
from itemfair.data.description import as_text, describe
from itemfair.data.frames import to_pandas
from itemfair.errors import ItemfairError
from itemfair.reading.interactions import as_interactions, from_frame, is_long


@pytest.fixture
def frame():
    columns = {"userId": [10, 2, 2], "Item": ["NA", "007", "007"], "rating": [4.5, 1, 3]}
    return pd.DataFrame(columns, index=["a", "b", "c"])


def test_is_long(frame):
    assert is_long(frame)
    assert not is_long(frame.drop(columns="Item"))
    assert not is_long(pd.DataFrame(np.eye(2)))
    assert not is_long(np.eye(2))


def test_ids_stay_as_they_are(frame):
    data = from_frame(frame)
    assert data.to_frame().to_numpy().tolist() == [[2, "007", 3.0], [10, "NA", 4.5]]
    assert data.notes["repeated"] == 1
    assert "Value column  'rating'" in as_text(describe(data))


def test_categories_do_not_order_the_ids(frame):
    other = frame.astype({"Item": pd.CategoricalDtype(["NA", "unused", "007"])})
    assert from_frame(other).fingerprint() == from_frame(frame).fingerprint()


def test_columns_by_name_position_or_integer_label(frame):
    expected = from_frame(frame).fingerprint()
    named = frame.set_axis(["Who", "What", "2"], axis=1)
    assert from_frame(named, user="who", item=2, value="2").fingerprint() == expected
    numbered = frame.set_axis([0, 1, 2], axis=1)
    assert from_frame(numbered, user=0, item=1, value=2).fingerprint() == expected
    assert from_frame(numbered, user=0, item=1, value="2").fingerprint() == expected


def test_implicit_feedback(frame):
    timed = frame.rename(columns={"rating": "timestamp"})
    for data in (from_frame(timed), from_frame(frame, value="none")):
        assert (data.matrix.data.tolist(), data.notes["implicit"]) == ([1, 1], True)


@pytest.mark.parametrize(
    ("column", "cells", "fault"),
    [
        ("userId", [1, None, 2], "has no user id"),
        ("userId", [1.0, 2.0**60, 2.0], "has the user id '1.15.*, which has lost digits"),
        ("Item", ["x", "", "y"], "has no item id"),
        ("rating", [1, np.inf, 2], "has the value 'inf', which is not a finite"),
        ("rating", pd.array([1, None, 2], dtype="Int64"), "has no value"),
        ("rating", ["1", "good", "2"], "has the value 'good', which is not a finite"),
    ],
)
def test_a_fault_names_its_row(frame, column, cells, fault):
    with pytest.raises(ItemfairError, match=rf"index b \(position 1\) {fault}"):
        from_frame(frame.assign(**{column: cells}))


def test_refusals(frame):
    with pytest.raises(ItemfairError, match="empty"):
        from_frame(frame.head(0))
    with pytest.raises(ItemfairError, match="DataFrame of users and items, not a dict"):
        from_frame({"ann": ["tea"]})
    with pytest.raises(ItemfairError, match="`value=` to 'hours'"):
        from_frame(frame.rename(columns={"rating": "hours"}))
    with pytest.raises(ItemfairError, match="not real numbers"):
        from_frame(frame.assign(rating=pd.Timestamp("2024-01-31")))


LOG = {"user": [1, 1, 20], "item": ["a", "b", "a"], "rating": [4.5, 3, 1]}


@pytest.mark.parametrize(
    "make",
    [
        pl.DataFrame,
        pl.LazyFrame,
        lambda log: pl.DataFrame(log).cast({"item": pl.Categorical}),
        pa.table,
        lambda log: pa.table(log).to_pandas(types_mapper=pd.ArrowDtype),
    ],
)
def test_tables_of_other_libraries(make):
    table = make(LOG)
    assert is_long(table)
    for data in from_frame(table), as_interactions(table):
        assert data.to_frame().to_numpy().T.tolist() == list(LOG.values())
    model = VanillaPCA(1).fit(table)
    assert (model.user_ids_.tolist(), model.item_ids_.tolist()) == ([1, 20], ["a", "b"])
    assert model.transform(table).index.tolist() == [1, 20]
    for lists in model.recommend(), model.recommend(X=table):
        assert lists[["user", "item"]].to_numpy().tolist() == [[20, "b"]]


def test_anything_that_fit_takes():
    X = np.array([[0, 2.5], [1, 0]])
    wide = {"a": X[:, 0], "b": X[:, 1]}
    for given in X, X.tolist(), sparse.coo_matrix(X):
        assert to_pandas(given) is given
        assert as_interactions(given).to_frame().to_numpy().tolist() == [[0, 1, 2.5], [1, 0, 1]]
    for given in pd.DataFrame(wide), pl.DataFrame(wide), pa.table(wide):
        data = as_interactions(given)
        assert data.to_frame().to_numpy().tolist() == [[0, "b", 2.5], [1, "a", 1]]
        assert as_interactions(data) is data


@pytest.mark.parametrize("more", ["", ",4", ",4,978300760"])
@pytest.mark.parametrize(
    "read", [partial(pd.read_csv, header=None), partial(pl.read_csv, has_header=False)]
)
def test_a_log_without_a_header_is_not_users_by_items(read, more):
    table = read(StringIO("".join(f"{i // 4},{100 + i}{more}\n" for i in range(12))))
    with pytest.raises(ItemfairError, match=r"from_frame\(table\)"):
        VanillaPCA(1).fit(table)
    data = from_frame(table)
    assert (data.matrix.shape, data.matrix.sum()) == ((3, 12), 48 if more else 12)


def test_lenskits_objects_give_their_own_frames():
    """These stand in for a Dataset, whose table holds inner numbers by default, and for lists."""
    table = pd.DataFrame(LOG).rename(columns={"user": "user_id", "item": "item_id"})

    def interaction_table(self, *, format, original_ids=False):
        return table if (format, original_ids) == ("pandas", True) else None

    for methods in {"interaction_table": interaction_table}, {"to_df": lambda self: table}:
        given = type("Data", (), {"__module__": "lenskit.data", **methods})()
        assert as_interactions(given).to_frame().to_numpy().T.tolist() == list(LOG.values())


def test_a_table_of_ids_under_unknown_names_is_not_users_by_items():
    table = pd.DataFrame({"who": range(12), "what": range(100, 112)})
    with pytest.raises(ItemfairError, match=r"from_frame\(table\).*astype\(float\)"):
        as_interactions(table)
    assert as_interactions(table.astype(float)).matrix.shape == (12, 2)
