"""Files in their ordinary forms are read right."""

import bz2
import gzip
import json
import lzma
import random
from functools import partial

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from itemfair.data.description import as_text, describe
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.reading.interactions import from_frame, read_interactions
from itemfair.reading.opening.layout import Expected
from itemfair.reading.opening.source import Dialect, open_table

pytestmark = pytest.mark.filterwarnings("error::itemfair.errors.ItemfairWarning")

PLAIN = "user,item,rating\n1,10,4.5\n1,20,3\n2,10,1\n"
BODY = PLAIN.partition("\n")[2]
CELLS = {("1", "10"): 4.5, ("1", "20"): 3.0, ("2", "10"): 1.0}
ONES = dict.fromkeys(CELLS, 1.0)


@pytest.fixture
def read(tmp_path):
    def read(content, filename="log.csv", **options):
        path = tmp_path / filename
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_interactions(path, **options)

    return read


def cells(data):
    return {(row.user, row.item): row.value for row in data.to_frame().itertuples()}


FORMS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "spaces": PLAIN.replace(",", " "),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "decimal commas, no header": BODY.replace(",", ";").replace(".", ","),
    "no header": BODY,
    "MovieLens": BODY.replace(",", "::").replace("\n", "::978300760\n"),
    "HetRec": "userID\tartistID\tweight\r\n" + BODY.replace(",", "\t").replace("\n", "\r\n"),
    "RecBole": ("user_id:token,item_id:token,rating:float\n" + BODY).replace(",", "\t"),
    "BOM, no header": "\ufeff" + BODY,
    "CR": PLAIN.replace("\n", "\r"),
    "mixed line ends": PLAIN.replace("\n", "\r\n", 2).rstrip(),
    "blank rows": "\n" + PLAIN.replace("\n", '\n\n  \n,,\n"",""\n'),
    "titles": "Ratings, as of May 2024\nsep=,\n\n" + PLAIN,
    "padded title": "Ratings,,\n" + PLAIN,
    "case and spaces": " USER ID , Movie-Id , Rating\n" + BODY.replace(",", " , "),
    "quoted": '"' + PLAIN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "quoted tabs": '"user"\t"item"\t"rating"\n"1"\t"10"\t4.5\n"1"\t"20"\t3\n"2"\t"10"\t1\n',
    "trailing delimiter": PLAIN.replace("\n", ",\n"),
    "trailing delimiter, but for the header": "user,item,rating\n" + BODY.replace("\n", ",\n"),
    "an empty last field": "user,item,rating,note\n1,10,4.5,\n1,20,3,fine\n2,10,1,\n",
    "tabs for padding": "user,item,rating\n1,10,\t4.5\n1\t,20,3\n2,\t10,1\n",
    "aligned quotes": 'user,item,rating\n"1", "10", 4.5\n"1",   "20", 3\n"2",  "10",  "1"\n',
    "other order": ",ts,rating,item,user\n0,9,4.5,10,1\n1,9,3,20,1\n2,9,1,10,2\n",
    "JSON lines": '{"user": 1, "item": "10", "rating": 4.5, "tags": [{}]}\n\n'
    '{"rating": 3, "item": 20, "user": "1"}\n{"user": 2, "item": 10, "rating": true, "x": null}',
    "aligned": "user  item  rating \n   1    10     4.5\n   1    20       3\n   2    10      1 \n",
    "aligned, no header": "1    10  4.5\n1    20  3\n2    10  1\n",
    "an empty field between spaces": "user item note rating\n1 10  4.5\n1 20 x 3\n2 10  1\n",
    "ids as floats": "user,item,rating\n1.0,10.0,4.5\n1,20.0,3\n2.0,10,1\n",
    "ids with exponents": "1.0e+00 1e+01 4.5\n1.000e+00 2.0E+01 3\n2e+00 1.00e+01 1\n",
    "a shop's names": "site_user_id,StockCode,Quantity\n" + BODY,
    "a usual name comes first": "ref_user_id,user,item,product_code,rating\n"
    "9,1,10,a,4.5\n9,1,20,b,3\n9,2,10,a,1\n",
    "xz": lzma.compress(PLAIN.encode()),
    "bzip2": bz2.compress(PLAIN.encode()),
    "gzip": gzip.compress(PLAIN.encode(), mtime=0),
}


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms_give_the_same_cells(read, form):
    assert cells(read(FORMS[form])) == CELLS


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "latin-1"])
def test_encodings(read, encoding):
    assert read("user,item\nu,é\n".encode(encoding), encoding=encoding).items.tolist() == ["é"]


