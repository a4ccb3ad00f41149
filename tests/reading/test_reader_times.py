"""Time stamps are kept, and never stop a file unless the user asked for them."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds

from itemfair import Interactions, ItemfairError, from_frame, read_interactions
from itemfair.audit.preparing import filtered

DAY = datetime(2024, 1, 31, tzinfo=UTC).timestamp()
TEN = DAY + 10 * 3600


@pytest.fixture
def read(tmp_path):
    def read(times, header="user;item;rating;date\n", **options):
        rows = "".join(f"u1;{i};5;{time}\n" for i, time in enumerate(times))
        (tmp_path / "log").write_text(header + rows)
        return read_interactions(tmp_path / "log", **options)

    return read


@pytest.mark.parametrize("header", ["user;item;rating;date\n", "user;item;rating;ts\n", ""])
@pytest.mark.parametrize(
    ("text", "time"),
    [
        *((f" {TEN * unit:.0f}", TEN) for unit in (1, 1e3, 1e6, 1e9)),
        ("1.7066952e9", TEN),
        ("20240131", DAY),
        ("20240131100000", TEN),
        ("2024-01-31", DAY),
        ("2024-01-31 10:00", TEN),
        ("2024-01-31T12:00:00.5+02:00", TEN + 0.5),
        ("31.01.2024", DAY),
        ("1/31/2024 8:00", TEN - 7200),
    ],
)
def test_forms_of_time(read, header, text, time):
    assert read([text], header).times.tolist() == pytest.approx([time], abs=1e-3)


@pytest.mark.parametrize(
    ("times", "problem"),
    [
        (["01/01/2024", "01/02/2024"], "Line 3 has the time '01/02/2024', which may start with"),
        (["31/01/2024", "01/31/2024"], "for its time"),
        (["2024-01-31", "soon"], "Line 3 has 'soon' for its time"),
        (["2024-01-31", "now"], "Line 3 has 'now' for its time"),
        (["1706695200", ""], "Line 3 has no time"),
    ],
)
def test_a_faulty_time_stops_only_if_it_was_asked_for(read, times, problem):
    data = read(times)
    assert (data.times, data.matrix.nnz, data.notes["ignored"]) == (None, 2, ["date"])
    assert problem in data.notes["time_problem"]
    with pytest.raises(ItemfairError, match=problem):
        read(times, time="date")


def test_which_column_is_the_time(read):
    assert read(["2024-01-31"], "user;item;rating;release_date\n").times is None
    assert read(["2024-01-31"], "user;item;rating;wann\n", time="wann").times == [DAY]
    assert read(["2024-01-31"], time="none").times is None
    assert read(["35"], "user;item;rating;time\n").times is None
    two = read(["2024-01-31;10:00"], "user;item;rating;date;time\n")
    assert "Choose one with --time" in two.notes["time_problem"]


@pytest.mark.parametrize(
    "time",
    [
        int(TEN),
        TEN * 1000,
        "2024-01-31 10:00",
        pd.Timestamp("2024-01-31 10:00"),
        pd.Timestamp("2024-01-31 11:00", tz="Europe/Paris"),
    ],
)
def test_times_in_frames_and_parquet(tmp_path, time):
    frame = pd.DataFrame({"user": [1], "item": [2], "timestamp": [time]})
    frame.to_parquet(tmp_path / "log")
    assert from_frame(frame).times == read_interactions(tmp_path / "log").times == [TEN]
    assert from_frame(frame.convert_dtypes(dtype_backend="pyarrow")).times == [TEN]


@for_seeds(10)
def test_a_pair_keeps_its_latest_time(rng):
    frame = pd.DataFrame(rng.integers(6, size=(50, 4)), columns=["user", "item", "value", "ts"])
    expected = frame.groupby(["user", "item"], as_index=False).max()
    data = from_frame(frame)
    mask = rng.random(len(expected)) < 0.5
    for part, rows in (data, expected), (data.keep(mask), expected[mask]):
        np.testing.assert_array_equal(part.to_frame().assign(ts=part.times), rows)
        assert part.matrix.shape == data.matrix.shape


def test_times_are_saved(read, tmp_path):
    read(["2024-01-31"]).save(tmp_path / "with")
    read(["2024-01-31"], time="none").save(tmp_path / "without")
    assert Interactions.load(tmp_path / "with").times == [DAY]
    assert Interactions.load(tmp_path / "without").times is None


@for_seeds(5)
def test_an_audit_filters_the_times_with_the_entries(rng):
    frame = pd.DataFrame(rng.integers(-3, 9, size=(90, 3)), columns=["user", "item", "value"])
    data = filtered(from_frame(frame.assign(ts=100 * frame.user + frame["item"])), 3, 3)
    rows = data.to_frame()
    np.testing.assert_array_equal(data.times, 100 * rows.user + rows["item"])
