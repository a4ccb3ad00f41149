"""Tidy tables on disk. In a table for users, no text can become a spreadsheet's formula."""

import gzip
import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

import pandas as pd

from itemfair.storage import PathLike, replacing

BOM = "\ufeff"  # by which spreadsheets know UTF-8, and our readers a file that may have escapes
_FORMULA = r"^[=@＝＋－＠]|^[+-](?![0-9]+(\.[0-9]+)?\Z)"
_FRAGILE = re.compile(rf"{_FORMULA}|^\s|\s\Z|\r")  # readers trim padding and translate line ends
_IDS = "user", "item", "group"


def write_table(path: PathLike, table: pd.DataFrame, *, spreadsheet: bool = False) -> None:
    """Write CSV with seven significant digits. `spreadsheet` is for a table with users' text."""
    with replacing(path) as scratch:
        scratch.write_bytes(table_bytes(table) if spreadsheet else _csv(table, ",", "%.7g"))


def read_table(path: PathLike) -> pd.DataFrame:
    """Read a table. Only an empty cell is missing: "NA" is a name."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def table_bytes(table: pd.DataFrame, name: str = "", *, exact: bool = False) -> bytes:
    """Return a table for users: CSV, unless `name` ends in .tsv or .parquet; and .gz packs it.

    Text that a spreadsheet would run, or a reader would trim, gets an apostrophe before it.
    `unescaped` takes that off.

    Args:
        exact: for a file that programs read. Numbers keep all their digits, rather than seven, and
            the byte-order mark is left out unless some text was escaped.
    """
    if (name := name.lower()).endswith(".gz"):
        return gzip.compress(table_bytes(table, name[:-3], exact=exact), 6, mtime=0)
    if name.endswith(".parquet"):
        return table.to_parquet(index=False)
    escapes = {text: f"'{text}" for text in _texts(table) if _needs_escape(text)}

    def escaped(cell: Any) -> Any:
        return escapes.get(cell, cell) if isinstance(cell, str) else cell

    table = table.astype({column: object for column in _IDS if column in table})  # never rounded
    if escapes:
        table = table.rename(columns=escaped)
        for at in _text_columns(table):
            cells = table.iloc[:, at].astype(object)
            table.isetitem(at, pd.Series(list(map(escaped, cells)), table.index, object))
    text = _csv(table, "\t" if name.endswith(".tsv") else ",", None if exact else "%.7g")
    return BOM.encode() + text if escapes or not exact else text


def unescaped(cells: Sequence[str]) -> list[str]:
    """Undo `table_bytes` for the header or one column of a file that begins with `BOM`.

    A bare formula among the cells shows that another program wrote them, so they stay as they are.
    """
    marked = list(map(_needs_escape, cells))
    if not all(cell.startswith("'") for cell in compress(cells, marked)):
        return list(cells)
    return [cell[1:] if mark else cell for cell, mark in zip(cells, marked, strict=True)]


def _needs_escape(text: str) -> bool:
    """Apostrophes are looked past, so that text which merely looks escaped gets one more."""
    return _FRAGILE.search(text.lstrip("'")) is not None


def _csv(table: pd.DataFrame, delimiter: str, digits: str | None) -> bytes:
    # Python quotes a cell that holds a carriage return only if lines end in one.
    end = "\r\n" if any("\r" in text for text in _texts(table)) else "\n"
    text = table.to_csv(sep=delimiter, index=False, float_format=digits, lineterminator=end)
    return text.encode(errors="backslashreplace")


def _texts(table: pd.DataFrame) -> set[str]:
    columns = [table.columns, *(table.iloc[:, at] for at in _text_columns(table))]
    return {cell for column in columns for cell in column.tolist() if isinstance(cell, str)}


def _text_columns(table: pd.DataFrame) -> list[int]:
    return [at for at, dtype in enumerate(table.dtypes) if dtype.kind in "OU"]
