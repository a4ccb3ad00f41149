"""Which rows of a log count. A purchase does; an impression or a cancelled order does not."""

import warnings
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from itemfair.arrays import Array
from itemfair.data.ids import is_minus_one
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.reading.cells.ids import Ids
from itemfair.reading.columns.choice import quoted
from itemfair.reading.table import Cells, unpadded
from itemfair.reading.vocabulary import CANCELLED, GAPS, GUESTS, NOT_SET, is_named, named

Words: TypeAlias = str | int | Sequence[str | int] | None

_ENOUGH_IDS = 3  # beside fewer, a guest may well be the one user to serve
_ENOUGH_ROWS = 10


def words_of(given: Words) -> list[str]:
    """Read "purchase,cart", or a list of such words."""
    if given is None:
        return []
    words = str(given).split(",") if isinstance(given, str | int) else map(str, given)
    return [word.strip().lower() for word in words]


def chosen_rows(event: Cells | None, statuses: list[Cells], kinds: list[str]) -> Array | None:
    """Mark the rows of some kinds of event, or None for all. If none is named, all must be alike.

    A column of statuses is one of events if it holds a word such as "cancelled".
    """
    chosen = None
    for cells in filter(None, [event, *statuses]):
        words = _words(cells)
        cancelled = np.array([bool(CANCELLED.fullmatch(word)) for word in words])
        if cells is event or (cancelled.any() and (chosen is None or not kinds)):
            _check_kinds(cells, sorted(set(words)), kinds, bool(cancelled.any()))
            counting = np.isin(words, kinds or words)
        elif cancelled.any():
            counting = ~cancelled | np.isin(words, kinds)
        else:
            continue
        chosen = counting[cells.distinct[0]] & (True if chosen is None else chosen)
    return chosen


def placeholders(cells: Cells, found: Ids, role: str, given: Words) -> Array:
    """Mark the ids that stand for no user, or no item. The user may have named them, or "none"."""
    if (words := words_of(given)) == ["none"]:
        return np.zeros(len(found.ids), dtype=bool)
    ids = found.ids if found.ids.dtype.kind in "iuf" else found.ids.astype(str).str.lower()
    marked = _spelt_as(ids, [*NOT_SET, *(words if role == "user" else ())])
    if words or len(ids) <= _ENOUGH_IDS:
        return marked
    marked |= _spelt_as(ids, GUESTS if role == "user" else ["undefined"]) | is_minus_one(found.ids)
    if role == "user" and (suspects := _spelt_as(ids, ["0", *map(str.lower, GAPS)])).any():
        # In research files user 0 is ordinary, and may be the keenest. In a shop's it is guests.
        labels, rows = cells.table.labels, np.bincount(found.codes + 1, minlength=len(ids) + 1)[1:]
        of_shop = is_named(labels[cells.at], "customer") or named(labels, "order")
        most = (2 if of_shop else 5) * rows[~suspects & ~marked].max(initial=0)
        marked |= suspects & (rows > max(most, _ENOUGH_ROWS))
    return marked


def _spelt_as(ids: pd.Index, words: Sequence[str]) -> Array:
    numbers = [int(word) for word in words if word.removeprefix("-").isdecimal()]
    return np.array(ids.isin(numbers if ids.dtype.kind in "iuf" else words))


def _words(cells: Cells) -> list[str]:
    words = pc.utf8_lower(unpadded(cells.distinct[1])).to_pylist()
    if not is_named(cells.table.labels[cells.at], "cancellation"):
        return list(words)
    unset = {"0", "0.0", "false", "no", "n", "nat", *map(str.lower, GAPS)}
    return ["not cancelled" if word in unset else "cancelled" for word in words]


def _check_kinds(cells: Cells, found: list[str], kinds: list[str], cancelled: bool) -> None:
    table, keep = cells.table, cells.table.option("keep_events")
    holds = f"Column {table.labels[cells.at]!r} holds the events {quoted(found)}"
    if not kinds and len(found) > 1:
        example = "a cancelled order" if cancelled else "an impression"
        raise ItemfairError(
            f"{holds}, which may not all be choices: {example} is none. Name those that count "
            f"with {keep}, with commas between them, or set {table.option('event')} to 'none' to "
            f"count every row.{table.whose_options}"
        )
    if absent := [kind for kind in kinds if kind not in found]:
        problem = f"{holds}, but not {quoted(absent)}. Check {keep}."
        if absent == kinds:
            raise ItemfairError(problem)
        warnings.warn(problem, ItemfairWarning, stacklevel=3)
