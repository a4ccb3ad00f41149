"""A `Table` from a file that is parsed a batch of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from itemfair import capacity
from itemfair.errors import ItemfairError
from itemfair.reading.table import SAMPLE_ROWS, Table, sample_of

Batches = Callable[[Sequence[int]], Iterator[pd.DataFrame]]  # of some columns, indexed by line


def batched_table(header: list[str] | None, width: int, batches: Batches, **parts: Any) -> Table:
    capacity.require_room(columns=width)
    first: list[pd.DataFrame] = []
    for batch in batches(range(width)):
        first.append(batch)
        if sum(map(len, first)) >= SAMPLE_ROWS:
            break
    if not any(map(len, first)):
        raise ItemfairError("The file is empty but for its header.")

    def load(positions: Sequence[int]) -> pd.DataFrame:
        return pd.concat(batches(positions))

    labels = header or range(1, width + 1)
    return Table(header, labels, sample_of(pd.concat(first)), load, "Line {}".format, **parts)


def in_batches(rows: Iterator[tuple[int, Any]]) -> Iterator[tuple[list[int], list[Any]]]:
    """Gather rows that follow the numbers of their lines."""
    while batch := list(islice(rows, 2**13)):
        yield [line for line, _ in batch], [row for _, row in batch]
