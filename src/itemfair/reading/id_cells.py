"""Ids that were numbers, as programs spell them and their gaps."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.arrays import Array
from itemfair.data.ids import WHOLE_FLOAT

GAPS = ["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", r"\N"]
EXPONENT = r"^\d([.,]\d+)?[eE]\+\d\d$"
_ENOUGH_NUMBERS = 10
_EXACT_DIGITS = 15  # those that a float is sure to keep


def as_whole_numbers(texts: pa.Array) -> pa.Array:
    """Spell 101.0 and 1.01e+02 as 101. An id that has lost digits keeps its exponent."""
    if pc.any(pc.match_substring_regex(texts, EXPONENT)).as_py():
        marked = zip(
            texts.to_pylist(), np.asarray(pc.match_substring_regex(texts, EXPONENT)), strict=True
        )
        texts = pa.array([_in_full(text) if has else text for text, has in marked], texts.type)
    return pc.replace_substring_regex(texts, WHOLE_FLOAT.pattern, r"\1")


def are_gaps(ids: pa.Array) -> Array:
    """Mark the distinct ids that stand for none: the empty one, and NA or NULL among numbers."""
    empty, words = np.asarray(pc.equal(ids, "")), np.asarray(pc.is_in(ids, pa.array(GAPS)))
    if words.any():
        others = np.asarray(pc.match_substring_regex(ids, r"^-?(0|[1-9]\d*)(\.0)?$"))[
            ~(empty | words)
        ]
        if len(others) >= _ENOUGH_NUMBERS and others.all():
            return empty | words
    return empty


def _in_full(text: str) -> str:
    digits, _, power = text.lower().replace(",", ".").partition("e+")
    number, decimals = float(f"{digits}e{power}"), len(digits[2:])
    # R writes 100000 as 1e+05, and NumPy writes every digit. A spreadsheet drops some.
    exact = int(power) < _EXACT_DIGITS and not 0 < decimals < int(power)
    return str(int(number)) if exact and number.is_integer() else text
