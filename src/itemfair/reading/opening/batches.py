"""A `Table` from a file that is parsed a batch of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from itemfair import capacity
from itemfair.reading.table import SAMPLE_ROWS, Table, sample_of

Batches = Callable[[Sequence[int]], Iterator[pd.DataFrame]]  # of some columns, indexed by line


def batched_table(header: list[str] | None, width: int, batches: Batches, **parts: Any) -> Table:
    capacity.require_room(columns=width)
    first: list[pd.DataFrame] = []
    for batch in batches(range(width)):
        first.append(batch)
        if sum(map(len, first)) >= SAMPLE_ROWS:
            break
    sample = sample_of(pd.concat(first) if first else pd.DataFrame(columns=range(width)))

    def load(positions: Sequence[int]) -> pd.DataFrame:
        return pd.concat(batches(positions))

    return Table(header, header or range(1, width + 1), sample, load, "Line {}".format, **parts)


def in_batches(rows: Iterator[tuple[int, Any]]) -> Iterator[tuple[list[int], list[Any]]]:
    """Gather rows that follow the numbers of their lines."""
    while batch := list(islice(rows, 2**13)):
        yield [line for line, _ in batch], [row for _, row in batch]
