"""The usual names of columns, and finding a column by its name or position."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from itemfair.errors import ItemfairError

Choice: TypeAlias = str | int | None

# Usual names, as `key` spells them.
_PERSON = "user|customer|member|reviewer|visitor|listener|reader|person|client|account|profile"
THING = "item|movie|film|artist|song|track|album|product|book|game|anime|article|video|business"
USER = re.compile(f"({_PERSON})(id)?|uid")
ITEM = re.compile(f"({THING})(id)?|iid|asin|isbn|sku")
USER_NAME = re.compile(f"({_PERSON})name")
ITEM_NAME = re.compile(f"({THING})(name|title)|title")
OTHER_USER = re.compile(f".+(user|customer|visitor)id|({_PERSON})(code|key|no|number)|userpseudoid")
OTHER_ITEM = re.compile(f".+(item|product)id|({THING}|stock)(code|key|no|number)")
# Each pattern serves where no column fits those before it.
USERS, ITEMS = (USER, USER_NAME, OTHER_USER), (ITEM, ITEM_NAME, OTHER_ITEM)
VALUE = re.compile(
    f"({THING}|user)?(rating|score)s?|value|weight|stars|overall|label|quantity"
    "|(play|listen|click|view)(s|count)|count"
)
TIME = re.compile(
    ".*(timestamp|date|datetime)(ms|utc)?|(unix|event|unixreview|review)?time|ts|epoch"
    "|(created|updated|rated|played|viewed)(at|on)?|day|month|year"
)
_USUAL = (*USERS, *ITEMS, VALUE, TIME, re.compile("id|name"))


def key(label: object) -> str:
    """Spell a column's name without case, punctuation or RecBole's type."""
    return re.sub(r":(token|float)(_seq)?$|[\W_]", "", str(label).casefold())


def is_none(choice: Choice) -> bool:
    return isinstance(choice, str) and choice.casefold() == "none"


def is_usual(label: str) -> bool:
    return any(pattern.fullmatch(key(label)) for pattern in _USUAL)


def matching(header: Sequence[str], *patterns: re.Pattern[str] | str) -> list[int]:
    """Return the columns whose names fit the first pattern that any name fits."""
    for pattern in patterns:
        if found := [i for i, label in enumerate(header) if re.fullmatch(pattern, key(label))]:
            return found
    return []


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
    found = [i for i, label in labels if label == text]
    found = found or [i for i, label in labels if key(label) == key(text)]
    if len(found) != 1:
        raise ItemfairError(
            f"{flag} asks for {text!r}, and {len(found) or 'no'} columns have that name. Give a "
            f"position, from 1, or one of {quoted(header)}."
        )
    return found[0]


def quoted(labels: Sequence[str]) -> str:
    return ", ".join(repr(label[:40]) for label in labels[:12]) + ", …" * (len(labels) > 12)
