"""A file that cannot be read right is refused, with the cause and the remedy."""

import gzip

import pandas as pd
import pytest

from itemfair import capacity
from itemfair.errors import ItemfairError
from itemfair.reading.interactions import read_interactions
from itemfair.reading.opening import text

PLAIN = "user,item,rating\n1,10,4\n2,20,3\n"


@pytest.fixture
def refusal(tmp_path):
    def refusal(content, **options):
        path = tmp_path / "log"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.raises(ItemfairError) as error:
            read_interactions(path, **options)
        return str(error.value)

    return refusal


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        *((f"a,b,{value},x", f"has the value '{value}'") for value in ("NaN", "-inf", "1e999")),
        *((f"a,b,{value},x", f"has the value '{value}'") for value in ("good", "1_0", "1.2.3")),
        ('a,b,"4,5",x', "has the value '4,5', but"),
        ("a,b,,x", "has no value"),
        (",b,1,x", "has no user id"),
        ("a, ,1,x", "has no item id"),
        ("a,b,1", "does not have the table's 4 fields"),
        ("a,b,1,x,y", "does not have the table's 4 fields"),
        ('a,"b,1,x', "has a quotation mark"),
        ('a,"b\nc",1,x', "has a line break"),
        ("\ufeffuser,item,rating,note", "repeats the header"),
    ],
)
def test_a_fault_names_its_true_line(refusal, row, fault):
    above = 'Title\r\n\r\nuser,item,rating,note\r\n\n1,2,3.5,"two\n\nlines"\n  \n,,,\n1,3,2.5,x\n\n'
    assert f"log: Line 12 {fault}" in refusal(f"{above}{row}\n4,5,6,x\n")


@pytest.mark.parametrize("row", ["1::2::x", "1::2"])
def test_lines_are_true_far_into_a_packed_file(refusal, row):
    rows = f"{'1' * 90}::2::3\n\n" * 100_000
    content = f"{rows}{row}\n{rows}{row}\n".encode()
    assert "Line 200001 " in refusal(gzip.compress(content, 1))


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("", {}, "empty"),
        ("\ufeff \n\n", {}, "empty"),
        (",,\n,,\n", {}, "empty"),
        (gzip.compress(b"", mtime=0), {}, "empty"),
        ("user,item\n\n", {}, "empty but for its header"),
        ("1," * 1001, {}, "1,000 columns"),
        ("a\nb\n", {}, "--delimiter"),
        ("u1,i1,nan\nu2,i2,3\n", {}, "Line 1 has the value 'nan'"),
        ("1,2\n1,3,5\n2,3,4\n", {}, "Line 1 does not have"),
        ("user;item;value\na;b;1.234\n", {}, "--decimal"),
        ('user,item,value\na,b,"1,234"\n', {}, "--decimal"),
        ("user,item,hours\n1,2,3\n", {}, "Set --value to 'hours'"),
        ("1,2,978300760,5\n", {}, "Set --value to 4"),
        ("user,item,rating,score\n1,2,3,4\n", {}, "Choose one with --value"),
        ("user,artist,track\n1,2,3\n", {}, "Choose one with --item"),
        ("who,what\n1,2\n", {}, "--user"),
        (PLAIN, {"user": "who"}, "no columns have that name"),
        (PLAIN, {"item": 0}, "from 1 to 3"),
        (PLAIN, {"user": 1, "item": "user"}, "--user and --item name one column"),
        (PLAIN, {"decimal": ";"}, "--decimal"),
        (PLAIN, {"delimiter": ""}, "--delimiter"),
        (PLAIN, {"encoding": "klingon"}, "--encoding klingon"),
        ("user,item\n1,é\n".encode("latin-1"), {}, "--encoding"),
        (PLAIN.encode("utf-16-le"), {}, "--encoding"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-6], {}, "cut short"),
        (b"PK\3\4\0", {}, "Save it as CSV"),
        (b"PAR1\x15\0", {}, "could not be read"),
    ],
)
def test_refusals(refusal, content, options, words):
    assert words in refusal(content, **options)


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(ItemfairError, match="no such file"):
        read_interactions(tmp_path / "*.csv")
    with pytest.raises(ItemfairError, match="not a file"):
        read_interactions(tmp_path)


