"""A file with one JSON object on each line, or with one object that maps ids to values."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from numbers import Number
from typing import Any

import pandas as pd

from itemfair import capacity
from itemfair.errors import ItemfairError
from itemfair.reading.opening.batches import batched_table, in_batches
from itemfair.reading.opening.frames import mapping_table
from itemfair.reading.opening.text import Text
from itemfair.reading.table import SAMPLE_ROWS, TEXT, Table
from itemfair.reading.vocabulary import named

_BYTES_PER_CHARACTER = 30  # of JSON, once it is Python's objects


class _Float(float):
    """A number that keeps its digits, as an id such as 1.10 must."""

    def __init__(self, digits: str) -> None:
        self.digits = digits

    def __str__(self) -> str:
        return self.digits


_decode = json.JSONDecoder(parse_float=_Float).decode


def json_table(text: Text) -> Table:
    first = [found for _, found in islice(_objects(text), SAMPLE_ROWS)]
    keys = list(dict.fromkeys(key for found in first for key in found))
    is_row = named(keys, "user") or (named(keys, "item id") and named(keys, "group"))
    is_rule = len(named(keys, "rule")) == len(keys)
    if len(first) == 1 and not (is_row or is_rule):
        return mapping_table(first[0])

    def holding(kind: Any) -> frozenset[int]:
        found = (any(isinstance(row.get(key), kind) for row in first) for key in keys)
        return frozenset(at for at, holds in enumerate(found) if holds)

    nested = holding(list | dict)

    def column(rows: Sequence[dict[str, Any]], at: int) -> pd.Series:
        values = [row.get(keys[at]) for row in rows]
        if at in nested:
            return pd.Series(values, dtype=object)
        return pd.Series(["" if value is None else str(value) for value in values], dtype=TEXT)

    def batches(positions: Sequence[int]) -> Iterator[pd.DataFrame]:
        for lines, rows in in_batches(_objects(text)):
            yield pd.DataFrame({at: column(rows, at) for at in positions}).set_axis(lines)

    notes = {"format": "json lines"}
    return batched_table(keys, len(keys), batches, notes=notes, typed=holding(Number))


def _objects(text: Text) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object, after the number of its line. Only a file's one object may span lines."""
    room = capacity.available_memory() // _BYTES_PER_CHARACTER
    lines = text.lines(room)
    for at, (line, own) in enumerate(lines):
        if (found := _object(own)) is None and not at:
            parts, size = [own], len(own)
            for _, part in lines:
                parts.append(part)
                if (size := size + len(part)) > room:
                    raise ItemfairError(
                        "The JSON needs too much memory. Save it as CSV or Parquet."
                    )
            found = _object("".join(parts))
        if found is None:
            raise ItemfairError(
                f"Line {line} is not one whole JSON object. Write one on each line, such as "
                '{"user": "ann", "item": "tea"}, with no brackets or commas around them.'
            )
        yield line, found


def _object(text: str) -> dict[str, Any] | None:
    try:
        return found if isinstance(found := _decode(text), dict) else None
    except (ValueError, RecursionError):
        return None
