"""`Interactions` from a table of users × items."""

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from itemfair.arrays import as_sparse
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.reading.vocabulary import is_named, named

_FEW_COLUMNS = 10  # among more, an item may well be called "score"
_LONG_COLUMNS = 6  # a table of interactions seldom has more
_LEVELS = 11  # those of a rating from 0 to 10


def from_wide_frame(frame: pd.DataFrame) -> Interactions:
    """Build interactions from a users × items table, whose index and columns are the ids."""
    remedy = "If each row is one interaction, name its columns with itemfair.from_frame."
    labels = list(frame.columns)
    few = labels if len(labels) <= _FEW_COLUMNS else []
    roles = [at for at, label in enumerate(few) if is_named(label, "user", "item", "value")]
    others = (at for at, dtype in enumerate(frame.dtypes) if dtype.kind not in "biuf")
    text = [at for at in others if infer_dtype(frame.iloc[:, at]) == "string"]
    if suspects := roles or named(labels[:1], "user id") or text:
        raise ItemfairError(
            f"This was to be read as users × items, but the column {labels[suspects[0]]!r} does "
            f"not look like an item. {remedy} If it holds the users, make it the index."
        )
    for role, ids in ("user", frame.index), ("item", frame.columns):
        if ids.has_duplicates:
            raise ItemfairError(
                f"The {role} {ids[ids.duplicated()][0]!r} labels more than one row or column of "
                f"this users × items table. {remedy}"
            )
    if 2 <= len(labels) <= _LONG_COLUMNS and all(t.kind in "iu" for t in frame.dtypes.iloc[:2]):
        shape = f"{len(frame):,} users × {len(labels)} items"
        if len(np.unique(frame.iloc[:, :2].dropna())) > _LEVELS:
            raise ItemfairError(
                "The first two columns of this table look like ids. If each row is one "
                "interaction, pass itemfair.from_frame(table), and name the columns if need be. "
                f"If it is {shape}, pass table.astype(float)."
            )
    return Interactions(
        as_sparse(frame.to_numpy(float, na_value=np.nan)), frame.index, frame.columns
    )