def test_ids_are_text(read):
    ids = ["007", "7", "7.10", "NA", "null", "nan", "1e5", "100000", "9" * 30, "#1", "a\\b", "É"]
    data = read("user,item\n" + "".join(f"{id_},{id_}\n" for id_ in ids))
    assert data.users.tolist() == data.items.tolist() == sorted(ids)


@pytest.mark.parametrize("gap", ["NA", "NULL", "NaN", r"\N"])
def test_guests_among_numbered_customers_are_not_one_user(read, gap):
    rows = [(str(i), "a") for i in range(12)] + [(gap, "a"), (gap, "b")]
    content = "user,item\n" + "".join(f"{user},{item}\n" for user, item in rows)
    for source in (
        partial(read, content),
        partial(from_frame, pd.DataFrame(rows, columns=["user", "item"])),
    ):
        with pytest.raises(ItemfairError, match=r"has no user id.*skip.anonymous"):
            source()
        data = source(skip_anonymous=True)
        assert (data.matrix.shape, data.notes["anonymous"]) == ((12, 1), 2)


def test_spaces_around_ids_are_counted(read):
    data = read("user,item\na,x\n a ,y\n")
    assert (data.users.tolist(), data.notes["trimmed"]) == (["a"], 1)


def test_bare_quotation_marks_between_tabs_swallow_no_lines(read):
    data = read('user\titem\na\t"open\nb\tclose"\n')
    assert data.items.tolist() == ['"open', 'close"']
    assert read('user\titem\na\t"Odd" Name\n').items.tolist() == ['"Odd" Name']


@pytest.mark.parametrize("padding", [" ", "   ", "\t"])
def test_padding_around_quoted_fields_changes_nothing(read, padding):
    fields = '"a"', '"x,  ""y"",  z"', '"3"'
    row = f"{padding},{padding}".join(fields)
    assert cells(read(f"user,item,rating\n{padding}{row}\n")) == {("a", 'x,  "y",  z'): 3}
    stamped = f'"1",{padding}"10",{padding}"978300760"\n'
    assert cells(read(stamped, delimiter=",")) == {("1", "10"): 1}


def test_line_breaks_in_a_quoted_field_of_a_large_file(read):
    review = "Nice. " * 50 + "\nRed, green, blue\nBye"
    data = read("user,item,review\n" + f'a,x,"{review}"\n' * 50_000)
    assert (cells(data), data.notes["rows"]) == ({("a", "x"): 1}, 50_000)


def test_a_repeated_pair_keeps_its_largest_value(read):
    data = read(PLAIN + "1,20,2\n2,10,1\n")
    assert (cells(data), data.notes["repeated"], data.notes["rows"]) == (CELLS, 2, 5)


def test_the_order_of_rows_changes_nothing(read):
    rng = random.Random(0)
    rows = ["{0},{1},{2},n{1}\n".format(*rng.choices(range(12), k=3)) for _ in range(200)]
    first = read("user,item,rating,title\n" + "".join(rows))
    rng.shuffle(rows)
    second = read("user,item,rating,title\n" + "".join(rows))
    assert (first.fingerprint(), first.names) == (second.fingerprint(), second.names)
    assert describe(first) == describe(second)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("1,10\n1,20\n2,10\n", {}),
        ("1,10,\n1,20,\n2,10,\n", {}),
        ("user,item,timestamp,tagId,note\n1,10,5,1,a\n1,20,6,2,b\n2,10,7,3,c\n", {}),
        (PLAIN, {"value": "None"}),
    ],
)
def test_implicit_feedback(read, content, options):
    data = read(content, **options)
    assert (cells(data), data.notes["implicit"]) == (ONES, True)


