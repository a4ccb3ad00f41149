import csv
import gzip
import io
import re

import pandas as pd
import pytest
from helpers import for_seeds

from itemfair.tables import BOM, read_table, table_bytes, unescaped, write_table


def cells_of(content, delimiter=","):
    return list(
        csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter)
    )


@pytest.mark.parametrize(
    ("text", "written"),
    [
        *((text, f"'{text}") for text in ("=1+1", "-x", "@a", " +a", "\r=1", "\tb", "＝1", "'=x")),
        *((text, text) for text in ("'a", "'", "-5", "+0.5", "a=b", "a b", "é")),
        *((text, f"'{text}") for text in ("a\r=1", " a", "a ")),
    ],
)
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_text_is_escaped_only_where_it_must_be(text, written, dtype):
    table = pd.DataFrame({text: pd.Series([text, None], dtype=dtype), "n": -1.5})
    assert cells_of(table_bytes(table)) == [[written, "n"], [written, "-1.5"], ["", "-1.5"]]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.TSV.gz", "\t")])
@for_seeds(30)
def test_any_text_and_any_score_come_back_and_nothing_is_a_formula(name, delimiter, rng):
    texts = ["".join(rng.choice([*"''=+-@\t\r\n \",a1"], rng.integers(1, 5))) for _ in range(20)]
    table = pd.DataFrame({"item": texts, "score": rng.normal(size=20)})
    content = table_bytes(table, name, exact=True)
    _, *rows = cells_of(gzip.decompress(content) if name.endswith(".gz") else content, delimiter)
    items, scores = zip(*rows, strict=True)
    assert not [cell for cell in items if re.match(r"[\t\r]|\s*([=@]|[+-](?!1+\Z))", cell)]
    assert (unescaped(items), list(map(float, scores))) == (texts, table.score.tolist())


def test_a_file_for_programs_is_marked_only_if_it_has_escapes():
    plain, odd = (table_bytes(pd.DataFrame({"item": [x]}), exact=True) for x in ("'é", "'=x"))
    assert (plain.decode(), odd.decode()) == ("item\n'é\n", f"{BOM}item\n''=x\n")


def test_another_programs_apostrophes_stay():
    assert unescaped(["'=x", "=y"]) == ["'=x", "=y"]


def test_ids_are_never_rounded():
    table = pd.DataFrame({"item": [123456789.0], "name": "=a", "share": 1 / 3})
    assert cells_of(table_bytes(table))[1] == ["123456789.0", "'=a", "0.3333333"]


def test_a_working_table_keeps_its_text(tmp_path):
    table = pd.DataFrame({"group": ["a\rb", "=1", "NA"], "share": 0.5})
    write_table(tmp_path / "a.csv", table)
    pd.testing.assert_frame_equal(read_table(tmp_path / "a.csv"), table)
