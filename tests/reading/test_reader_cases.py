"""Made-up files in the shapes of public data sets, which invite a wrong reading."""

import json
import os
import shutil
import uuid
from inspect import signature
from pathlib import Path

import pyarrow as pa
import pytest
import yaml
from helpers import ROOT
from pyarrow import parquet

from itemfair import ItemfairError, ItemfairWarning, read_interactions
from itemfair.cli import main
from itemfair.storage import write_text

pytestmark = pytest.mark.filterwarnings("error::itemfair.errors.ItemfairWarning")

CASES = Path(__file__).parents[1] / "cases"
FILMS = {str(i): f"Film {i}" for i in range(1, 9)}


@pytest.fixture
def inspect(capsys, monkeypatch):
    def inspect(*arguments):
        status = main(["inspect", *map(str, arguments)])
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    monkeypatch.chdir(CASES)
    return inspect


@pytest.fixture
def file(tmp_path):
    def file(content):
        (tmp_path / "file").write_text(content)
        return tmp_path / "file"

    return file


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("time-in-column-2.txt --item 5 --value none", (12, 8, 48, 48)),
        ("six-columns.txt --value 5", (12, 8, 48, 157)),
        ("venues.inter", (12, 8, 48, 157)),
        ("guest-rows.csv --item StockCode --skip-anonymous", (12, 8, 48, 157)),
        ("reviews.jsonl", (12, 8, 48, 157)),
        ("adjacency.txt --adjacency", (12, 38, 83, 83)),
        ("guest-rows.csv --skip-anonymous", (12, 8, 48, 157)),
    ],
)
def test_right_readings(inspect, arguments, expected):
    found = json.loads(inspect(*arguments.split(), "--json"))
    assert (found["users"], found["items"], found["interactions"], found["value_sum"]) == expected


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("time-in-column-2.txt", "a time. Say which column holds the item ids with --item"),
        ("spaces-then-tab.txt", "spaces are mixed with another separator"),
        ("guest-rows.csv --item StockCode", "has no user id. Fill it in, or give --skip-anonymous"),
        ("six-columns.txt", "Column 3 holds numbers, which may or may not be the values"),
        ("adjacency.txt", "give --adjacency"),
        ("books.csv --names books-backslash-quotes.csv --encoding latin-1", "give --backslash"),
    ],
)
def test_a_stop_names_the_way_on(inspect, arguments, remedy):
    assert remedy in inspect(*arguments.split())


def test_judgments_are_read_as_trec_writes_them(file):
    data = read_interactions(file("q1 0 d1 2\nq1 0 d2 0\nq2\t0\td1\t1\n".replace("\t", "   ")))
    assert data.to_frame().to_numpy().tolist() == [
        ["q1", "d1", 2],
        ["q1", "d2", 0],
        ["q2", "d1", 1],
    ]


def test_prose_above_the_table():
    with pytest.warns(ItemfairWarning, match="above line 4 was skipped"):
        data = read_interactions(CASES / "prose-above.txt")
    assert (data.matrix.shape, data.matrix.nnz, data.matrix.sum()) == ((12, 8), 48, 157)


def test_rows_with_no_user_are_counted_and_keep_the_lines_true(file):
    log = "user,item,rating\n ,a,\n1,a,2\n,b,3\n"
    assert read_interactions(file(log), skip_anonymous=True).notes["anonymous"] == 2
    with pytest.raises(ItemfairError, match="Line 5 has no value"):
        read_interactions(file(log + "1,b,\n"), skip_anonymous=True)
    with pytest.raises(ItemfairError, match="No row has a user"):
        read_interactions(file("user,item\n,a\n"), skip_anonymous=True)


@pytest.mark.parametrize(
    "content", ["1 a b \n2\n3 a\n", "user\titems\n1\ta,b\n3\ta", "1;a;b\n3;a;"]
)
def test_adjacency_lists(file, content):
    rows = read_interactions(file(content), adjacency=True).to_frame().to_numpy().tolist()
    assert rows == [["1", "a", 1], ["1", "b", 1], ["3", "a", 1]]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ('{"user": 1, "item": 2}\n\n{"user": 1, "it', "Line 3 is not one whole JSON object"),
        ('[\n {"user": 1, "item": 2}\n]', "Line 1 is not one whole JSON object"),
        ('{"user": 1, "item": 2}\n{"user": 1}', "Line 2 has no item id"),
        ('user,item,rating\na,x,"1,5"\na,y,2.500\na,z,3.000\n', "Line 3 .* Give --decimal"),
    ],
)
def test_faults(file, content, fault):
    with pytest.raises(ItemfairError, match=fault):
        read_interactions(file(content))