def test_names_of_other_items(refusal, tmp_path):
    (tmp_path / "names").write_text("id,name\n010,Up\n")
    assert "none of the items" in refusal(PLAIN, names=tmp_path / "names")


def test_parquet_faults_name_the_row(refusal, tmp_path):
    path = tmp_path / "a.parquet"
    pd.DataFrame({"uid": [1, 1], "iid": [2, 3], "rating": [3, None]}).to_parquet(path)
    assert "Row 2 has no value" in refusal(path.read_bytes())


def test_limits_hold_for_unpacked_text(refusal, monkeypatch):
    # The stream is cut short, so a refusal for its size has not waited for its end.
    packed = gzip.compress(b"1,2\n" * 10**6, 1)[:-20]
    for name, limit, words in [
        ("MAX_FILE_BYTES", 10, "GB, unpacked"),
        ("MAX_FILE_BYTES", 10**6, "GB, unpacked"),
        ("MAX_INTERACTIONS", 1000, "1,000 rows"),
        ("available_memory", lambda: 2 * 10**7, "of memory"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(capacity, name, limit)
            assert words in refusal(packed)


@pytest.mark.parametrize("row", ['"a,b,1', 'a,"b,1', 'a,b,"1'])
@pytest.mark.parametrize("rows_below", [0, 2, 100_000])
def test_an_open_quotation_mark_drops_no_rows(refusal, row, rows_below):
    below = f"{'1' * 90},2,3\n" * rows_below
    assert "Line 4 has a quotation mark" in refusal(f"{PLAIN}{row}\n{below}")


def test_the_limit_on_a_line_is_exact(refusal, tmp_path):
    path = tmp_path / "long"
    path.write_text(f"{PLAIN}3,{'é' * (text.MAX_LINE - 4)},1\n", encoding="utf-8")
    assert read_interactions(path).notes["rows"] == 3
    assert "Line 4 is over 2,000,000" in refusal(f"{PLAIN}3,{'x' * (text.MAX_LINE - 3)},1\n")


def test_an_endless_line(refusal):
    assert "Line 4 is over" in refusal(PLAIN + "x" * 3 * text.MAX_LINE)


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        ("1 10 4,5\n2 11 3,5\n", "--delimiter space"),
        ("user item rating\n1 10 4,5\n2 11 3\n3 11 2,5\n", "--delimiter space"),
        ("user,item,candidate\na,b,0\nc,d,1\n", "'candidate' holds numbers"),
        ("user,item,liked\na,b,yes\nc,d,No\n", "'liked' holds yes and no"),
        ('user\titem\n"a"\t"x"\n"b"\t"y', "Line 3 has a quotation mark"),
        ("user,item\na,b\nUser,Item\nc,d\n", "repeats the header"),
        ("Export,2024\nu1,i1\nu2,i2\n", "The first row"),
        ("u,i,2024\n1,2,3\n4,5,3\n", "The first row"),
        ("1,10,5\n" + PLAIN, "Line 2 is the header"),
        ("user,item,rating,note\na,x,4,\n\nb,y,3,5,\n", "Line 4 has more fields"),
        ("user,item,rating,note\nb,y,3,5,\na,x,4,fine\n", "Line 2 has more fields"),
        ("0,5,0,0,3,1\n4,0,0,2,0,0\n0,1,1,0,0,5\n", "look like a users × items table"),
        ("user,item\na,9.78031E+12\n", "Line 2 has the item id '9.78031E+12', which has lost"),
    ],
)
def test_what_could_be_misread_is_refused(refusal, content, phrase):
    assert phrase in refusal(content)
