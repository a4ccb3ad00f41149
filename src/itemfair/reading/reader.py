"""Reading a user's own file of interactions."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair import limits
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.interactions import Interactions
from itemfair.reading.columns import (
    Choice,
    choose_columns,
    choose_name_columns,
    column_notes,
    is_none,
)
from itemfair.reading.source import Table, open_table
from itemfair.reading.values import read_values
from itemfair.storage import PathLike

_SPELLED = {"tab": "\t", r"\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_interactions(
    path: PathLike,
    *,
    user: Choice = None,
    item: Choice = None,
    value: Choice = None,
    name: Choice = None,
    names: PathLike | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
) -> Interactions:
    """Read a text, gzip or Parquet file with one row for each interaction.

    What is left as None is worked out from the file. The result's `notes` say what was understood,
    and each doubt is raised as an `ItemfairWarning` and kept in `notes["warnings"]`.

    Args:
        path: the file.
        user: the column of user ids, by name (in any case) or by position from 1.
        item: the column of item ids.
        value: the column of values, or "none" to count each row as 1.
        name: the column of the items' display names.
        names: a second file, of item ids and display names.
        encoding: the encoding of both files, if it is not UTF-8.
        delimiter: what separates the fields.
        decimal: "." or ",".
        header: whether a row names the columns.
    """
    if decimal not in (None, ".", ","):
        raise ItemfairError(f"--decimal must be '.' or ',', not {decimal!r}.")
    if delimiter is not None:
        delimiter = _SPELLED.get(delimiter.lower(), delimiter)
        if not 1 <= len(delimiter.encode(errors="replace")) <= 4 or set(delimiter) & set('"\r\n'):
            raise ItemfairError(
                f"--delimiter takes a mark such as ';', '::', 'tab' or 'space', not {delimiter!r}."
            )
    choices = {"user": user, "item": item, "value": value, "name": name}
    wanted = [c for c in choices.values() if isinstance(c, str) and not is_none(c)]

    with open_table(path, encoding, delimiter, header, wanted) as table:
        sample = table.sample()
        columns = choose_columns(table.header, sample, choices)
        notes: dict[str, Any] = {
            **table.notes,
            "header": table.header is not None,
            **column_notes(columns, table.header or range(1, len(sample) + 1)),
            "rows": table.rows,
            "warnings": [*table.doubts, *columns.doubts],
        }
        users, padded_users = _read_ids(table, columns.user, "user")
        items, padded_items = _read_ids(table, columns.item, "item")
        notes["trimmed"] = padded_users + padded_items
        if table.header and table.header[columns.item].lower() in items.str.lower():
            _refuse_second_header(table, table.header, columns.user, columns.item)

        query = (
            f"FROM source JOIN user_ids u ON c{columns.user} = u.text "
            f"JOIN item_ids i ON c{columns.item} = i.text"
        )
        if columns.value is None:
            query += " CROSS JOIN (SELECT 1::TINYINT AS value)"
        else:
            notes["decimal"], doubts = read_values(table, columns.value, decimal)
            notes["warnings"] += doubts
            query += f" JOIN numbers n ON c{columns.value} = n.text"
        cells = table.db.execute(f"SELECT u.code AS u, i.code AS i, value {query}").fetchnumpy()
        labels = {} if columns.name is None else _read_names(table, columns.item, columns.name)

    if names is not None:
        with open_table(names, encoding) as table:
            listed = _read_names(table, *choose_name_columns(table.header, len(table.sample())))
            if listed.keys().isdisjoint(items):
                raise ItemfairError(
                    f"The file for --names names none of the items, such as {items[0]!r}."
                )
            labels |= listed

    rows, codes, values = (np.asarray(column) for column in cells.values())
    data = Interactions.from_codes(rows, codes, values, users, items)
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


def _read_ids(table: Table, column: int, role: str) -> tuple[pd.Index, int]:
    """Make the table `user_ids` or `item_ids`. Return the sorted ids, and how many had padding."""
    ids = f"{role}_ids"
    table.db.execute(
        f"CREATE TABLE {ids} AS SELECT text, {_unpadded(table, 'text')} AS id, "
        "(dense_rank() OVER (ORDER BY id) - 1)::INTEGER AS code "
        f"FROM (SELECT DISTINCT c{column} AS text FROM source)"
    )
    if found := table.find(column, f"SELECT text FROM {ids} WHERE id = ''"):
        raise ItemfairError(f"{found[0]} has no {role} id. Fill it in, or remove the row.")
    if found := table.find(column, f"SELECT text FROM {ids} WHERE contains(id, chr(10))"):
        raise ItemfairError(
            f"{found[0]} has a line break in the {role} id {found[1]!r}. Check its quotation marks."
        )
    [(size, padded)] = table.db.execute(
        f"SELECT sum(200 + 2 * strlen(id)), count(*) FILTER (id <> text) FROM {ids}"
    ).fetchall()
    limits.require_memory(size, f"Holding the {role} ids", f"Check --{role}, or keep fewer rows.")
    distinct = table.db.execute(f"SELECT DISTINCT id FROM {ids} ORDER BY id").fetchnumpy()
    return pd.Index(distinct["id"], dtype=str), padded


def _refuse_second_header(table: Table, header: list[str], user: int, item: int) -> None:
    """Stop at the header of a second file that was joined to the first."""
    same = " AND ".join(
        f"lower(unpadded(trim(c{column}, '\ufeff'))) = lower(?)" for column in (user, item)
    )
    if found := table.first(user, same, header[user], header[item]):
        raise ItemfairError(f"{found[0]} repeats the header. Remove it.")


def _read_names(table: Table, item: int, name: int) -> dict[str, set[str]]:
    """Return the first and the last name of each item in sorted order, as a set."""
    rows = table.db.execute(
        f"SELECT id, min(name), max(name) FROM (SELECT {_unpadded(table, f'c{item}')} AS id, "
        f"unpadded(c{name}) AS name FROM (SELECT DISTINCT c{item}, c{name} FROM source)) "
        "WHERE name <> '' GROUP BY id"
    ).fetchall()
    return {item: {first, last} for item, first, last in rows}


def _unpadded(table: Table, cell: str) -> str:
    """Return SQL for an id. Spaces around it are layout in a text file, but data in Parquet."""
    return f"unpadded({cell})" if table.notes["format"] == "text" else cell