def test_backslashes_before_quotation_marks():
    names = CASES / "books-backslash-quotes.csv"
    data = read_interactions(CASES / "books.csv", names=names, encoding="latin-1", backslash=True)
    assert (data.matrix.sum(), len(data.names)) == (174, 8)
    assert data.labels()[1::5] == ['The "Blue" Kettle', 'Say "When"']


def test_the_first_rows_are_shown_with_their_names(inspect):
    assert inspect("films.csv", "--names", "films-id-year-title.csv").splitlines()[-5:-3] == [
        "First rows    user '1', item '1', value 5, name 'Film 1'",
        "              user '1', item '3', value 1, name 'Film 3'",
    ]


def listing(header, row):
    return header + "".join(row.format(i=i, other=9 - i) + f",Film {i}\n" for i in range(1, 9))


@pytest.mark.parametrize(
    ("header", "row"),
    [("", "{i},199{i}"), ("id,movie_id,title\n", "50{i},{i}"), ("id,album_id,name\n", "{i},50{i}")],
)
def test_names_go_by_the_column_that_fits_the_items(file, header, row):
    assert read_interactions(CASES / "films.csv", names=file(listing(header, row))).names == FILMS


@pytest.mark.parametrize("header", ["", "id,movie_id,title\n", "nr,code,title\n"])
def test_two_columns_of_ids_need_a_choice(file, header):
    names = file(listing(header, "{other},{i}"))
    with pytest.raises(ItemfairError, match=r"could each hold the item ids.*--names-id"):
        read_interactions(CASES / "films.csv", names=names)
    assert read_interactions(CASES / "films.csv", names=names, names_id=2).names == FILMS


def test_ids_that_mostly_match_nothing(file):
    names = file("id,title\n" + "".join(f"{7 * i},Other {i}\n" for i in range(1, 9)))
    with pytest.raises(ItemfairError, match="Only 1 of the 8 items"):
        read_interactions(CASES / "films.csv", names=names)
    assert read_interactions(CASES / "films.csv", names=names, names_id=1).names == {"7": "Other 1"}


def test_a_ragged_row_of_names_is_skipped(file):
    names = file(listing("id,title\n", "{i}") + "9,Up, up\n")
    with pytest.warns(ItemfairWarning, match="Rows skipped: 1. Line 10 "):
        assert read_interactions(CASES / "films.csv", names=names).names == FILMS


def test_ids_of_any_type_in_parquet(tmp_path):
    for ids, kind, texts in [
        (["é".encode(), b"a'\\"], pa.binary(), ["a'\\", "é"]),
        ([b"\xff\0", b"ab"], pa.binary(2), ["6162", "ff00"]),
        ([bytes(16)], pa.uuid(), [str(uuid.UUID(int=0))]),
        ([7.0, 12345678901.0], pa.float64(), ["12345678901", "7"]),
    ]:
        column = pa.array(ids, kind)
        parquet.write_table(pa.table({"user": column, "item": column}), tmp_path / "log")
        assert read_interactions(tmp_path / "log").items.tolist() == texts


def test_reading_needs_no_temporary_folder(inspect, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    assert "sum 157" in inspect("films.csv")


def test_a_file_name_that_is_not_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9")
    try:
        shutil.copy(CASES / "films.csv", path)
    except OSError:
        pytest.skip("This file system takes only UTF-8 names.")
    assert read_interactions(path).matrix.sum() == 157
    write_text(tmp_path / "page", path.name)
    assert (tmp_path / "page").read_text() == r"caf\udce9"
    parquet.write_table(pa.table({"user": [1], "item": [2]}), tmp_path / "log")
    assert read_interactions((tmp_path / "log").replace(path)).matrix.sum() == 1


def test_an_audit_takes_every_reading_option():
    schema = yaml.safe_load((ROOT / "workflow/audit/config.schema.yaml").read_text())
    keys = schema["properties"]["datasets"]["additionalProperties"]["properties"]
    assert set(signature(read_interactions).parameters) <= set(keys)
