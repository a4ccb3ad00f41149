import numpy as np
import pandas as pd
import pytest

from itemfair.errors import ItemfairError
from itemfair.reading.describe import as_text, describe
from itemfair.reading.frames import from_frame, is_long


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
        ("Item", ["x", "", "y"], "has no item id"),
        ("rating", [1, np.inf, 2], "has a value that is not a finite"),
        ("rating", pd.array([1, None, 2], dtype="Int64"), "has a value that is not a finite"),
        ("rating", ["1", "good", "2"], "has a value that is not a finite"),
    ],
)
def test_a_fault_names_its_row(frame, column, cells, fault):
    with pytest.raises(ItemfairError, match=rf"index b \(position 1\) {fault}"):
        from_frame(frame.assign(**{column: cells}))


def test_refusals(frame):
    with pytest.raises(ItemfairError, match="empty"):
        from_frame(frame.head(0))
    with pytest.raises(ItemfairError, match="`value=` to 'hours'"):
        from_frame(frame.rename(columns={"rating": "hours"}))
    with pytest.raises(ItemfairError, match="not real numbers"):
        from_frame(frame.assign(rating=pd.Timestamp("2024-01-31")))
