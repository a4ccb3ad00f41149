"""Tidy tables on disk."""

import re
from typing import Any

import pandas as pd

from itemfair.storage import PathLike, write_text

_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?!\d+(\.\d+)?\Z)")


def write_table(path: PathLike, table: pd.DataFrame, *, spreadsheet: bool = False) -> None:
    """Write CSV with seven significant digits.

    `spreadsheet` is for users' text: it adds the byte-order mark by which spreadsheets know UTF-8,
    and an apostrophe before a cell that they would run as a formula.
    """
    if spreadsheet:
        table = table.map(_as_text)
    text = table.to_csv(index=False, float_format="%.7g", lineterminator="\n")
    write_text(path, "\ufeff" + text if spreadsheet else text)


def read_table(path: PathLike) -> pd.DataFrame:
    """Read a table. Only an empty cell is missing: "NA" is a name."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