@pytest.mark.parametrize(
    "time", ["978300760", "1238536800000", "9.78e8", "20240131", "2024-01-31 10:00", "31.01.2024"]
)
def test_an_unnamed_time_is_not_the_value(read, time):
    assert cells(read("".join(f"{user},{item},{time}\n" for user, item in CELLS))) == ONES


@pytest.mark.parametrize(
    ("texts", "decimal", "values"),
    [
        (["1.234", "4.5"], None, [1.234, 4.5]),
        (["1.234", "4,5"], None, [1234, 4.5]),
        (["1,234.5", "1,234"], None, [1234.5, 1234]),
        (["0,125", "1 000"], None, [0.125, 1000]),
        (["1.234", "2"], ".", [1.234, 2]),
        (["1.234", "2"], ",", [1234, 2]),
        (["−1", "+2E2", ".5", "0", "TRUE"], None, [-1, 200, 0.5, 0, 1]),
    ],
)
def test_numbers(read, texts, decimal, values):
    rows = "".join(f"u;{i};{text}\n" for i, text in enumerate(texts))
    assert read("user;item;value\n" + rows, decimal=decimal).matrix.data.tolist() == values


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Wer,Was,Wie viel\n" + BODY, {"user": "wer", "item": "WAS", "value": "wie viel"}),
        ("Wer,Was,Wie viel\n" + BODY, {"user": 1, "item": "2", "value": 3}),
        ("4.5,10,1\n3,20,1\n1,10,2\n", {"user": 3, "value": 1}),
        ("7,8,9\n" + BODY, {"user": 1, "item": 2, "value": 3, "header": True}),
        (PLAIN.replace(",", "~"), {"delimiter": "~"}),
        (PLAIN.replace(",", "\t"), {"delimiter": "tab"}),
    ],
)
def test_options(read, content, options):
    assert cells(read(content, **options)) == CELLS


@pytest.mark.parametrize(
    ("content", "advice", "options", "rows"),
    [
        ("ann,tea\nbob,jam\n", "--no-header", {"header": False}, 2),
        ("0,1,2\n5,6,7\n", "--header", {"header": False}, 2),
        ("user,item,5\n5,6,7\n", "--header", {"header": True, "value": 3}, 1),
        ("1,a|b,5\n2,c|d,4\n", "--delimiter", {"delimiter": ","}, 2),
        (
            "".join(f"{i},7,{i + 5},4\n" for i in range(4)),
            "row number",
            {"user": 2, "item": 3, "value": 4},
            4,
        ),
        ("1,1273917627,5\n1,1273917699,7\n", "like a time.*--item", {"item": 2}, 2),
        (PLAIN + "3,10,2\n3,20,2\nTotal,50,12.5\n", "is a total.*--value", {"value": 3}, 6),
    ],
)
def test_a_doubt_stops_and_its_remedy_works(read, content, advice, options, rows):
    with pytest.raises(ItemfairError, match=advice):
        read(content)
    assert read(content, **options).notes["rows"] == rows


def test_a_title_above_a_table_with_no_header_is_reported(read):
    with pytest.warns(ItemfairWarning, match="above line 2"):
        assert cells(read("My ratings\n" + BODY)) == CELLS


def test_a_point_between_commas_is_a_decimal_point(read):
    assert read("user,item,value\na,b,1.234\n").matrix.sum() == 1.234


def test_aligned_columns_keep_the_spaces_inside_quotes(read):
    assert read('user   item\na      "x  y"\nbbbb   z\n').items.tolist() == ["x  y", "z"]


@pytest.mark.parametrize("partitions", [None, ["user"]])
def test_a_parquet_folder(tmp_path, partitions):
    table = pa.table({"user": [1, 1, 2], "item": [10, 20, 10], "rating": [4.5, 3, 1]})
    for part in table[:0], table[:1], table[1:]:
        parquet.write_to_dataset(part, tmp_path, partitions)
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / ".part-0.crc").write_text("x")
    assert cells(read_interactions(tmp_path)) == CELLS
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(ItemfairError, match="Delta table"):
        read_interactions(tmp_path)


