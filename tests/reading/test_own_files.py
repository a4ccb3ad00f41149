"""What itemfair writes for a spreadsheet, it reads back exactly."""

import pandas as pd
import pytest

from itemfair import read_interactions
from itemfair.tables import table_bytes

IDS = ["=1+1", "'=1+1", "@a", "-x", "-5", "\t=a", "\r=a", " =a ", "'tis", 'a,"b"', "é"]
IDS += [" b", "b ", "c\rd"]


@pytest.mark.parametrize("name", ["log.csv", "log.tsv", "log.csv.gz", "log.parquet"])
@pytest.mark.parametrize("exact", [False, True])
def test_ids_come_back_as_they_were(tmp_path, name, exact):
    table = pd.DataFrame({"user": IDS, "item": IDS[::-1]})
    (tmp_path / name).write_bytes(table_bytes(table, name, exact=exact))
    rows = read_interactions(tmp_path / name).to_frame()
    assert set(zip(rows.user, rows["item"], strict=True)) == set(zip(IDS, IDS[::-1], strict=True))


@pytest.mark.parametrize("content", ["user,item\na,'=x\nb,y\n", "\ufeffuser,item\na,'=x\nb,=y\n"])
def test_another_programs_apostrophes_stay(tmp_path, content):
    (tmp_path / "log").write_text(content, encoding="utf-8")
    assert "'=x" in read_interactions(tmp_path / "log").items
