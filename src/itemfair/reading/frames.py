"""Interactions from a DataFrame, long (a row for each) or wide (users × items)."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, as_sparse
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.interactions import Interactions
from itemfair.reading.columns import (
    ITEMS,
    USER,
    USERS,
    VALUE,
    Choice,
    choose_columns,
    column_notes,
    matching,
)

_SAMPLE_ROWS = 1000
_FEW_COLUMNS = 10  # among more, an item may well be called "score"


def is_long(frame: object) -> bool:
    """Tell whether this is a DataFrame with usual names for a user and an item column."""
    if not isinstance(frame, pd.DataFrame):
        return False
    return bool(matching(frame.columns, *USERS) and matching(frame.columns, *ITEMS))


def from_frame(
    frame: pd.DataFrame, *, user: Choice = None, item: Choice = None, value: Choice = None
) -> Interactions:
    """Build interactions, keeping the ids as they are.

    Columns are found as in a file, or chosen by name or by position from 1. An integer that is
    the label of a column means that column. `value="none"` counts each row as 1.
    """
    if frame.empty:
        raise ItemfairError("The DataFrame is empty.")
    header = [str(label) for label in frame.columns]
    sample = [list(map(str, cells.dropna())) for _, cells in frame.head(_SAMPLE_ROWS).items()]
    choices: dict[str, Choice] = {}
    for role, choice in {"user": user, "item": item, "value": value}.items():
        labels: list[Any] = header if isinstance(choice, str) else list(frame.columns)
        choices[role] = labels.index(choice) + 1 if labels.count(choice) == 1 else choice
    columns = replace(choose_columns(header, sample, choices, flag="`{}=`"), name=None)

    users, items = frame.iloc[:, columns.user], frame.iloc[:, columns.item]
    for role, ids in (("user", users), ("item", items)):
        _refuse(ids, (ids.isna() | ids.isin([""])).to_numpy(), f"has no {role} id")
    values = np.ones(len(frame)) if columns.value is None else _values(frame.iloc[:, columns.value])
    data = Interactions.from_columns(_plain(users), _plain(items), values)
    notes = {"format": "frame", **column_notes(columns, header), "rows": len(frame)}
    return replace(data, notes=notes | data.notes)


def _plain(ids: pd.Series) -> Any:
    """Undo a categorical type, whose ids would sort in the order of its categories."""
    return ids.astype(ids.cat.categories.dtype) if ids.dtype == "category" else ids


def _values(cells: pd.Series) -> Array:
    if cells.dtype.kind in "Mmc":
        raise ItemfairError(
            f"Column {cells.name!r} holds {cells.dtype}, not real numbers. Choose another with "
            "`value=`, or set it to 'none' to count each row as 1."
        )
    values = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=np.float64, na_value=np.nan)
    _refuse(cells, ~np.isfinite(values), "has a value that is not a finite number")
    return values


def _refuse(cells: pd.Series, faulty: Array, fault: str) -> None:
    if faulty.any():
        row = int(faulty.argmax())
        raise ItemfairError(
            f"The row with index {cells.index[row]} (position {row}) {fault}: column "
            f"{cells.name!r} holds '{cells.iloc[row]}'."
        )


def from_wide_frame(frame: pd.DataFrame) -> Interactions:
    """Build interactions from a users × items table, whose index and columns are the ids."""
    remedy = "If each row is one interaction, name its columns with itemfair.from_frame."
    labels = list(frame.columns)
    roles = matching(labels, *USERS, *ITEMS, VALUE) if len(labels) <= _FEW_COLUMNS else []
    text = [at for at, dtype in enumerate(frame.dtypes) if isinstance(dtype, pd.StringDtype)]
    if suspects := roles or matching(labels[:1], USER) or text:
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
    if len(labels) == 3 and all(dtype.kind in "iu" for dtype in frame.dtypes.iloc[:2]):
        message = f"This table was read as {len(frame):,} users × 3 items. {remedy}"
        warnings.warn(message, ItemfairWarning, stacklevel=4)
    return Interactions(
        as_sparse(frame.to_numpy(float, na_value=np.nan)), frame.index, frame.columns
    )
