"""From the rows of a log, in a file or a frame, to `Interactions`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from itemfair.arrays import Array
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.reading.cells.ids import Ids, check_ids, count_padded, read_ids
from itemfair.reading.cells.inherited import blocks_of, inherited, runs_of
from itemfair.reading.cells.numbers import check_finite, read_numbers
from itemfair.reading.cells.times import read_times
from itemfair.reading.columns.choice import Choice, is_none
from itemfair.reading.columns.logs import choose_columns, order_column, status_columns
from itemfair.reading.log_filters import Words, chosen_rows, placeholders, words_of
from itemfair.reading.names import Names, names_by_id
from itemfair.reading.table import Cells, Table

ROLES = "user", "item", "value", "name", "time", "event"
_FEW_ROWS = 5  # among fewer, a value may well be the sum of the others


@dataclass(frozen=True)
class LogOptions:
    """What the user says of a log. `read_interactions` explains each."""

    columns: Mapping[str, Choice]
    decimal: str | None = None
    keep_events: Words = None
    skip_anonymous: bool = False
    skip_no_item: bool = False
    guests: Words = None
    fill_down: bool | None = None
    only_pairs: bool = False  # to know only which pairs are above 0 is far quicker


def read_log(table: Table, options: LogOptions) -> tuple[Interactions, Names]:
    """Return the interactions, whose notes say how they were read; and their items' names."""
    choices, kinds = dict.fromkeys(ROLES) | dict(options.columns), words_of(options.keep_events)
    columns, time_problem = choose_columns(table, choices, kinds)
    if table.notes["format"] == "frame":
        columns.pop("name", None)
    statuses = [] if is_none(choices["event"]) else status_columns(table, columns)
    wanted = columns | {f"status {at}": at for at in statuses}
    cells = dict(zip(wanted, table.read(wanted.values()).values(), strict=True))
    cells, users, items, notes = _counting_rows(cells, options)

    times, values = None, np.ones(len(users.codes), np.int8)
    try:
        times = read_times(cells.pop("time"), cells.get("clock")) if "time" in cells else None
    except ItemfairError as error:
        if choices["time"] is not None:  # otherwise the user may have no use for times
            raise
        time_problem, _ = str(error), columns.pop("time")
    if "value" in cells:
        values, notes["decimal"] = read_numbers(cells["value"], options.decimal)
        remedy = f"set {table.option('value')} to another column, or to 'none' to count rows as 1"
        check_finite(cells["value"], values, "value", remedy)
        if choices["value"] is None and cells["value"].of_file:
            _refuse_total(values, users.codes)
    names = names_by_id(items, cells["name"]) if "name" in cells else {}

    labels = {role: table.labels[at] for role, at in columns.items()}
    notes |= table.notes | {
        "header": table.header is not None,
        "columns": {role: labels.get(role) for role in ROLES},
        "ignored": [label for at, label in enumerate(table.labels) if at not in columns.values()],
        "implicit": "value" not in columns,
    }
    notes |= {"time_problem": time_problem} if time_problem else {}
    if cells["user"].of_file:
        notes["trimmed"] = count_padded(cells["user"]) + count_padded(cells["item"])
        first = zip(users.ids[users.codes[:5]], items.ids[items.codes[:5]], values, strict=False)
        notes["first_rows"] = [[user, item, float(value)] for user, item, value in first]
    cells.clear()
    pa.default_memory_pool().release_unused()
    if options.only_pairs and times is None:
        marks = sparse.csr_array((values > 0, (users.codes, items.codes)))
        return Interactions(marks, users.ids, items.ids, notes=notes), names
    data = Interactions.from_codes(users.codes, items.codes, values, users.ids, items.ids, times)
    return replace(data, notes=notes | data.notes), names


