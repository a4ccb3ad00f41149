"""The numbers in a column, with a decimal point or a decimal comma."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.arrays import Array
from itemfair.errors import ItemfairError
from itemfair.reading.table import Cells, unpadded

_WORDS = {"−": "-", "^true$": "1", "^false$": "0", "^-inf(inity)?$": "-1e999"}


def read_numbers(cells: Cells, decimal: str | None = None) -> tuple[Array, str]:
    """Return the numbers, with NaN for a cell that holds none; and their decimal mark.

    One mark holds for the whole column. A cell such as 4.5, which has one reading, settles how
    to read 1.234, which has two.
    """
    if not cells.of_file:
        return _of_frame(cells), "."
    decimal = "." if cells.at in cells.table.typed else decimal
    # A program that writes commas between fields does not write points between thousands.
    commas = cells.table.notes.get("delimiter") == ","
    if decimal == "." or (commas and not decimal):
        with suppress(pa.ArrowInvalid):
            return cells.texts.cast(pa.float64()).to_numpy() + 0, "."  # not -0
    codes, texts = cells.distinct
    texts = pc.utf8_lower(unpadded(texts))
    for word, digits in _WORDS.items():
        texts = pc.replace_substring_regex(texts, word, digits)
    point, comma = _numbers(texts, ".", ","), _numbers(texts, ",", ".")

    unread = np.isnan(point).sum(), np.isnan(comma).sum()
    mark = decimal or ("," if unread[1] < unread[0] else ".")
    values, others = (point, comma) if mark == "." else (comma, point)
    if found := cells.first((np.isnan(values) & ~np.isnan(others))[codes]):
        raise ItemfairError(
            f"{found[0]} has the value {found[1]!r}, but the column's decimal mark is {mark!r}. "
            "Write all values in one way, and give the mark with --decimal."
        )
    unsettled = not decimal and (unread[0] == unread[1] or (commas and mark == ","))
    found = cells.first(((point < comma) | (point > comma))[codes]) if unsettled else None
    if found and (not commas or mark == "," or "," in found[1]):
        raise ItemfairError(
            f"{found[0]} has the value {found[1]!r}, whose mark may set off decimals or thousands. "
            "Give --decimal . or --decimal , to say which."
        )
    return values[codes], mark


def check_finite(cells: Cells, numbers: Array, role: str, remedy: str) -> None:
    if found := cells.first(~np.isfinite(numbers)):
        place, cell = found
        fault = f"the {role} {cell!r}, which is not a finite number" if cell else f"no {role}"
        raise ItemfairError(f"{place} has {fault}. Correct it, {remedy}.")


def _of_frame(cells: Cells) -> Array:
    values = cells.values
    if values.dtype.kind in "Mmc":
        raise ItemfairError(
            f"Column {cells.table.labels[cells.at]!r} holds {values.dtype}, not real numbers. "
            "Choose another."
        )
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iuf":
        return values.to_numpy()
    return pd.to_numeric(values, errors="coerce").to_numpy(np.float64, na_value=np.nan)


def _numbers(texts: pa.Array, mark: str, other: str) -> Array:
    """Return the number in each text, or NaN if it holds none with this decimal mark."""
    gap = f"[{other} \u00a0\u202f'’]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({gap}\d{{3}})+)"
    fits = pc.match_substring_regex(
        texts, rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?$"
    )
    digits = pc.replace_substring(pc.replace_substring_regex(texts, rf"^\+|{gap}", ""), mark, ".")
    return pc.if_else(fits, digits, "nan").cast(pa.float64()).to_numpy() + 0
