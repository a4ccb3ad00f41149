"""Which rows of a log of events are choices. A purchase is one, and an impression is not."""

import warnings
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow.compute as pc

from itemfair.arrays import Array
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.reading.columns.choice import quoted
from itemfair.reading.table import Cells, unpadded

Kinds: TypeAlias = str | int | Sequence[str | int] | None


def kinds_of(keep: Kinds) -> list[str]:
    """Read "purchase,cart", or a list of such names."""
    if keep is None:
        return []
    names = str(keep).split(",") if isinstance(keep, str | int) else map(str, keep)
    return [name.strip().lower() for name in names]


def chosen_rows(cells: Cells, kinds: list[str]) -> Array:
    """Mark the rows of some kinds of event. If none is named, all must be of one kind."""
    (codes, texts), table = cells.distinct, cells.table
    names = pc.utf8_lower(unpadded(texts)).to_pylist()
    found, keep = sorted(set(names)), table.option("keep_events")
    holds = f"Column {table.labels[cells.at]!r} holds the events {quoted(found)}"
    if not kinds and len(found) > 1:
        raise ItemfairError(
            f"{holds}, which may not all be choices: an impression is none. Name those that count "
            f"with {keep}, with commas between them, or set {table.option('event')} to 'none' to "
            f"count every row.{table.whose_options}"
        )
    if absent := [kind for kind in kinds if kind not in found]:
        problem = f"{holds}, but not {quoted(absent)}. Check {keep}."
        if absent == kinds:
            raise ItemfairError(problem)
        warnings.warn(problem, ItemfairWarning, stacklevel=3)
    return np.isin(names, kinds or found)[codes]