@pytest.mark.parametrize("content", ["item,genres\n1,A|B\n2,B|C\n", "1,A|B\n2,B|C\n", "1|A\n2|B\n"])
def test_a_mark_inside_cells_separates_only_if_no_other_does(tmp_path, content):
    (tmp_path / "file").write_text(content)
    with open_table(tmp_path / "file", Dialect(), Expected(inside="|")) as table:
        assert table.sample[0] == ["1", "2"]


def test_no_header_keeps_the_first_row(read):
    assert read("user,item\na,b\n", header=False).users.tolist() == ["a", "user"]


@pytest.mark.parametrize("rows", ["a,1,Up\nb,1,Heat\n", "b,1,Heat\na,1,Up\n"])
def test_names_from_a_column(read, rows):
    with pytest.warns(ItemfairWarning, match="more than one name: 1"):
        data = read(f"user,movieId,Title\n{rows}b,2,\n")
    assert data.labels() == ["Heat", "2"]


@pytest.mark.parametrize(
    "names",
    [
        'movieId,title,genres\n10,"Up, up",A|B\n30,Other,C\n',
        "10::Up, up::A|B\n30::Other::C|D\n",
        'id\tname\turl\n10\tUp, up\tx\n30\t"Odd" Name\ty\n',
        "item_id:token\tyear:token\tmovie_title:token_seq\n10\t1999\tUp, up\n",
    ],
)
def test_names_from_a_file(read, tmp_path, names):
    (tmp_path / "names").write_text(names)
    assert read(PLAIN, names=tmp_path / "names").names == {"10": "Up, up"}


def test_parquet_and_odd_file_names(read, tmp_path):
    table = {
        "User ID": [9007199254740993, 1],
        "item": [" 007", "NA"],
        "rating": pa.array([4.1, 1.234], pa.float32()),
        "seen": pa.array([0, 1], pa.timestamp("us", "UTC")),
    }
    parquet.write_table(pa.table(table), tmp_path / "a1.parquet")
    content = (tmp_path / "a1.parquet").read_bytes()
    for name in ("a[1].parquet", "*.parquet", 'it\'s "a" file.csv', "item=1"):
        assert cells(read(content, name)) == {("9007199254740993", " 007"): 4.1, ("1", "NA"): 1.234}
        assert cells(read(PLAIN, name)) == CELLS


def test_description(read):
    description = describe(read("Title\nuser;item;rating;note\n1;10;4,5;x\n1;10;2;x\n2;20;1;x\n"))
    assert json.loads(json.dumps(description)) == description
    assert description["value_sum"] == 5.5
    assert as_text(description).splitlines() == [
        "Format        utf-8 text",
        "Delimiter     ';'",
        "Title lines   1 skipped",
        "Header        yes",
        "User column   'user'",
        "Item column   'item'",
        "Value column  'rating', with decimal commas",
        "Ignored       'note'",
        "Users         2, such as '1', '2'",
        "Items         2, such as '10', '20'",
        "Interactions  2 (50% of all pairs)",
        "Values        1 to 4.5, sum 5.5",
        "Repeated rows 1 (a user-item pair keeps its largest value)",
    ]


@pytest.mark.parametrize(
    ("content", "labels", "rows"),
    [
        ("1 Q0 07 1 0.5 a\n1 Q0 7 2 0.4 a\n", range(6), ["1 Q0 07 1 0.5 a", "1 Q0 7 2 0.4 a"]),
        ("sku,shop\n a ,NA\na,\n", ["sku", "shop"], ["a NA", "a "]),
        ('{"sku": 1.10, "shop": null}\n{"shop": "x"}', ["sku", "shop"], ["1.10 ", " x"]),
    ],
)
def test_any_file_as_a_table_of_text(tmp_path, content, labels, rows):
    (tmp_path / "file").write_text(content)
    with open_table(tmp_path / "file", Dialect(), Expected(["shop"])) as table:
        cells = table.read(range(len(table.sample)))
    columns = (column.objects() for column in cells.values())
    assert list(table.header or cells) == list(labels)
    assert [" ".join(row) for row in zip(*columns, strict=True)] == rows
