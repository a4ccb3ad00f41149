import doctest
import re
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, for_seeds

from itemfair import EASE, Interactions, ItemfairError, from_frame, load, split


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
    table = log(rng, moments=rng.choice([4, 1000]))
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
        ({"by": "random", "at": "2024-01-31"}, "goes with a split by 'time'"),
        *(({"at": at}, "not a date with one meaning") for at in ("01/02/2024", "now", "", pd.NaT)),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(options, message):
    with pytest.raises(ItemfairError, match=message):
        split(np.eye(3), **options)


def orders(rng, lowest=-1):
    """Return a log with many repeated pairs, tied times and returns."""
    highs = {"user": 12, "item": 15, "value": 5, "timestamp": 40}
    lows = {"value": lowest}
    return pd.DataFrame({k: rng.integers(lows.get(k, 0), high, 300) for k, high in highs.items()})


def entries(data):
    return {
        (int(r.user), int(r.item)): (r.value, r.timestamp) for r in data.to_frame().itertuples()
    }


def merged(rows):
    """Work out each pair's value and time, one pair after another."""
    found = {}
    for user, item, value, time in rows.itertuples(index=False):
        found.setdefault((user, item), []).append((value, time))
    return {
        pair: (max(own)[0], min([t for v, t in own if v > 0] or [t for _, t in own]))
        for pair, own in found.items()
    }


@pytest.mark.parametrize("name", ["orders.csv", "orders-utc.csv"])
def test_nothing_bought_before_the_cut_is_a_test_entry(name):
    rows = pd.read_csv(ROOT / "tests/cases/orders.csv", dtype=str)
    train, test = split(ROOT / "tests/cases" / name, at="2024-02-02")
    assert (train.matrix.nnz, test.matrix.nnz, test.notes["later_repeats"]) == (99, 15, 24)
    test = split(ROOT / "tests/cases" / name, by="time")[1]
    held = test.to_frame().merge(rows, left_on=["user", "item"], right_on=["customer", "product"])
    assert test.matrix.nnz == 23
    assert held.time.min() == test.notes["cut"]


@for_seeds(15)
def test_later_rows_never_change_a_training_entry(rng):
    rows, at = orders(rng), int(rng.integers(5, 25))
    before, after = rows[rows.timestamp < at], rows[rows.timestamp >= at]
    train, test = split(rows, at=at)
    assert entries(train) == merged(before)
    assert entries(test) == {pair: e for pair, e in merged(rows).items() if e[1] >= at}
    chosen = [
        {p for p, (value, _) in merged(part).items() if value > 0} for part in (before, after)
    ]
    assert test.notes["later_repeats"] == len(chosen[0] & chosen[1])


@for_seeds(10)
def test_a_second_split_of_the_training_part_leaks_nothing(rng):
    rows = orders(rng)
    train, validation = split(split(rows, at=25)[0], at=12)
    assert entries(train) == merged(rows[rows.timestamp < 12])
    known = merged(rows[rows.timestamp < 25])
    assert entries(validation) == {pair: e for pair, e in known.items() if e[1] >= 12}


@for_seeds(10)
def test_last_trains_on_what_each_user_did_up_to_their_latest_new_item(rng):
    rows = orders(rng)
    rows["timestamp"] = rng.permutation(len(rows))
    first = rows[rows.value > 0].groupby(["user", "item"]).timestamp.min()
    cut = rows.user.map(first.groupby("user").max())
    train, test = split(rows, by="last")
    assert entries(train) == merged(rows[rows.timestamp < cut])
    held = {pair for pair, (value, _) in entries(test).items() if value > 0}
    assert held == set(first.groupby("user").idxmax())


@pytest.mark.parametrize("by", ["random", "time", "last"])
@pytest.mark.parametrize("spell", [int, float, str, "{:03}".format, "u{}".format])
def test_a_file_and_a_frame_give_one_split(tmp_path, by, spell):
    def pairs(part):
        return set(
            part.to_frame().astype(str).replace(r"^0+\B|\.0$", "", regex=True).itertuples(False)
        )

    rows = orders(np.random.default_rng(0))
    rows.assign(user=rows.user.map(spell)).to_csv(tmp_path / "log", index=False)
    expected = list(map(pairs, split(tmp_path / "log", by)))
    for types in None, {"user": str, "item": str}:
        assert list(map(pairs, split(pd.read_csv(tmp_path / "log", dtype=types), by))) == expected


@pytest.mark.parametrize(
    "at",
    [
        "2024-02-02",
        "20240202",
        "2024-02-02T01:00+01:00",
        date(2024, 2, 2),
        datetime(2024, 2, 2),
        np.datetime64("2024-02-02"),
        pd.Timestamp("2024-02-02 01:00", tz="Europe/Paris"),
        datetime(2024, 2, 2, tzinfo=UTC).timestamp(),
    ],
)
def test_the_moment_of_the_cut_belongs_to_the_test_part(at):
    times = ["2024-02-01 23:59:59", "2024-02-02 00:00:00"]
    test = split(pd.DataFrame({"user": 1, "item": [1, 2], "date": times}), at=at)[1]
    assert (test.to_frame()["item"].tolist(), test.notes["cut"]) == ([2], "2024-02-02")


def test_a_cut_that_the_dates_do_not_allow_is_refused():
    rows = pd.DataFrame(
        {"user": 1, "item": range(100), "date": ["2024-01-01"] * 3 + ["2024-01-02"] * 97}
    )
    with pytest.raises(
        ItemfairError, match=r"about 20%. The nearest, at 2024-01-02, holds out 97%"
    ):
        split(rows, by="time")
    assert split(rows, at="2024-01-02")[1].matrix.nnz == 97
    with pytest.raises(ItemfairError, match="after 2024-01-01, and no later than 2024-01-02"):
        split(rows, at="2024-01-01")


def test_saved_data_keeps_the_repeats_and_a_saved_model_does_not(tmp_path):
    rows = orders(np.random.default_rng(0))
    data = from_frame(rows)
    data.save(tmp_path / "data")
    train = split(Interactions.load(tmp_path / "data"), at=20)[0]
    assert entries(train) == merged(rows[rows.timestamp < 20])

    sizes = []
    for table in rows, pd.concat([rows] * 3):
        EASE().fit(table).save(tmp_path / "model")
        with np.load(tmp_path / "model") as arrays:
            sizes.append({name: arrays[name].size for name in arrays if name != "meta"})
    assert sizes[0] == sizes[1]
    with pytest.raises(ItemfairError, match="Read the data from its file again"):
        split(load(tmp_path / "model").interactions_, at=20)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = dict(
        re.findall(
            r"```(csv|pycon)\n(.*?)```",
            (ROOT / "docs/input-files.md").read_text("utf-8"),
            re.DOTALL,
        )
    )
    (tmp_path / "orders.csv").write_text(blocks["csv"])
    example = doctest.DocTestParser().get_doctest(blocks["pycon"], {}, "input-files", None, 0)
    assert tuple(doctest.DocTestRunner().run(example)) == (0, 6)
