"""From the rows of a log, in a file or a frame, to `Interactions`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from itemfair.arrays import Array
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.reading.cells.ids import Ids, check_ids, count_padded, read_ids
from itemfair.reading.cells.numbers import check_finite, read_numbers
from itemfair.reading.cells.times import read_times
from itemfair.reading.columns.choice import Choice
from itemfair.reading.columns.logs import choose_columns
from itemfair.reading.events import Kinds, chosen_rows, kinds_of
from itemfair.reading.names import Names, names_by_id
from itemfair.reading.table import Cells, Table

_ROLES = "user", "item", "value", "name", "time", "event"
_FIRST_ROWS = 5
_FEW_ROWS = 5  # among fewer, a value may well be the sum of the others


@dataclass(frozen=True)
class LogOptions:
    """What the user says of a log. `read_interactions` explains each.

    Attributes:
        only_pairs: whether it is enough to know which pairs are above 0, which is far quicker.
    """

    columns: Mapping[str, Choice]
    decimal: str | None = None
    keep_events: Kinds = None
    skip_anonymous: bool = False
    only_pairs: bool = False


def read_log(table: Table, options: LogOptions) -> tuple[Interactions, Names]:
    """Return the interactions, whose notes say how they were read; and their items' names."""
    choices, kinds = dict.fromkeys(_ROLES) | dict(options.columns), kinds_of(options.keep_events)
    columns, time_problem = choose_columns(table, choices, kinds)
    if table.notes["format"] == "frame":
        columns.pop("name", None)
    cells = dict(zip(columns, table.read(columns.values()).values(), strict=True))
    cells, users, notes = _counting_rows(cells, kinds, options.skip_anonymous)
    check_ids(cells["item"], items := read_ids(cells["item"]), "item")

    times, values = None, np.ones(len(users.codes), np.int8)
    try:
        times = read_times(cells.pop("time")) if "time" in cells else None
    except ItemfairError as error:
        if choices["time"] is not None:  # otherwise the user may have no use for times
            raise
        time_problem, _ = str(error), columns.pop("time")
    if "value" in cells:
        values, notes["decimal"] = _values(cells["value"], options.decimal)
        if choices["value"] is None and cells["value"].of_file:
            _refuse_total(values, users.codes)
    names = names_by_id(items, cells["name"]) if "name" in cells else {}

    notes |= table.notes | {
        "header": table.header is not None,
        "columns": {
            role: table.labels[columns[role]] if role in columns else None for role in _ROLES
        },
        "ignored": [label for at, label in enumerate(table.labels) if at not in columns.values()],
        "implicit": "value" not in columns,
    }
    notes |= {"time_problem": time_problem} if time_problem else {}
    if cells["user"].of_file:
        notes["trimmed"] = count_padded(cells["user"]) + count_padded(cells["item"])
        notes["first_rows"] = [
            [users.ids[user], items.ids[item], float(value)]
            for user, item, value in islice(
                zip(users.codes, items.codes, values, strict=True), _FIRST_ROWS
            )
        ]
    cells.clear()
    pa.default_memory_pool().release_unused()
    if options.only_pairs:
        marks = sparse.csr_array((values > 0, (users.codes, items.codes)))
        return Interactions(marks, users.ids, items.ids, notes=notes), names
    data = Interactions.from_codes(users.codes, items.codes, values, users.ids, items.ids, times)
    return replace(data, notes=notes | data.notes), names


def _counting_rows(
    cells: dict[str, Cells], kinds: list[str], skip_anonymous: bool
) -> tuple[dict[str, Cells], Ids, dict[str, Any]]:
    """Leave out other events and guests. Return the rest, their users, and counts of rows."""
    table, users = cells["user"].table, read_ids(cells["user"])
    if cells["user"].of_file and cells["item"].of_file:
        _refuse_stray_lines(cells["user"], cells["item"])
    kept = chosen = np.ones(len(users.codes), dtype=bool)
    if "event" in cells:
        kept = chosen = chosen_rows(cells["event"], kinds)
    if skip_anonymous and not (kept := chosen & (users.codes >= 0)).any():
        raise ItemfairError(
            f"No row has a user id. Choose another column with {table.option('user')}."
        )
    if not kept.all():
        cells, users = {role: own.keep(kept) for role, own in cells.items()}, users.keep(kept)
    skip = "give --skip-anonymous (skip_anonymous=True) to skip such rows"
    if table.notes["format"] == "frame":
        skip = "skip such rows with itemfair.from_frame(table, skip_anonymous=True)"
    check_ids(cells["user"], users, "user", skip)
    other, anonymous = int(np.sum(~chosen)), int(np.sum(chosen & ~kept))
    return cells, users, {"rows": len(kept), "other_events": other, "anonymous": anonymous}


def _values(cells: Cells, decimal: str | None) -> tuple[Array, str]:
    values, mark = read_numbers(cells, decimal)
    flag = cells.table.option("value")
    remedy = f"choose another column with {flag}, or set that to 'none' to count each row as 1"
    check_finite(cells, values, "value", remedy)
    return values, mark


def _refuse_stray_lines(users: Cells, items: Cells) -> None:
    """Stop at the header of a second file, and at lines that a quotation mark has swallowed."""

    def spells(cells: Cells) -> Array:
        (codes, texts), label = cells.distinct, str(cells.table.labels[cells.at])
        words = pc.utf8_lower(pc.utf8_trim(texts, "\ufeff \t"))
        return np.asarray(pc.equal(words, label.lower()))[codes]

    if (
        users.table.header
        and (again := spells(items)).any()
        and (found := users.first(again & spells(users)))
    ):
        raise ItemfairError(f"{found[0]} repeats the header. Remove it.")
    for cells in users, items:
        broken = np.asarray(pc.match_substring(cells.distinct[1], "\n"))
        if broken.any() and (found := cells.first(broken[cells.distinct[0]])):
            raise ItemfairError(
                f"{found[0]} has a line break in the id {found[1]!r}. Check its quotation marks."
            )


def _refuse_total(values: Array, users: Array) -> None:
    above, last = values[:-1], values[-1]
    is_sum = len(above) >= _FEW_ROWS and last > above.max() and np.isclose(last, above.sum())
    if is_sum and users[-1] not in users[:-1]:
        raise ItemfairError(
            "The last value is the sum of the others. If its row is a total, remove it. If not, "
            "confirm the column with --value."
        )
