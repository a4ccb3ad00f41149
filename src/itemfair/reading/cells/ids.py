"""The ids in a column, however programs spell them and their gaps."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair import capacity
from itemfair.arrays import Array
from itemfair.data.ids import WHOLE_FLOAT, sorted_codes
from itemfair.errors import ItemfairError
from itemfair.reading.table import Cells
from itemfair.reading.vocabulary import GAPS_AMONG_CODES

_EXPONENT = r"^\d([.,]\d+)?[eE]\+\d\d$"
_ENOUGH_CODES = 10
_EXACT_DIGITS = 15  # those that a float is sure to keep


class Ids(NamedTuple):
    """Each row's position among the sorted ids, or −1 for a gap; and those ids."""

    codes: Array
    ids: pd.Index

    def keep(self, rows: Array) -> "Ids":
        """Keep some rows, and only their ids."""
        codes = self.codes[rows]
        used = np.bincount(codes + 1, minlength=len(self.ids) + 1)[1:] > 0
        return Ids(np.append(used.cumsum(dtype=np.int32) - 1, np.int32(-1))[codes], self.ids[used])

    def without(self, unwanted: Array) -> "Ids":
        """Make gaps of the ids that a mask selects."""
        if not unwanted.any():
            return self
        codes = np.where(unwanted[self.codes], -1, self.codes)
        return Ids(codes, self.ids).keep(np.ones(len(codes), dtype=bool))


def read_ids(cells: Cells, gap_words: bool = True) -> Ids:
    """A file's ids are text, trimmed and with 101 for 101.0. A frame's stay as they are."""
    if cells.of_file:
        codes, texts = cells.distinct
        size = 200 * len(texts) + 2 * texts.nbytes
        capacity.require_memory(size, "Holding the ids", "Check their column, or keep fewer rows.")
        texts = _whole_numbers(cells.trim(texts))
        places = pc.rank(texts, tiebreaker="dense").to_numpy().astype(np.int32) - 1
        firsts = np.empty(places.max() + 1, np.int64)
        firsts[places] = np.arange(len(places))
        found = Ids(places[codes], pd.Index(texts.take(firsts).to_pandas(), dtype=str))
    else:
        try:
            found = Ids(*sorted_codes(cells.values))
        except (TypeError, pa.ArrowNotImplementedError):
            raise ItemfairError(
                f"Column {cells.table.labels[cells.at]!r} holds whole lists where single ids "
                "belong. Give each a row of its own, as DataFrame.explode does."
            ) from None
    return found.without(_are_gaps(found.ids) if gap_words else np.asarray(found.ids == ""))


def check_ids(cells: Cells, found: Ids, role: str, remedy: str | None = "remove the row.") -> None:
    """Stop at an id that has lost digits; and at a gap, unless there is no `remedy` for one."""
    codes, ids = found
    if remedy and (gap := cells.first(codes < 0)):
        word = f", only {gap[1]!r}" if gap[1].strip() else ""
        raise ItemfairError(f"{gap[0]} has no {role} id{word}. Fill it in, or {remedy}")
    rounded = np.zeros(len(ids), dtype=bool)
    if cells.of_file:
        rounded = _with_exponent(pa.array(ids, pa.large_string()))
    elif ids.dtype.kind == "f":  # as pandas makes a column of whole numbers with a gap
        rounded = np.spacing(np.abs(ids.to_numpy())) > 1
    if rounded.any() and (first := cells.first(np.append(rounded, False)[codes])):
        raise ItemfairError(
            f"{first[0]} has the {role} id {first[1]!r}, which has lost digits, so that several "
            "ids may have become one. Keep the ids as text."
        )


def count_padded(cells: Cells) -> int:
    if not cells.of_file:
        return 0
    return int(pc.not_equal(cells.trim(texts := cells.distinct[1]), texts).true_count)


def _are_gaps(ids: pd.Index) -> Array:
    """Mark the ids that stand for none: the empty one, and NA or NULL among codes."""
    if ids.dtype.kind != "O" or not (words := ids.isin(GAPS_AMONG_CODES)).any():
        return np.zeros(len(ids), dtype=bool)
    others = ids[~words].astype(str)
    if len(others) >= _ENOUGH_CODES and others.str.contains(r"[\d@]").all():
        return np.asarray(words)
    return np.asarray(ids == "")


def _whole_numbers(texts: pa.Array) -> pa.Array:
    """Spell 101.0 and 1.01e+02 as 101. An id that has lost digits keeps its exponent."""
    if (marked := _with_exponent(texts)).any():
        pairs = zip(texts.to_pylist(), marked, strict=True)
        texts = pa.array([_in_full(text) if has else text for text, has in pairs], texts.type)
    floats = pc.any(pc.ends_with(texts, ".0")).as_py()
    return pc.replace_substring_regex(texts, WHOLE_FLOAT.pattern, r"\1") if floats else texts


def _with_exponent(texts: pa.Array) -> Array:
    signed = np.asarray(pc.match_substring(texts, "+"), dtype=bool)
    return np.asarray(pc.match_substring_regex(texts, _EXPONENT)) if signed.any() else signed


def _in_full(text: str) -> str:
    digits, _, power = text.lower().replace(",", ".").partition("e+")
    number, decimals = float(f"{digits}e{power}"), len(digits[2:])
    # R writes 100000 as 1e+05, and NumPy writes every digit. A spreadsheet drops some.
    exact = int(power) < _EXACT_DIGITS and not 0 < decimals < int(power)
    return str(int(number)) if exact and number.is_integer() else text
