"""Interactions keep the rows that they merge, through every way of taking a part."""

from dataclasses import replace

import numpy as np
import pandas as pd
from helpers import for_seeds

from itemfair import from_frame, split
from itemfair.data.ids import positions


def log(rng):
    cells = rng.integers([0, 0, -2, 0], [6, 9, 5, 50], size=(70, 4))
    return pd.DataFrame(cells, columns=["user", "item", "value", "timestamp"])


def rows_of(table):
    return sorted(table.itertuples(index=False, name=None))


@for_seeds(10)
def test_a_part_keeps_the_rows_of_its_entries(rng):
    rows = log(rng)
    data = from_frame(rows)
    assert rows_of(data.to_frame(repeats=True)) == rows_of(rows)

    mask = rng.random(data.matrix.nnz) < 0.5
    expected = rows.merge(data.to_frame()[mask][["user", "item"]])
    assert rows_of(data.keep(mask).to_frame(repeats=True)) == rows_of(expected)

    users, items = (rng.random(size) < 0.7 for size in data.matrix.shape)
    expected = rows[rows.user.isin(data.users[users]) & rows["item"].isin(data.items[items])]
    assert rows_of(data.select(users, items).to_frame(repeats=True)) == rows_of(expected)


@for_seeds(5)
def test_a_frame_keeps_the_times(rng):
    data = from_frame(log(rng))
    np.testing.assert_array_equal(from_frame(data.to_frame()).times, data.times)


@for_seeds(5)
def test_an_item_was_last_sold_at_its_latest_row_above_0(rng):
    rows = log(rng)
    rows.loc[rows["item"] == 0, "value"] = -1
    data = from_frame(rows)
    expected = rows[rows.value > 0].groupby("item").timestamp.max().reindex(data.items)
    np.testing.assert_array_equal(data.last_sold(), expected)


def test_signs_stay_signs_after_a_split():
    data = from_frame(log(np.random.default_rng(0)))
    assert split(replace(data, matrix=data.matrix.sign()), at=25)[0].matrix.max() == 1


def test_an_id_matches_in_every_spelling():
    spellings = [pd.Index(ids) for ids in ([7, 10], [7.0, 10.0], ["7", "10"], ["7.0", "10.0"])]
    for ids in spellings:
        for among in spellings:
            assert positions(ids, among[::-1]).tolist() == [1, 0]
    assert positions(pd.Index(["1", "0.5"]), pd.Index(["0.5", "1.0"])).tolist() == [1, 0]
