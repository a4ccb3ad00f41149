"""Which column of a log holds the users, the items, the values, and what else is read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from itemfair.errors import ItemfairError
from itemfair.reading.columns import (
    ITEM_NAME,
    ITEMS,
    TIME,
    USERS,
    VALUE,
    Choice,
    is_none,
    key,
    matching,
    position_of,
    quoted,
)
from itemfair.reading.events import option
from itemfair.reading.looks import (
    DATE,
    EVENT,
    MOMENT,
    NUMBER,
    SEVERAL,
    UNIX_TIME,
    YEAR,
    YES_OR_NO,
    counts_rows,
    mostly,
)

# RecBole's names, which serve where no usual one is
_RECBOLE_ITEM = re.compile(r"\w+_id:token")
_RECBOLE_VALUE = re.compile("(play|listen|click|view|repeat)times|numrepeat")
# The times of an interaction, as against those of a birth or a release
_STAMP = re.compile(".*timestamp(ms|utc)?|unix(review)?time|ts|epoch")
_WHEN = re.compile(
    "(event|rating|review|invoice|order|purchase|transaction|visit|utc)?(date|time|datetime)"
    "(ms|utc)?|(created|rated|played|viewed)(at|on)"
)
_EVENT = re.compile("(event|interaction|activity|behaviou?r)(type|name)?|action(type|name)")
_BOOKKEEPING = re.compile(r"|unnamed\d+|(row)?(id|index|number)|row|indexlevel\d+")
_OTHER_ID = re.compile(r".*([\W_](id|Id|ID)|[a-z](Id|ID))(:token)?")
_FEW_COLUMNS = 4  # a user, an item, a value and a time


@dataclass(frozen=True)
class Columns:
    """The position of each role, from 0, and the reason if the time has none."""

    user: int
    item: int
    value: int | None = None
    name: int | None = None
    event: int | None = None
    time: int | None = None
    time_problem: str | None = None


def choose_columns(
    header: Sequence[str] | None,
    sample: Sequence[Sequence[str]],
    choices: dict[str, Choice],
    flag: str = "--{}",
    first: int = 1,
    kinds: Sequence[str] = (),
) -> Columns:
    """Give each role its column, or say what the user has to decide.

    Args:
        header: the names of the columns, if they have names.
        sample: the first cells of each column.
        choices: the user's choice of column for each role, by name or position from 1.
        flag: how a message spells the option for a role.
        first: the number by which a message calls the first column, if there is no header.
        kinds: the events that the user wants to keep.
    """
    implicit = is_none(choices.get("value"))
    chosen = {
        role: position_of(choice, header, len(sample), flag.format(role))
        for role, choice in choices.items()
        if choice is not None and not (role in ("value", "time", "event") and is_none(choice))
    }
    for role, position in chosen.items():
        if (other := next(r for r in chosen if chosen[r] == position)) != role:
            raise ItemfairError(f"{flag.format(other)} and {flag.format(role)} name one column.")
    labels = [repr(header[i] if header else i + first) for i in range(len(sample))]
    if choices.get("event") is None and (events := _events(header, sample, chosen, kinds)):
        if len(events) > 1:
            raise ItemfairError(
                f"The columns {', '.join(labels[i] for i in events)} could each hold the kind of "
                f"event. Choose one with {flag.format('event')}, or set it to 'none'."
            )
        chosen["event"] = events[0]
    if header is None:
        _by_position(sample, chosen, implicit, flag, first)
    else:
        _by_name(header, sample, chosen, implicit, flag)

    problem = None
    free = [i for i in range(len(sample)) if i not in chosen.values()]
    if choices.get("time") is None and (times := _times(header, sample, free)):
        free = [i for i in free if i not in times]
        if len(times) == 1:
            chosen["time"] = times[0]
        else:
            problem = (
                f"The columns {', '.join(labels[i] for i in times)} could each hold the time. "
                f"Choose one with {flag.format('time')}."
            )
    # One set of options may serve a log of events and a clean file, which has no spare column.
    if kinds and "event" not in chosen and free:
        raise ItemfairError(
            f"{option(flag, 'keep_events')} needs the column of events. Give it with "
            f"{flag.format('event')}."
        )
    return Columns(**chosen, time_problem=problem)


def column_notes(columns: Columns, labels: Sequence[str | int]) -> dict[str, Any]:
    """Say, as JSON values, which columns were used and which were not."""
    roles = "user", "item", "value", "name", "time", "event"
    used = {role: getattr(columns, role) for role in roles}
    return {
        "columns": {role: None if i is None else labels[i] for role, i in used.items()},
        "ignored": [label for i, label in enumerate(labels) if i not in used.values()],
        "implicit": columns.value is None,
    } | ({"time_problem": columns.time_problem} if columns.time_problem else {})


def _by_name(
    header: Sequence[str],
    sample: Sequence[Sequence[str]],
    chosen: dict[str, int],
    implicit: bool,
    flag: str,
) -> None:
    """Add the other roles to `chosen`, by the names of the columns."""

    def free(*patterns: re.Pattern[str] | str) -> list[int]:
        return matching(
            ["" if i in chosen.values() else h for i, h in enumerate(header)], *patterns
        )

    roles = {"user": USERS, "item": ITEMS, "value": (VALUE, _RECBOLE_VALUE)}
    for role, patterns in roles.items():
        if role in chosen or (role == "value" and implicit):
            continue
        found = free(*patterns)
        if role == "item" and not found:
            found = [i for i in free(".+") if _RECBOLE_ITEM.fullmatch(header[i])]
        if len(found) > 1:
            raise ItemfairError(
                f"The columns {quoted([header[i] for i in found])} could each hold the {role}. "
                f"Choose one with {flag.format(role)}."
            )
        if found:
            chosen[role] = found[0]
        elif role != "value":
            raise ItemfairError(
                f"No {role} column is among {quoted(header)}. Give its name or position with "
                f"{flag.format(role)}."
            )

    if "value" not in chosen and not implicit:
        # Many words end in "date", so there the cells must look like times too.
        times = [i for i in free(TIME) if i not in free(".+date") or mostly(MOMENT, sample[i])]
        known = [*chosen.values(), *times, *free(_BOOKKEEPING), *free(ITEM_NAME)]
        for i, label in enumerate(header):
            if i in known or _OTHER_ID.fullmatch(label):
                continue
            if mostly(NUMBER, sample[i]):
                raise _unclear_value(repr(label), flag.format("value"))
            if mostly(YES_OR_NO, sample[i]):
                raise ItemfairError(
                    f"Column {label!r} holds yes and no. If these are the values, write them as 1 "
                    f"and 0. To count each row as 1, set {flag.format('value')} to 'none'."
                )

    thing = re.escape(key(header[chosen["item"]]).removesuffix("id"))
    if names := free(f"{thing}(name|title)", "title", "(item)?name"):
        chosen.setdefault("name", names[0])


def _by_position(
    sample: Sequence[Sequence[str]], chosen: dict[str, int], implicit: bool, flag: str, first: int
) -> None:
    """Add the other roles to `chosen`: user, item and value, in that order."""
    free = [i for i in range(len(sample)) if i not in chosen.values()]
    while free and not "".join(sample[free[-1]]).strip():  # each line ends in a delimiter
        free.pop()
    width = len(free) + len(chosen)
    numbers = [i for i in free if mostly(NUMBER, sample[i]) and not mostly(MOMENT, sample[i])]
    user, item, value = map(flag.format, ("user", "item", "value"))
    if width == 4 and 3 in numbers and 1 in free and set(sample[1]) <= {"0", "Q0"}:
        free.remove(1)  # TREC's judgments: query, 0, document, relevance
    elif "user" not in chosen and width > 3 and counts_rows(sample[0]):
        raise ItemfairError(
            f"Column {first} may be a row number. Say which columns to read with {user}, {item} "
            f"and {value}."
        )
    elif not chosen and len(numbers) == width > _FEW_COLUMNS + 1:
        raise ItemfairError(
            f"The {width:,} columns of numbers look like a users × items table. If so, write one "
            f"row for each interaction. If not, choose the columns with {user}, {item} and {value}."
        )
    for role in ("user", "item"):
        if role not in chosen:
            if not free:
                raise ItemfairError(f"No column with any content is left for the {role} ids.")
            chosen[role] = i = free.pop(0)
            holds = f"Column {i + first} holds {sample[i][0]!r}, which looks like"
            if mostly(DATE, sample[i]) or (free and all(map(UNIX_TIME.fullmatch, sample[i]))):
                raise ItemfairError(
                    f"{holds} a time. Say which column holds the {role} ids with "
                    f"{flag.format(role)}."
                )
            if all(SEVERAL.fullmatch(cell.strip()) for cell in sample[i]):
                raise ItemfairError(
                    f"{holds} several fields. If spaces are mixed with another separator, use one "
                    f"throughout. If not, confirm the column with {flag.format(role)}."
                )

    if "value" in chosen or implicit or not free:
        return
    others = [i for i in free[1:] if i in numbers]
    if mostly(MOMENT, sample[free[0]]):
        if others:
            raise _unclear_value(str(others[0] + first), value)
    elif free[0] in numbers and (
        width > _FEW_COLUMNS or "event" in chosen or any(len(set(sample[i])) > 1 for i in others)
    ):
        raise _unclear_value(str(free[0] + first), value)  # it may as well be a category's id
    else:
        chosen["value"] = free[0]


def _events(
    header: Sequence[str] | None,
    sample: Sequence[Sequence[str]],
    chosen: dict[str, int],
    kinds: Sequence[str],
) -> list[int]:
    """Return the free columns that may say what kind of event each row is."""
    ids = [0, 1] if header is None else matching(header, *USERS) + matching(header, *ITEMS)
    free = [i for i in range(len(sample)) if i not in [*chosen.values(), *ids]]
    words = [i for i in free if not mostly(NUMBER, sample[i])]
    return (
        [i for i in words if mostly(EVENT, sample[i])]
        or [i for i in matching(header or [], _EVENT) if i in free]
        or [i for i in matching(header or [], "action") if i in words]  # not the genre's 0 and 1
        or [i for i in words if any(cell.strip().lower() in kinds for cell in sample[i])]
    )


def _times(
    header: Sequence[str] | None, sample: Sequence[Sequence[str]], free: list[int]
) -> list[int]:
    """Return the free columns that may say when each interaction took place."""
    moments = [i for i in free if mostly(MOMENT, sample[i]) and not mostly(YEAR, sample[i])]
    if header is None:
        return moments
    return [i for i in matching(header, _STAMP) if i in free] or [
        i  # a "time" of small numbers is a duration
        for i in matching(header, _WHEN)
        if i in moments or (i in free and not mostly(NUMBER, sample[i]))
    ]


def _unclear_value(column: str, flag: str) -> ItemfairError:
    return ItemfairError(
        f"Column {column} holds numbers, which may or may not be the values. Set {flag} to "
        f"{column} if they are, or to 'none' to count each row as 1."
    )
