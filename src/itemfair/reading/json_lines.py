"""The rows of a file with one JSON object on each line."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from itemfair.errors import ItemfairError
from itemfair.reading.text import Rows, numbered_lines

_decode = json.JSONDecoder(parse_float=Decimal).decode  # an id such as 1.10 keeps its digits


def read_objects(blocks: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object, after the number of its line."""
    for line, text in numbered_lines(blocks):
        try:
            found = _decode(text)
        except (ValueError, ArithmeticError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise ItemfairError(
                f"Line {line} is not one whole JSON object. Write one on each line, such as "
                '{"user": "ann", "item": "tea"}, with no brackets or commas around them.'
            )
        yield line, found


def read_rows(blocks: Iterable[str], keys: list[str]) -> Rows:
    """Yield the objects' values as text. One that is null or absent is empty."""
    for line, found in read_objects(blocks):
        yield line, ["" if value is None else str(value) for value in map(found.get, keys)]
