"""Tables with a row for each user, turned into tables with a row for each listed item."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.data.containers import entries
from itemfair.data.ids import examples
from itemfair.errors import ItemfairError
from itemfair.reading.cells.ids import read_ids
from itemfair.reading.cells.sequences import IDS, in_brackets, values_in
from itemfair.reading.columns.choice import Choice, position_of, rivals
from itemfair.reading.opening.frames import frame_table
from itemfair.reading.table import Cells, Table
from itemfair.reading.vocabulary import is_named, key, named

_ORDER = "list rank", "list score"
_OPENS = re.compile(r"\s*([\[{]|\(.*,)")


@dataclass(frozen=True)
class UserRows:
    """The positions of a table's columns.

    Attributes:
        items: one column of whole lists, or a column for each place.
        beside: the columns of whole lists of ranks or scores.
    """

    user: int
    items: list[int]
    beside: list[int]


def find_user_rows(table: Table, choices: Mapping[str, Choice]) -> UserRows | None:
    """Return where the lists are, or None if a row does not hold a whole one."""
    if "mapping" in table.notes:
        return UserRows(0, [1], [])
    sample, labels = (
        table.sample,
        table.header or ["user", "items", *"?" * table.width][: table.width],
    )
    given = {role: _position(choice, labels) for role, choice in choices.items()}
    free = [at for at, label in enumerate(labels) if not is_named(label, "index")]
    users = named(labels, "list user") or (
        free[:1] if len(free) == 2 else named(labels[:1], "index")
    )
    if choices["user"] is not None:
        users = [] if given["user"] is None else [given["user"]]
    if len(users) != 1:
        return None
    free = [at for at in free if at not in users]
    whole = [at for at in free if _all_open(sample[at])]
    order = {given["rank"], given["score"], *(at for at in free if is_named(labels[at], *_ORDER))}
    items = [given["item"]] if given["item"] is not None else named(labels, "list item", free)
    places = [] if items else _numbered({at: labels[at] for at in free})
    if (items or len(places) > 1) and order - {None, *whole}:  # a row has one rank or score
        return None
    if len(places) > 1:
        return UserRows(users[0], places, [])
    if items and given["item"] is None and items[0] not in whole and _has_words(sample[items[0]]):
        return None  # one title, not several ids
    lists = [at for at in free if at in whole or _several_ids(sample[at])]
    items = items or named(labels, "whole list", free) or (free if len(free) == 1 else whole)
    if len(items := [at for at in items if at in lists]) > 1:
        raise ItemfairError(rivals(table, items, "lists", "item"))
    beside = [at for at in lists if at in order and at not in items]
    return UserRows(users[0], items, beside) if items else None


def unpacked(
    table: Table, found: UserRows, choices: Mapping[str, Choice]
) -> tuple[Table, dict[str, Choice]]:
    """Return a row for each listed item, and the choices as they apply to that table."""
    cells, labels = (
        table.read([found.user, *found.items, *found.beside]),
        list(map(str, table.labels)),
    )
    users = _ids(cells[found.user])
    if (again := users.duplicated() & users.notna()).any():
        raise ItemfairError(
            f"The user {examples(pd.Index(users[again])[:1])} has several rows, so a row is not a "
            "whole list. If each row is one item, add a column of ranks or scores."
        )
    if len(found.items) > 1:
        items = pd.Series(
            np.column_stack([_ids(cells[at]).astype(object) for at in found.items]).ravel()
        )
        items = items.dropna().infer_objects()
        rows, columns = items.index // len(found.items), {"item": items.to_numpy()}
    else:
        lists = _as_lists(cells[found.items[0]])
        rows, columns = pc.list_parent_indices(lists).to_numpy(), _fields(lists.flatten())
        for at in found.beside:
            if not np.array_equal(pc.list_parent_indices(numbers := _as_lists(cells[at])), rows):
                raise ItemfairError(f"The lists in {labels[at]!r} are not as long as the items'.")
            columns[labels[at]] = numbers.flatten().to_pandas()
    if not len(rows):
        raise ItemfairError("Every user's list is empty.")
    if pd.api.types.is_float_dtype(ids := columns.get("item", np.empty(0))) and (ids % 1 > 0).any():
        raise ItemfairError(
            "The lists hold fractions, which are scores rather than items' ids. Give each user's "
            "best items, alone or each with its score."
        )
    own: dict[str, Choice] = {"user": 1}
    for role in "item", "rank", "score":
        column = _position(choice := choices[role], labels)
        own[role] = choice if column is None else labels[column] if column in found.beside else None
    if own["item"] is None and not named(list(columns), "list item"):
        # Spark names this field after the user's own column.
        own["item"] = next((name for name in columns if not is_named(name, *_ORDER)), None)
    if own["rank"] is own["score"] is None and not any(is_named(name, *_ORDER) for name in columns):
        columns["rank"] = np.arange(len(rows))
    frame = pd.DataFrame(columns, copy=False)
    frame.insert(0, "user", users.array.take(rows), allow_duplicates=True)
    long = frame_table(frame, lambda row: f"The list of user '{frame.iloc[row, 0]}'")
    return replace(long, flag=table.flag), own


def _ids(cells: Cells) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(*read_ids(cells)))


def _position(choice: Choice, labels: Sequence[str]) -> int | None:
    """Return None for a choice that names no column, as that of a field inside one does."""
    try:
        return None if choice is None else position_of(choice, labels, len(labels), "")
    except ItemfairError:
        return None


def _all_open(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return bool(filled) and all(map(_OPENS.match, filled))


def _several_ids(cells: Sequence[str]) -> bool:
    return any(len(IDS.findall(cell)) > 1 for cell in cells)


def _has_words(cells: Sequence[str]) -> bool:
    return any(word.isalpha() for cell in cells for word in cell.split())


def _numbered(labels: Mapping[int, str]) -> list[int]:
    """Return the first run of columns such as item_1 and item_2, in their numbers' order."""
    runs: dict[str, dict[int, int]] = {}
    for at, label in labels.items():
        found = re.fullmatch(r"(\D*)(\d+)(id)?", key(label))
        if found and not is_named(found[1], "list score"):
            runs.setdefault(found[1], {})[int(found[2])] = at
    run = next(iter(runs.values()), {})
    counts_up = min(run, default=2) < 2 and max(run) - min(run) + 1 == len(run)
    return [run[number] for number in sorted(run)] if counts_up else []


def _as_lists(cells: Cells) -> pa.Array:
    kind = cells.values.dtype
    if isinstance(kind, pd.ArrowDtype) and pa.types.is_list(kind.pyarrow_dtype):
        return pa.chunked_array(pa.array(cells.values)).combine_chunks()
    try:
        return pa.array([_spelt(c) if isinstance(c, str) else entries(c) for c in cells.objects()])
    except (pa.ArrowException, OverflowError, TypeError) as error:
        raise ItemfairError(
            f"The lists' entries are not all of one kind ({error}). Give every id as text, and "
            "every score as a number."
        ) from None


def _spelt(text: str) -> list[str]:
    inner = in_brackets(text)
    return values_in(text if inner is None else inner, IDS)


def _fields(listed: pa.Array) -> dict[str, Any]:
    if not pa.types.is_struct(listed.type):
        return {"item": listed.to_pandas()}
    names = (field.name for field in listed.type)
    return {name: cells.to_pandas() for name, cells in zip(names, listed.flatten(), strict=True)}
