"""`Interactions` from a file, a frame or a matrix."""

import warnings
from dataclasses import replace
from typing import Any

import pandas as pd

from itemfair.arrays import as_sparse
from itemfair.data.frames import column_labels, listed_items, to_pandas
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.reading.columns.choice import Choice, is_none
from itemfair.reading.log_filters import Words
from itemfair.reading.log_rows import ROLES, LogOptions, read_log
from itemfair.reading.matrices import from_wide_frame
from itemfair.reading.names import names_of_file
from itemfair.reading.opening.frames import frame_table
from itemfair.reading.opening.layout import Expected
from itemfair.reading.opening.source import Dialect, is_path, open_table
from itemfair.reading.vocabulary import named
from itemfair.storage import PathLike


def read_interactions(
    path: PathLike,
    *,
    user: Choice = None,
    item: Choice = None,
    value: Choice = None,
    time: Choice = None,
    name: Choice = None,
    names: PathLike | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    names_id: Choice = None,
    backslash: bool = False,
    adjacency: bool = False,
    skip_anonymous: bool = False,
    event: Choice = None,
    keep_events: Words = None,
    skip_no_item: bool = False,
    guests: Words = None,
    fill_down: bool | None = None,
) -> Interactions:
    """Read a text, JSON-lines or Parquet file with one row for each interaction.

    What is left as None is worked out from the file. The result's `notes` say what was understood,
    and a file that could mean two things is refused, with the option that settles it.

    Args:
        path: the file, or a folder of Parquet files.
        user: the column of user ids, by name (in any case) or by position from 1.
        item: the column of item ids.
        value: the column of values, or "none" to count each row as 1.
        time: the column of time stamps, or "none" to keep none.
        name: the column of the items' display names.
        names: a second file, of item ids and display names.
        encoding: the encoding of both files, if it is not UTF-8.
        delimiter: what separates the fields.
        decimal: "." or ",".
        header: whether a row names the columns.
        names_id: the column of item ids in the file of names.
        backslash: whether both files put a backslash before a quotation mark inside a field.
        adjacency: whether each line is a user followed by their items.
        skip_anonymous: whether to skip and count the rows that have no user.
        event: the column that says what kind of event a row is, or "none" to count every row.
        keep_events: the kinds that count as choices, such as "purchase" or ["purchase", "cart"].
        skip_no_item: whether to skip and count the rows that have no item.
        guests: the user ids that stand for no user, such as "0,walk-in"; or "none" if all are real.
        fill_down: whether a row with no user has the user of the row above.
    """
    if decimal not in (None, ".", ","):
        raise ItemfairError(f"--decimal must be '.' or ',', not {decimal!r}.")
    columns = dict(zip(ROLES, (user, item, value, name, time, event), strict=True))
    rows = keep_events, skip_anonymous, skip_no_item, guests, fill_down
    expected = Expected([choice for choice in columns.values() if not is_none(choice)])
    dialect = Dialect(encoding, delimiter, header, backslash, adjacency)
    with open_table(path, dialect, expected) as table:
        data, labels = read_log(table, LogOptions(columns, decimal, *rows))
    doubts = list(table.doubts)
    if names is not None:
        dialect = Dialect(encoding, backslash=backslash)
        with open_table(names, dialect, Expected(lenient=True)) as table:
            table.doubts.clear()  # a wrong layout shows in ids that fit no item
            labels |= names_of_file(table, data.items, data.notes["columns"]["item"], names_id)
        doubts += [f"In {names}: {doubt}" for doubt in table.doubts]
    labels = {item: labels[item] for item in data.items if item in labels} if labels else {}
    if conflicts := sum(len(spellings) > 1 for spellings in labels.values()):
        doubts.append(
            f"Items with more than one name: {conflicts:,}. Each keeps the first in sorted order."
        )
        warnings.warn(f"{path}: {doubts[-1]}", ItemfairWarning, stacklevel=2)
    first = {item: min(spellings) for item, spellings in labels.items()}
    return replace(data, names=first, notes=data.notes | {"warnings": doubts})


def from_frame(
    frame: Any,
    *,
    user: Choice = None,
    item: Choice = None,
    value: Choice = None,
    time: Choice = None,
    event: Choice = None,
    keep_events: Words = None,
    skip_anonymous: bool = False,
    skip_no_item: bool = False,
    guests: Words = None,
    fill_down: bool | None = None,
) -> Interactions:
    """Build interactions from a pandas, Polars or Arrow table, keeping the ids as they are.

    Columns are found as in a file, or chosen by name or by position from 1. An integer that is
    the label of a column means that column. `value="none"` counts each row as 1. The other
    options are those of `read_interactions`.
    """
    columns = {"user": user, "item": item, "value": value, "time": time, "event": event}
    rows = keep_events, skip_anonymous, skip_no_item, guests, fill_down
    return _from_frame(frame, LogOptions(columns, None, *rows))


def as_interactions(X: Any) -> Interactions:
    """Read a file, or anything that `fit` takes. The ids of a matrix are its positions."""
    if is_path(X):
        return read_interactions(X)
    if is_long(X):
        return from_frame(X)
    if isinstance(X := to_pandas(X), Interactions | pd.DataFrame):
        return X if isinstance(X, Interactions) else from_wide_frame(X)
    matrix = as_sparse(X).copy()
    return Interactions(matrix, *map(pd.RangeIndex, matrix.shape))


def read_pairs(X: Any, times: bool = False) -> Interactions:
    """Read the same, where only the pairs and which are above 0 matter, and perhaps times.

    The note `from_table` says that the user holds no matrix, to which positions could refer.
    """
    quickly = LogOptions({} if times else {"time": "none"}, only_pairs=True)
    data = _from_frame(X, quickly) if is_long(X) else as_interactions(X)
    from_table = data is not X and "rows" in data.notes
    return replace(data, notes=data.notes | {"from_table": True}) if from_table else data


def is_long(X: object) -> bool:
    """Tell whether this is a table with usual names for a user and an item column."""
    labels = column_labels(X)
    return bool(named(labels, "user") and named(labels, "item"))


def _from_frame(given: Any, options: LogOptions) -> Interactions:
    if not isinstance(frame := to_pandas(given), pd.DataFrame):
        raise ItemfairError(f"Give a DataFrame of users and items, not a {type(given).__name__}.")
    if frame.empty:
        raise ItemfairError("The DataFrame is empty.")
    table, header, columns = frame_table(frame), list(map(str, frame.columns)), {}
    for role, choice in options.columns.items():
        labels: list[Any] = header if isinstance(choice, str) else list(frame.columns)
        columns[role] = labels.index(choice) + 1 if labels.count(choice) == 1 else choice
    if columns.get("user") and columns.get("item"):  # then no other column goes by its position
        table = replace(table, header=header, labels=header)
    return read_log(table, replace(options, columns=columns))[0].including(listed_items(given))
