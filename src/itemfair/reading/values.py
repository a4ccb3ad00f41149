"""The numbers in a column of text, with a decimal point or a decimal comma."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.arrays import Array
from itemfair.errors import ItemfairError
from itemfair.reading.cells import Cells, unpadded


class MarkError(ItemfairError):
    """A column holds numbers, but its decimal mark is in doubt."""


def read_values(cells: Cells, decimal: str | None, delimiter: str | None) -> tuple[Array, str]:
    """Return the numbers and their decimal mark.

    One mark holds for the whole column. A cell such as 4.5, which has one reading, settles how
    to read 1.234, which has two.
    """
    codes, texts = cells.distinct()
    texts = pc.utf8_lower(unpadded(texts))
    for word, digits in ("−", "-"), ("^true$", "1"), ("^false$", "0"):
        texts = pc.replace_substring_regex(texts, word, digits)
    point, comma = _numbers(texts, ".", ","), _numbers(texts, ",", ".")

    if found := cells.first(~(np.isfinite(point) | np.isfinite(comma))[codes]):
        place, cell = found
        fault = f"has the value {cell!r}, which is not a finite number" if cell else "has no value"
        raise ItemfairError(
            f"{place} {fault}. Correct it, choose another column with --value, or give "
            "--value none to count each row as 1."
        )

    points, commas = np.isfinite(point).sum(), np.isfinite(comma).sum()
    mark = decimal or ("," if commas > points else ".")
    values = (point if mark == "." else comma)[codes]
    if found := cells.first(~np.isfinite(values)):
        raise MarkError(
            f"{found[0]} has the value {found[1]!r}, but the column's decimal mark is {mark!r}. "
            "Write all values in one way, and give the mark with --decimal."
        )

    # A program that writes commas between fields does not write points between thousands.
    unsettled = points == commas or (delimiter == mark == ",")
    if unsettled and not decimal and (found := cells.first((np.abs(point - comma) > 0)[codes])):
        place, cell = found
        if delimiter != "," or mark == "," or "," in cell:
            raise MarkError(
                f"{place} has the value {cell!r}, whose mark may set off decimals or thousands. "
                "Give --decimal . or --decimal , to say which."
            )
    return values, mark


def _numbers(texts: pa.Array, mark: str, other: str) -> Array:
    """Return the number in each text, or NaN if it holds none with this decimal mark."""
    gap = f"[{other} \u00a0\u202f'’]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({gap}\d{{3}})+)"
    fits = pc.match_substring_regex(
        texts, rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?$"
    )
    digits = pc.replace_substring(pc.replace_substring_regex(texts, rf"^\+|{gap}", ""), mark, ".")
    return pc.if_else(fits, digits, "nan").cast(pa.float64()).to_numpy() + 0  # not -0
