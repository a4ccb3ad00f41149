"""Which column of a log holds the users, the items, the values, and what else is read."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from itemfair.errors import ItemfairError
from itemfair.reading.columns.choice import Choice, chosen_columns, is_none, quoted, rivals
from itemfair.reading.table import Table
from itemfair.reading.vocabulary import counts_rows, is_named, key, mostly, named

Columns: TypeAlias = dict[str, int]  # the position of each role that has a column

_RECBOLE_ITEM = re.compile(r"\w+_id:token")
_OTHER_ID = re.compile(r".*([\W_](id|Id|ID)|[a-z](Id|ID))(:token)?")
_ENOUGH_UNITS = 20
_FEW_COLUMNS = 4  # a user, an item, a value and a time


def choose_columns(
    table: Table, choices: Mapping[str, Choice], kinds: Sequence[str]
) -> tuple[Columns, str | None]:
    """Give each role its column, or say what the user has to decide.

    `kinds` are the events to keep. Also returns the reason, if no column could be the time.
    """
    refused = {role for role in ("value", "time", "event") if is_none(choices[role])}
    chosen = chosen_columns(table, {k: v for k, v in choices.items() if k not in refused})
    if choices["event"] is None and (events := _events(table, chosen, kinds)):
        if len(events) > 1:
            raise ItemfairError(
                f"{rivals(table, events, 'kind of event', 'event')} Or set it to 'none'."
            )
        chosen["event"] = events[0]
    (_by_name if table.header else _by_position)(table, chosen, "value" in refused)

    times = _times(table, _free(table, chosen)) if choices["time"] is None else []
    # One set of options may serve a log of events and a clean file, which has no spare column.
    if (
        kinds
        and "event" not in chosen
        and not status_columns(table, chosen)
        and len(_free(table, chosen)) > len(times)
    ):
        raise ItemfairError(
            f"{table.option('keep_events')} needs the column of events. Give it with "
            f"{table.option('event')}."
        )
    clocks = [at for at in times if mostly("clock", table.sample[at])]
    if len(times) == 2 and len(clocks) == 1:  # a date beside a time of day
        chosen["clock"] = times.pop(times.index(clocks[0]))
    if len(times) == 1:
        chosen["time"] = times[0]
    return chosen, rivals(table, times, "time") if len(times) > 1 else None


def status_columns(table: Table, chosen: Columns) -> list[int]:
    """Return the columns that may say that an order was cancelled."""
    free = _free(table, chosen)
    return named(table.labels, "status", free) + named(table.labels, "cancellation", free)


def _free(table: Table, chosen: Columns) -> list[int]:
    return [at for at in range(table.width) if at not in chosen.values()]


def _by_name(table: Table, chosen: Columns, implicit: bool) -> None:
    """Add the other roles to `chosen`, by the names of the columns."""
    header = table.labels
    for role in ["user", "item", "value"][: 3 - implicit]:
        if role in chosen:
            continue
        found = named(header, role, free := _free(table, chosen))
        if role == "item" and not found:
            found = [at for at in free if _RECBOLE_ITEM.fullmatch(header[at])]
        if len(found) > 1:
            raise ItemfairError(rivals(table, found, role))
        if found:
            chosen[role] = found[0]
            if role != "value":
                _refuse_better_rival(table, role, found[0], free)
        elif role == "value":
            _refuse_unknown_values(table, free)
        else:
            raise ItemfairError(
                f"No {role} column is among {quoted(header)}. Give its name or position with "
                f"{table.option(role)}."
            )
    thing, free = key(header[chosen["item"]]).removesuffix("id"), _free(table, chosen)
    own = [f"{thing.removesuffix('sku') or 'product'}{word}" for word in ("name", "title")]
    for names in own, ["title"], ["itemname", "name"]:
        if found := [at for at in free if key(header[at]) in names]:
            chosen.setdefault("name", found[0])


def _refuse_better_rival(table: Table, role: str, at: int, free: list[int]) -> None:
    """Stop if the ids are new in each order or row, while those of another such column recur."""
    sample, orders = table.sample, order_column(table) if role == "user" else []
    units = sample[orders[0]] if orders else range(len(sample[at]))

    def share_new(at: int) -> float:
        pairs = {pair for pair in zip(sample[at], units, strict=True) if pair[0]}
        return len(dict(pairs)) / len(pairs) if len(pairs) >= _ENOUGH_UNITS else math.nan

    others = [other for other in free if is_named(table.labels[other], role)]
    ids = (other for other in others if not key(table.labels[other]).endswith(("name", "title")))
    if share_new(at) == 1 and (better := [other for other in ids if share_new(other) < 0.8]):
        raise ItemfairError(f"The ids never recur. {rivals(table, [at, *better], role)}")


def order_column(table: Table) -> list[int]:
    """Return the column of orders' ids, if there is one. Shopify calls it Name."""
    keys = list(map(key, table.labels))
    shopify = [keys.index("name")] if {"name", "lineitemname"} <= set(keys) else []
    return shopify or named(keys, "order")[:1]


