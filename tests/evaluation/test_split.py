import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds

from itemfair import ItemfairError, split


def log(rng, moments=1000):
    rows = pd.DataFrame({"user": rng.integers(25, size=300), "item": rng.integers(40, size=300)})
    rows = rows.drop_duplicates()
    return rows.assign(timestamp=1_600_000_000 + rng.integers(moments, size=len(rows)))


def parts(table, **options):
    """Return the rows of the table that fall in each part."""
    found = [table.merge(part.to_frame()[["user", "item"]]) for part in split(table, **options)]
    joined = pd.concat(found)
    assert len(joined) == len(table)
    assert not joined.duplicated(["user", "item"]).any()
    return found


@for_seeds(5)
def test_a_random_split_depends_on_the_seed_and_not_on_the_order_of_rows(rng):
    table = log(rng)
    assert len(parts(table, test=0.3)[1]) == 3 * len(table) // 10
    first, again, other = (
        split(rows, seed=seed)[1].to_frame()
        for rows, seed in [(table, 1), (table.sample(frac=1, random_state=rng), 1), (table, 2)]
    )
    assert first.equals(again)
    assert not first.equals(other)


@for_seeds(10)
def test_a_split_by_time_is_the_cut_nearest_to_the_share(rng):
    table = log(rng, moments=rng.choice([3, 1000]))
    train, test = parts(table, by="time", test=0.25)
    assert train.timestamp.max() < test.timestamp.min()
    sizes = [sum(table.timestamp > cut) for cut in sorted(set(table.timestamp))[:-1]]
    assert abs(len(test) - len(table) / 4) == min(abs(size - len(table) / 4) for size in sizes)


@for_seeds(5)
def test_last_holds_out_one_latest_item_of_each_user(rng):
    table = log(rng, moments=6)
    test = parts(table, by="last", test=None)[1].sort_values("user")
    assert test.set_index("user").timestamp.equals(table.groupby("user").timestamp.max())


def test_ties_for_last_favour_no_item():
    table = pd.DataFrame({"user": np.repeat(range(400), 2), "item": [*"ab"] * 400})
    test = parts(table.assign(timestamp=1_600_000_000), by="last")[1]
    assert 160 < sum(test["item"] == "a") < 240


def test_a_file_keeps_its_times_and_both_parts_its_ids(tmp_path):
    (tmp_path / "log.csv").write_text(
        "user,item,rating,date\na,x,5,2024-03-01\na,y,4,2023-12-31\nb,z,3,2024-01-02\n"
    )
    train, test = split(tmp_path / "log.csv", by="time", test=0.3)
    assert test.to_frame()[["user", "item", "value"]].to_numpy().tolist() == [["a", "x", 5]]
    assert train.matrix.shape == test.matrix.shape == (2, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "user"}, "'random', 'time' or 'last'"),
        ({"test": 20}, "between 0 and 1"),
        ({"seed": None}, "whole number"),
        ({"by": "time"}, "needs the time"),
        ({"test": 0.1}, "test part empty"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(options, message):
    with pytest.raises(ItemfairError, match=message):
        split(np.eye(3), **options)
