"""The user's choice of columns, by name or by position."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from itemfair.errors import ItemfairError
from itemfair.reading.table import Table
from itemfair.reading.vocabulary import key

Choice: TypeAlias = str | int | None


def is_none(choice: object) -> bool:
    return isinstance(choice, str) and choice.casefold() == "none"


def chosen_columns(table: Table, choices: Mapping[str, Choice]) -> dict[str, int]:
    """Return the position of each role for which the user has chosen a column."""
    chosen: dict[str, int] = {}
    for role, choice in choices.items():
        if choice is not None:
            at = position_of(choice, table.header, table.width, table.option(role))
            if other := next((other for other in chosen if chosen[other] == at), None):
                raise ItemfairError(
                    f"{table.option(other)} and {table.option(role)} name one column."
                )
            chosen[role] = at
    return chosen


def position_of(choice: str | int, header: Sequence[str] | None, width: int, flag: str) -> int:
    text, labels = str(choice).strip(), list(enumerate(header or ()))
    if text.isdecimal():
        if not 1 <= int(text) <= width:
            raise ItemfairError(f"{flag} asks for column {text}, but they run from 1 to {width}.")
        return int(text) - 1
    if header is None:
        raise ItemfairError(
            f"{flag} asks for {text!r}, but no header was found. Give the column's position, "
            "from 1, or give --header."
        )
    found = [at for at, label in labels if label == text]
    found = found or [at for at, label in labels if key(label) == key(text)]
    if len(found) != 1:
        raise ItemfairError(
            f"{flag} asks for {text!r}, and {len(found) or 'no'} columns have that name. Give a "
            f"position, from 1, or one of {quoted(header)}."
        )
    return found[0]


def rivals(table: Table, found: Sequence[int], what: str, role: str | None = None) -> str:
    """Say that several columns fit one role."""
    labels, flag = quoted([table.labels[at] for at in found]), table.option(role or what)
    return f"The columns {labels} could each hold the {what}. Choose one with {flag}."


def quoted(labels: Sequence[object]) -> str:
    return ", ".join(repr(label)[:42] for label in labels[:12]) + ", …" * (len(labels) > 12)
