"""Which column of a log holds the users, the items, the values, the times and the names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from itemfair.reading.looks import (
    DATE,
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
_BOOKKEEPING = re.compile(r"|unnamed\d+|(row)?(id|index|number)|row|indexlevel\d+")
_OTHER_ID = re.compile(r".*([\W_](id|Id|ID)|[a-z](Id|ID))(:token)?")
_FEW_COLUMNS = 5  # a user, an item, a value, a time and one more


@dataclass(frozen=True)
class Columns:
    """The position of each role, from 0, and what is doubtful about the choice."""

    user: int
    item: int
    value: int | None
    name: int | None = None
    doubts: tuple[str, ...] = ()
    time: int | None = None
    time_problem: str | None = None


def choose_columns(
    header: Sequence[str] | None,
    sample: Sequence[Sequence[str]],
    choices: dict[str, Choice],
    flag: str = "--{}",
    first: int = 1,
) -> Columns:
    """Give each role its column, or say what the user has to decide.

    Args:
        header: the names of the columns, if they have names.
        sample: the first cells of each column.
        choices: the user's choice for user, item, value, name and time, by name or position from 1.
        flag: how a message spells the option for a role.
        first: the number by which a message calls the first column, if there is no header.
    """
    implicit = is_none(choices.get("value"))
    chosen = {
        role: position_of(choice, header, len(sample), flag.format(role))
        for role, choice in choices.items()
        if choice is not None and not (role in ("value", "time") and is_none(choice))
    }
    for role, position in chosen.items():
        if (other := next(r for r in chosen if chosen[r] == position)) != role:
            raise ItemfairError(f"{flag.format(other)} and {flag.format(role)} name one column.")
    if header is None:
        columns = _by_position(sample, chosen, implicit, flag, first)
    else:
        columns = _by_name(header, sample, chosen, implicit, flag)
    if choices.get("time") is not None:
        return replace(columns, time=chosen.get("time"))
    times = _times(header, sample, [i for i in range(len(sample)) if i not in chosen.values()])
    if len(times) > 1:
        listed = quoted([header[i] if header else str(i + first) for i in times])
        problem = f"The columns {listed} could each hold the time."
        return replace(columns, time_problem=f"{problem} Choose one with {flag.format('time')}.")
    return replace(columns, time=times[0] if times else None)


def column_notes(columns: Columns, labels: Sequence[str | int]) -> dict[str, Any]:
    """Say, as JSON values, which columns were used and which were not."""
    used = {role: getattr(columns, role) for role in ("user", "item", "value", "name", "time")}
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
) -> Columns:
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
    return Columns(chosen["user"], chosen["item"], chosen.get("value"), chosen.get("name"))


def _by_position(
    sample: Sequence[Sequence[str]], chosen: dict[str, int], implicit: bool, flag: str, first: int
) -> Columns:
    free = [i for i in range(len(sample)) if i not in chosen.values()]
    while free and not "".join(sample[free[-1]]).strip():  # each line ends in a delimiter
        free.pop()
    numbers = [i for i in free if mostly(NUMBER, sample[i]) and not mostly(MOMENT, sample[i])]
    user, item, value = map(flag.format, ("user", "item", "value"))
    doubts = []
    if "user" not in chosen and len(sample) > 3 and counts_rows(sample[0]):
        doubts.append(
            f"Column {first} may be a row number. If so, give {user}, {item} and {value}."
        )
    if not chosen and len(free) > _FEW_COLUMNS and all(mostly(NUMBER, sample[i]) for i in free):
        doubts.append(
            f"The {len(free):,} columns of numbers look like a users × items table, but each row "
            f"was read as one interaction. If that is right, say so with {user} and {item}; if "
            "not, write one row for each interaction."
        )
    for role in ("user", "item"):
        if role not in chosen:
            if not free:
                raise ItemfairError(f"No column with any content is left for the {role} ids.")
            chosen[role] = i = free.pop(0)
            holds = f"Column {i + first} holds {sample[i][0]!r}, which looks like"
            remedy = f"Say which column holds the {role} ids with {flag.format(role)}."
            if mostly(DATE, sample[i]):
                raise ItemfairError(f"{holds} a time. {remedy}")
            if all(SEVERAL.fullmatch(cell.strip()) for cell in sample[i]):
                raise ItemfairError(
                    f"{holds} several fields. If spaces are mixed with another separator, use one "
                    f"throughout. If not, confirm the column with {flag.format(role)}."
                )
            if free and all(map(UNIX_TIME.fullmatch, sample[i])):
                doubts.append(f"{holds} a time. {remedy}")

    if "value" not in chosen and not implicit and free:
        others = [str(i + first) for i in free[1:] if i in numbers]
        if not mostly(MOMENT, sample[free[0]]):
            chosen["value"] = free[0]
            if not doubts and any(len(set(sample[i])) > 1 for i in free[1:] if i in numbers):
                doubts.append(
                    f"With no header, column {free[0] + first} was assumed to hold the values, "
                    f"but there are also numbers in {', '.join(others)}. Choose with {value}."
                )
        elif others:
            raise _unclear_value(others[0], value)
        else:
            doubts.append(
                f"Column {free[0] + first} looks like a time, so each row counts as 1. If it "
                f"holds the values, give {value} {free[0] + first}."
            )
    return Columns(
        chosen["user"], chosen["item"], chosen.get("value"), chosen.get("name"), tuple(doubts)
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