def _refuse_unknown_values(table: Table, free: list[int]) -> None:
    for label, cells, at in ((table.labels[at], table.sample[at], at) for at in free):
        # Many words end in "date", so there the cells must look like times too.
        worded = re.fullmatch(".+date", key(label)) and not mostly("moment", cells)
        known = is_named(label, "date", "row number", "item name", "order", "cancellation")
        if known or (is_named(label, "any time") and not worded) or _OTHER_ID.fullmatch(label):
            continue
        if mostly("number", cells):
            raise _unclear_value(table, at)
        if mostly("yes or no", cells):
            raise ItemfairError(
                f"Column {label!r} holds yes and no. If these are the values, write them as 1 "
                f"and 0. To count each row as 1, set {table.option('value')} to 'none'."
            )


def _by_position(table: Table, chosen: Columns, implicit: bool) -> None:
    """Add the other roles to `chosen`: user, item and value, in that order."""
    sample, free = table.sample, _free(table, chosen)
    while free and not "".join(sample[free[-1]]).strip():  # each line ends in a delimiter
        free.pop()
    width = len(free) + len(chosen)
    numbers = [
        at for at in free if mostly("number", sample[at]) and not mostly("moment", sample[at])
    ]
    flags = "{}, {} and {}".format(*map(table.option, ("user", "item", "value")))
    if width == 4 and 3 in numbers and 1 in free and set(sample[1]) <= {"0", "Q0"}:
        free.remove(1)  # TREC's judgments: query, 0, document, relevance
    elif "user" not in chosen and width > 3 and len(sample[0]) > 3 and counts_rows(sample[0]):
        raise ItemfairError(
            f"Column {table.labels[0]} may be a row number. Say which columns to read with {flags}."
        )
    elif not chosen and len(numbers) == width > _FEW_COLUMNS + 1:
        raise ItemfairError(
            f"The {width:,} columns of numbers look like a users × items table. If so, write one "
            f"row for each interaction. If not, choose the columns with {flags}."
        )
    for role in (role for role in ("user", "item") if role not in chosen):
        if not free:
            raise ItemfairError(f"No column with any content is left for the {role} ids.")
        chosen[role] = at = free.pop(0)
        holds = f"Column {table.labels[at]} holds {sample[at][0]!r}, which looks like"
        if mostly("date", sample[at]) or (free and mostly("unix time", sample[at], 1)):
            raise ItemfairError(
                f"{holds} a time. Say which column holds the {role} ids with {table.option(role)}."
            )
        if mostly("several", sample[at], 1):
            raise ItemfairError(
                f"{holds} several fields. If spaces are mixed with another separator, use one "
                f"throughout. If not, confirm the column with {table.option(role)}."
            )

    if "value" in chosen or implicit or not free:
        return
    others = [at for at in free[1:] if at in numbers]
    if mostly("moment", sample[free[0]]):
        if others:
            raise _unclear_value(table, others[0])
    elif free[0] in numbers and (
        width > _FEW_COLUMNS or "event" in chosen or any(len(set(sample[at])) > 1 for at in others)
    ):
        raise _unclear_value(table, free[0])  # it may as well be a category's id
    else:
        chosen["value"] = free[0]


def _events(table: Table, chosen: Columns, kinds: Sequence[str]) -> list[int]:
    """Return the free columns that may say what kind of event each row is."""
    labels, sample = table.labels, table.sample
    ids = named(labels, "user") + named(labels, "item") if table.header else [0, 1]
    free = [at for at in _free(table, chosen) if at not in ids]
    words = [at for at in free if not mostly("number", sample[at])]
    return (
        [at for at in words if mostly("event", sample[at])]
        or named(labels, "event", free)
        or named(labels, "action", words)
        or [at for at in words if any(cell.strip().lower() in kinds for cell in sample[at])]
    )


def _times(table: Table, free: list[int]) -> list[int]:
    """Return the free columns that may say when each interaction took place."""
    sample = table.sample
    moments = [at for at in free if mostly("moment", sample[at]) and not mostly("year", sample[at])]
    if not table.header:
        return moments
    # A "time" of small numbers is a duration.
    likely = [at for at in free if at in moments or not mostly("number", sample[at])]
    likely += [
        at for at in free if "date" in key(table.labels[at]) and mostly("serial", sample[at])
    ]
    return named(table.labels, "timestamp", free) or named(table.labels, "date", likely)


def _unclear_value(table: Table, at: int) -> ItemfairError:
    column = repr(table.labels[at])
    return ItemfairError(
        f"Column {column} holds numbers, which may or may not be the values. Set "
        f"{table.option('value')} to {column} if they are, or to 'none' to count each row as 1."
    )
