"""The one table of recommendation lists, from a frame or a file."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.reading.cells import Cells, in_order
from itemfair.reading.list_columns import Choices, Form, choose
from itemfair.reading.source import FileTable
from itemfair.reading.user_rows import UserRows, find_user_rows, unpacked
from itemfair.reading.values import MarkError, read_values
from itemfair.storage import PathLike

_SAMPLE_ROWS = 200
_MINUS_INFINITY = r"(?i)^\s*[-−]inf(inity)?\s*$"


@dataclass(frozen=True)
class ListTable:
    """The user, the item, and the rank or the score or both.

    Attributes:
        place: names a row, given its position.
    """

    columns: dict[str, pd.Series]
    place: Callable[[int], str]
    form: Form


def from_frame(frame: pd.DataFrame, choices: Choices) -> ListTable:
    if not len(frame):
        raise ItemfairError("The table of lists is empty.")
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    header, sample = _first_rows(frame)
    if found := find_user_rows(header, sample, choices):
        return from_user_rows(frame, found, choices)
    return _chosen(frame, choices, "The row at position {}".format)


def from_user_rows(frame: pd.DataFrame, found: UserRows, choices: Choices) -> ListTable:
    table, choices = unpacked(frame, found, choices)
    if not len(table):
        raise ItemfairError("Every user's list is empty.")
    return _chosen(table, choices, lambda row: f"The list of user '{table.iloc[row, 0]}'")


def from_file(path: PathLike, table: FileTable, choices: Choices) -> ListTable:
    if table.arrow:  # its numbers and nested lists need no parsing
        frame = table.arrow().to_pandas(ignore_metadata=True, types_mapper=_kept_in_arrow)
        return from_frame(frame, choices)
    if found := find_user_rows(table.header, table.sample, choices):
        cells = table.read(range(len(table.sample)))
        frame = pd.DataFrame({at: table.ids(each.texts).to_pandas() for at, each in cells.items()})
        result = from_user_rows(
            frame.set_axis(table.header or frame.columns, axis=1), found, choices
        )
    else:
        chosen, form = choose(table.header, table.sample, choices)
        cells = table.read(list(chosen.values()))
        lines = cells[chosen["user"]].lines
        columns = {
            role: _ids(cells.pop(at), table)
            if role in ("user", "item")
            else _numbers(cells.pop(at), table, choices.decimal)
            for role, at in chosen.items()
        }
        result = ListTable(
            columns, lambda row: f"Line {row + 1 if lines is None else lines[row]}", form
        )
    for doubt in table.doubts:
        warnings.warn(f"{path}: {doubt}", ItemfairWarning, stacklevel=3)
    return result


def _first_rows(frame: pd.DataFrame) -> tuple[list[str] | None, list[list[str]]]:
    named = list(frame.columns) != list(range(frame.shape[1]))
    sample = [
        ["[" if pd.api.types.is_list_like(cell) else str(cell) for cell in cells.dropna()]
        for _, cells in frame.head(_SAMPLE_ROWS).items()
    ]
    return [str(label) for label in frame.columns] if named else None, sample


def _chosen(frame: pd.DataFrame, choices: Choices, place: Callable[[int], str]) -> ListTable:
    header, sample = _first_rows(frame)
    chosen, form = choose(header, sample, choices)
    if any("[" in sample[at] for at in chosen.values()):
        raise ItemfairError(
            "Some cells hold whole lists, and others single values. Give each item a row of its "
            "own, as DataFrame.explode does."
        )
    return ListTable({role: frame.iloc[:, at] for role, at in chosen.items()}, place, form)


def _kept_in_arrow(kind: pa.DataType) -> pd.ArrowDtype | None:
    return pd.ArrowDtype(kind) if pa.types.is_list(kind) else None


def _ids(cells: Cells, table: FileTable) -> pd.Series:
    codes, texts = cells.distinct()
    places, ids = in_order(table.ids(texts))
    return pd.Series(pd.Categorical.from_codes(places[codes], ids))


def _numbers(cells: Cells, table: FileTable, decimal: str | None) -> pd.Series:
    """Read numbers as programs write them, or else as people do; or return the text.

    A given decimal mark holds if it fits, since it may have been meant for other files.
    """
    if not decimal:
        with suppress(pa.ArrowInvalid):
            return pd.Series(cells.texts.cast(pa.float64()).to_numpy(), copy=False)
    texts = pc.replace_substring_regex(cells.texts, _MINUS_INFINITY, "-1e39")  # padding still
    try:
        finite = Cells(texts, cells.unit, cells.lines)
        return pd.Series(read_values(finite, decimal, table.notes.get("delimiter"))[0])
    except ItemfairError as error:
        if decimal:
            return _numbers(cells, table, None)
        if isinstance(error, MarkError):
            raise
        return cells.texts.to_pandas()