def _counting_rows(
    cells: dict[str, Cells], options: LogOptions
) -> tuple[dict[str, Cells], Ids, Ids, dict[str, Any]]:
    """Leave out other events, guests and rows with no item. Return the rest, and counts of rows."""
    table, words = cells["user"].table, not is_none(options.guests)
    users, items = read_ids(cells["user"], words), read_ids(cells["item"])
    if cells["user"].of_file and cells["item"].of_file:
        _refuse_stray_lines(cells["user"], cells["item"])
    notes, gaps = {"rows": len(users.codes)}, np.count_nonzero(users.codes < 0)
    shared = [role for role in cells if role.startswith(("status", "event"))]
    if options.fill_down is not False and (gaps or any(cells[each].blank.any() for each in shared)):
        cells = _filled_down(cells, shared, options.fill_down)
        users = read_ids(cells["user"], words)
        notes["inherited"] = int(gaps - np.count_nonzero(users.codes < 0))
    users = users.without(placeholders(cells["user"], users, "user", options.guests))
    unset = np.append(placeholders(cells["item"], items, "item", None), options.skip_no_item)

    statuses = [cells.pop(role) for role in shared if role != "event"]
    chosen = chosen_rows(cells.get("event"), statuses, words_of(options.keep_events))
    kept = np.ones(notes["rows"], dtype=bool)
    for note, wanted in (
        ("other_events", True if chosen is None else chosen),
        ("anonymous", users.codes >= 0 if options.skip_anonymous else True),
        ("itemless", ~unset[items.codes] if unset.any() else True),
    ):
        before, kept = np.count_nonzero(kept), kept & wanted
        notes[note] = int(before - np.count_nonzero(kept))
    if not kept.any():
        raise ItemfairError(f"No row has a user id and an item id. Check {table.option('user')}.")
    if not kept.all():
        cells = {role: own.keep(kept) for role, own in cells.items()}
        users, items = users.keep(kept), items.keep(kept)
    skip, whose = "give {} to skip such rows.".format, table.whose_options
    real = f" If this is a real user, set {table.option('guests')} to 'none'."
    if (gap := cells["user"].first(users.codes < 0)) and gap[1].strip() in ("0", "0.0"):
        real = f" A user 0 with far more rows than any other is taken for guests.{real}"
    check_ids(cells["user"], users, "user", skip(table.option("skip_anonymous")) + real + whose)
    check_ids(cells["item"], items, "item", skip(table.option("skip_no_item")) + whose)
    return cells, users, items, notes


def _filled_down(
    cells: dict[str, Cells], shared: list[str], asked: bool | None
) -> dict[str, Cells]:
    """Give each row the user, the time and the status of its order."""
    table, orders = cells["user"].table, order_column(cells["user"].table)
    order = table.read(orders)[orders[0]] if orders else None
    if order or asked:
        blocks = blocks_of(order, asked) if order else runs_of(cells["user"])
        roles = {"user", "time", "clock", *shared} & cells.keys()
        cells = cells | {role: inherited(cells[role], blocks, role in shared) for role in roles}
    blank, mark = cells["user"].blank, order or cells.get("time")
    if asked or blank[0] or blank.sum() < _FEW_ROWS:
        return cells
    continues = len(cells["user"].distinct[1]) > np.count_nonzero(~blank)  # no user has two rows
    if mark:
        as_above = mark.blank | (np.diff(mark.distinct[0], prepend=-1) == 0)
        continues = as_above[blank].all() and as_above[~blank].mean() < 0.5
    if continues:
        raise ItemfairError(
            f"The {blank.sum():,} rows with no user may belong to the user above them. If so, give "
            f"{table.option('fill_down')}. If they are guests, turn that off (--no-fill-down), and "
            f"give {table.option('skip_anonymous')}.{table.whose_options}"
        )
    return cells


def _refuse_stray_lines(users: Cells, items: Cells) -> None:
    """Stop at the header of a second file, and at lines that a quotation mark has swallowed."""

    def spells(cells: Cells) -> Array:
        (codes, texts), label = cells.distinct, str(cells.table.labels[cells.at])
        words = pc.utf8_lower(pc.utf8_trim(texts, "\ufeff \t"))
        return np.asarray(pc.equal(words, label.lower()))[codes]

    again = spells(items) if users.table.header else np.False_
    if again.any() and (found := users.first(again & spells(users))):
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
