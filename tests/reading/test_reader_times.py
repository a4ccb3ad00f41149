"""Time stamps are kept, and never stop a file unless the user asked for them."""

from datetime import UTC, datetime

import pandas as pd
import pytest

from itemfair import Interactions, ItemfairError, from_frame, read_interactions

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
        ("2024-01-31 10:00:00 UTC", TEN),
        ("2024-01-31 10:00:00.5 UTC", TEN + 0.5),
        ("1/31/2024 10:00:00 AM", TEN),
        ("1/31/2024 1:00 PM", DAY + 13 * 3600),
        ("2024-01-31 01:00:00pm", DAY + 13 * 3600),
        ("2024-01-31 11:00 PM UTC", DAY + 23 * 3600),
        ("1/31/2024 12:30 AM", DAY + 1800),
        ("1/31/2024 12:30 PM", DAY + 12.5 * 3600),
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
        (["2024-01-31", "2024-01-31 13:00 PM"], "Line 3 has '2024-01-31 13:00 PM' for its"),
        (["2024-01-31 10:00 CST"] * 2, "Line 2 has '2024-01-31 10:00 CST' for its time"),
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
    assert read(["2024-01-31;10:00"], "user;item;rating;date;time\n").times == [TEN]
    two = read(["2024-01-31;2024-02-01"], "user;item;rating;date;created_at\n")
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


def test_times_are_saved(read, tmp_path):
    read(["2024-01-31"]).save(tmp_path / "with")
    read(["2024-01-31"], time="none").save(tmp_path / "without")
    assert Interactions.load(tmp_path / "with").times == [DAY]
    assert Interactions.load(tmp_path / "without").times is None
