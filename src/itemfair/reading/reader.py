"""Reading a user's own file of interactions."""

import warnings
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair import capacity
from itemfair.arrays import Array
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.reading.cells import Cells, in_order
from itemfair.reading.columns import Choice, is_none
from itemfair.reading.events import Kinds, chosen_rows, kinds_of, row_counts
from itemfair.reading.id_cells import EXPONENT, are_gaps
from itemfair.reading.names import read_names, read_names_file
from itemfair.reading.roles import Columns, choose_columns, column_notes
from itemfair.reading.source import FileTable, open_table
from itemfair.reading.text import Dialect
from itemfair.reading.times import kept_times, read_times
from itemfair.reading.values import read_values
from itemfair.storage import PathLike

_FIRST_ROWS = 5
_FEW_ROWS = 5  # among fewer, a value may well be the sum of the others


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
    keep_events: Kinds = None,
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
    """
    if decimal not in (None, ".", ","):
        raise ItemfairError(f"--decimal must be '.' or ',', not {decimal!r}.")
    choices = {
        "user": user,
        "item": item,
        "value": value,
        "name": name,
        "time": time,
        "event": event,
    }
    kinds = kinds_of(keep_events)
    wanted = [c for c in choices.values() if isinstance(c, str) and not is_none(c)]

    dialect = Dialect(adjacency=adjacency, backslash=backslash)
    with open_table(path, encoding, delimiter, header, wanted, dialect) as table:
        columns = choose_columns(table.header, table.sample, choices, kinds=kinds)
        cells, counts = _read_rows(table, columns, kinds, skip_anonymous)
        times, columns = kept_times(columns, time, lambda i: read_times(cells[i]))
        notes: dict[str, Any] = {
            **table.notes,
            "header": table.header is not None,
            **column_notes(columns, table.header or range(1, len(table.sample) + 1)),
            **counts,
            "warnings": list(table.doubts),
        }
        rows, users, padded_users = _read_ids(table, cells[columns.user], "user")
        codes, items, padded_items = _read_ids(table, cells[columns.item], "item")
        notes["trimmed"] = padded_users + padded_items

        values: Array = np.ones(len(rows), np.int8)
        if columns.value is not None:
            values, notes["decimal"] = read_values(
                cells[columns.value],
                "." if columns.value in table.typed else decimal,
                notes.get("delimiter"),
            )
            if value is None:
                _refuse_total(values, rows)
        labels = {}
        if columns.name is not None:
            labels = read_names(table, cells[columns.item], cells[columns.name])
        cells.clear()
        pa.default_memory_pool().release_unused()

    if names is not None:
        with open_table(
            names, encoding, dialect=Dialect(backslash=backslash, lenient=True)
        ) as table:
            table.doubts.clear()  # a wrong layout shows in ids that fit no item
            labels |= read_names_file(table, items, notes["columns"]["item"], names_id)
        notes["warnings"] += [f"In {names}: {doubt}" for doubt in table.doubts]

    notes["first_rows"] = [
        [users[row], items[code], float(number)]
        for row, code, number in islice(zip(rows, codes, values, strict=True), _FIRST_ROWS)
    ]
    data = Interactions.from_codes(rows, codes, values, users, items, times)
    labels = {item: labels[item] for item in items if item in labels}
    if conflicts := sum(len(spellings) > 1 for spellings in labels.values()):
        notes["warnings"].append(
            f"Items with more than one name: {conflicts:,}. Each keeps the first in sorted order."
        )
    for doubt in notes["warnings"]:
        warnings.warn(f"{path}: {doubt}", ItemfairWarning, stacklevel=2)
    return replace(
        data, names={item: min(found) for item, found in labels.items()}, notes=notes | data.notes
    )


def _read_rows(
    table: FileTable, columns: Columns, kinds: list[str], skip_anonymous: bool
) -> tuple[dict[int, Cells], dict[str, int]]:
    """Return the columns in use, without the rows that were to be skipped, and counts of rows."""
    used = columns.user, columns.item, columns.value, columns.name, columns.time, columns.event
    cells = table.read([i for i in used if i is not None])
    users = cells[columns.user]
    if table.header:  # The header of a second file that was joined to the first
        again = [_spells(cells[i], table.header[i]) for i in (columns.user, columns.item)]
        if found := users.first(again[0] & again[1]):
            raise ItemfairError(f"{found[0]} repeats the header. Remove it.")
    kept = chosen = np.ones(len(users.texts), dtype=bool)
    if (at := columns.event) is not None:
        label = table.header[at] if table.header else at + 1
        kept = chosen = chosen_rows(cells[at], label, kinds, "--{}")
    if skip_anonymous:
        codes, texts = users.distinct()
        kept = chosen & ~are_gaps(table.ids(texts))[codes]
        if not kept.any():
            raise ItemfairError("No row has a user id. Choose another column with --user.")
    if not kept.all():
        cells = {i: column.keep(kept) for i, column in cells.items()}
    return cells, row_counts(chosen, kept)


def _refuse_total(values: Array, users: Array) -> None:
    above, last = values[:-1], values[-1]
    is_sum = len(above) >= _FEW_ROWS and last > above.max() and np.isclose(last, above.sum())
    if is_sum and users[-1] not in users[:-1]:
        raise ItemfairError(
            "The last value is the sum of the others. If its row is a total, remove it. If not, "
            "confirm the column with --value."
        )


def _read_ids(table: FileTable, cells: Cells, role: str) -> tuple[Array, pd.Index, int]:
    """Return each row's position among the sorted ids, those ids, and how many had padding."""
    codes, texts = cells.distinct()
    size = 200 * len(texts) + 2 * texts.nbytes
    capacity.require_memory(size, f"Holding the {role} ids", f"Check --{role}, or keep fewer rows.")
    ids = table.ids(texts)
    if found := cells.first(are_gaps(ids)[codes]):
        skip = "give --skip-anonymous (skip_anonymous=True) to skip such rows"
        remedy = skip if role == "user" else "remove the row"
        word = f", only {found[1]!r}" if found[1].strip() else ""
        raise ItemfairError(f"{found[0]} has no {role} id{word}. Fill it in, or {remedy}.")
    if found := cells.first(np.asarray(pc.match_substring(ids, "\n"))[codes]):
        raise ItemfairError(
            f"{found[0]} has a line break in the {role} id {found[1]!r}. Check its quotation marks."
        )
    if found := cells.first(np.asarray(pc.match_substring_regex(ids, EXPONENT))[codes]):
        raise ItemfairError(
            f"{found[0]} has the {role} id {found[1]!r}, which has lost digits, so that several "
            "ids may have become one. Export the column as text."
        )
    positions, ordered = in_order(ids)
    return positions[codes], ordered, pc.not_equal(table.trim(texts), texts).true_count


def _spells(cells: Cells, label: str) -> Array:
    words = pc.utf8_lower(pc.utf8_trim(cells.texts, "\ufeff \t"))
    return np.asarray(pc.equal(words, label.lower()))
