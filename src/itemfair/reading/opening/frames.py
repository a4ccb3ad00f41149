"""A `Table` from a DataFrame or a mapping."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.reading.table import Table, sample_of

# The labels that pandas, Arrow and Polars give for want of a header
_UNNAMED = int, "f{}".format, "column_{}".format, lambda at: f"column_{at + 1}"


def frame_table(frame: pd.DataFrame, place: Callable[[int], str] | None = None) -> Table:
    labels = list(frame.columns)
    unnamed = any(all(label == spell(at) for at, label in enumerate(labels)) for spell in _UNNAMED)
    header = None if unnamed else list(map(str, labels))

    def load(positions: Sequence[int]) -> pd.DataFrame:
        columns = pd.DataFrame({at: frame.iloc[:, at] for at in positions}, copy=False)
        columns.index = pd.RangeIndex(len(frame))  # `reset_index` would copy them in pandas 2
        return columns

    place = place or (lambda row: f"The row with index {frame.index[row]} (position {row})")
    return Table(
        header, header or labels, sample_of(frame), load, place, {"format": "frame"}, "`{}=`"
    )


def mapping_table(mapping: Mapping[Any, Any] | pd.Series) -> Table:
    """Return two columns with no header: the keys, and their values."""
    if not isinstance(mapping, pd.Series):
        values = np.fromiter(mapping.values(), object, len(mapping))
        # LensKit's keys are tuples of one id.
        ids = [key[0] if isinstance(key, tuple) and len(key) == 1 else key for key in mapping]
        mapping = pd.Series(values, pd.Index(ids, tupleize_cols=False), object)
    keys = mapping.index
    frame = pd.DataFrame({0: keys, 1: mapping.reset_index(drop=True)})
    table = frame_table(frame, lambda row: f"The entry for '{keys[row]}'")
    return replace(table, labels=[keys.name, mapping.name], notes=table.notes | {"mapping": True})
