"""Tables with a row for each user, turned into tables with a row for each listed item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.data.ids import examples
from itemfair.errors import ItemfairError
from itemfair.reading.columns import Choice, key, matching, position_of
from itemfair.reading.list_columns import INDEX, NAMES, Choices, several
from itemfair.reading.mappings import entries
from itemfair.reading.sequences import IDS, in_brackets, values_in

_WHOLE_LIST = r"\w*(item|product|article)(id)?(s|list)|rec(ommendation)?s|recommended|pred\w*"
_ORDER = (*NAMES["rank"], *NAMES["score"])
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


def find_user_rows(
    header: Sequence[str] | None, sample: Sequence[Sequence[str]], choices: Choices
) -> UserRows | None:
    """Return where the lists are, or None if a row does not hold a whole one."""
    labels = list(header or ["user", "items", *["?"] * len(sample)][: len(sample)])
    given = {role: _position(choice, labels) for role, choice in choices.columns.items()}
    free = [at for at in range(len(labels)) if at not in matching(labels, INDEX)]
    unnamed = free[:1] if len(free) == 2 else matching(labels[:1], INDEX)
    users = matching(labels, *NAMES["user"]) or unnamed
    if choices.columns["user"] is not None:
        users = [] if given["user"] is None else [given["user"]]
    if len(users) != 1:
        return None
    free = [at for at in free if at not in users]
    others = [label if at in free else "?" for at, label in enumerate(labels)]
    whole = [at for at in free if _all_open(sample[at])]
    lists = [at for at in free if at in whole or _several_ids(sample[at])]
    order = {given["rank"], given["score"]}.union(*(matching(others, name) for name in _ORDER))
    items = [given["item"]] if given["item"] is not None else matching(others, *NAMES["item"])
    places = [] if items else _numbered(others)
    if (items or len(places) > 1) and order - {None, *whole}:  # a row has one rank or score
        return None
    if len(places) > 1:
        return UserRows(users[0], places, [])
    if items and given["item"] is None and items[0] not in whole and _has_words(sample[items[0]]):
        return None  # one title, not several ids
    items = items or matching(others, _WHOLE_LIST) or (free if len(free) == 1 else whole)
    if len(items := [at for at in items if at in lists]) > 1:
        raise several([labels[at] for at in items], "lists", choices.flag.format("item"))
    beside = [at for at in lists if at in order and at not in items]
    return UserRows(users[0], items, beside) if items else None


def unpacked(
    frame: pd.DataFrame, found: UserRows, choices: Choices
) -> tuple[pd.DataFrame, Choices]:
    """Return a row for each listed item, and the choices as they apply to that table."""
    users, labels = frame.iloc[:, found.user], [str(label) for label in frame.columns]
    if (again := users.duplicated() & users.notna()).any():
        raise ItemfairError(
            f"The user {examples(pd.Index(users[again])[:1])} has several rows, so a row is not a "
            "whole list. If each row is one item, add a column of ranks or scores."
        )
    if len(found.items) > 1:
        cells = pd.Series(frame.iloc[:, found.items].to_numpy(object).ravel())
        cells = cells[cells.notna() & (cells != "")].infer_objects()
        rows, columns = cells.index // len(found.items), {"item": cells.to_numpy()}
    else:
        lists = _as_lists(frame.iloc[:, found.items[0]])
        rows, columns = pc.list_parent_indices(lists).to_numpy(), _fields(lists.flatten())
        for at in found.beside:
            numbers = _as_lists(frame.iloc[:, at])
            if not np.array_equal(pc.list_parent_indices(numbers), rows):
                raise ItemfairError(f"The lists in {labels[at]!r} are not as long as the items'.")
            columns[labels[at]] = numbers.flatten().to_pandas()
    if pd.api.types.is_float_dtype(ids := columns.get("item", np.empty(0))) and (ids % 1 > 0).any():
        raise ItemfairError(
            "The lists hold fractions, which are scores rather than items' ids. Give each user's "
            "best items, alone or each with its score."
        )
    own: dict[str, Choice] = {"user": 1}
    for role in "item", "rank", "score":
        named = _position(choice := choices.columns[role], labels)
        own[role] = choice if named is None else labels[named] if named in found.beside else None
    if own["item"] is None and not matching(list(columns), *NAMES["item"]):
        own["item"] = 2  # Spark names this first field after the user's own column
    if own["rank"] is own["score"] is None and not matching(list(columns), *_ORDER):
        columns["rank"] = np.arange(len(rows))
    table = pd.DataFrame(columns, copy=False)
    table.insert(0, "user", users.array.take(rows), allow_duplicates=True)
    return table, replace(choices, columns=own)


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


def _numbered(labels: Sequence[str]) -> list[int]:
    """Return the first run of columns such as item_1 and item_2, in their numbers' order."""
    runs: dict[str, dict[int, int]] = {}
    for at, label in enumerate(labels):
        found = re.fullmatch(r"(\D*)(\d+)(id)?", key(label))
        if found and not matching([found[1]], *NAMES["score"]):
            runs.setdefault(found[1], {})[int(found[2])] = at
    run = next(iter(runs.values()), {})
    counts_up = min(run, default=2) < 2 and max(run) - min(run) + 1 == len(run)
    return [run[number] for number in sorted(run)] if counts_up else []


def _as_lists(cells: pd.Series) -> pa.Array:
    if isinstance(cells.dtype, pd.ArrowDtype) and pa.types.is_list(cells.dtype.pyarrow_dtype):
        return pa.chunked_array(pa.array(cells)).combine_chunks()
    try:
        return pa.array([_spelt(c) if isinstance(c, str) else entries(c) for c in cells])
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
