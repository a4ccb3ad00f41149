"""Interactions from a matrix, or from a table: long (a row for each) or wide (users × items)."""

from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from itemfair.arrays import Array, as_sparse
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.reading.cells import Cells, as_text
from itemfair.reading.columns import ITEMS, USER, USERS, VALUE, Choice, matching
from itemfair.reading.events import Kinds, chosen_rows, kinds_of, row_counts
from itemfair.reading.id_cells import GAPS, are_gaps
from itemfair.reading.roles import choose_columns, column_notes
from itemfair.reading.times import kept_times, read_times, seconds

_KEYWORD = "`{}=`"
_SAMPLE_ROWS = 1000
_FEW_COLUMNS = 10  # among more, an item may well be called "score"
_LONG_COLUMNS = 6  # a table of interactions seldom has more
_LEVELS = 11  # those of a rating from 0 to 10


def as_interactions(X: Any) -> Interactions:
    """Read anything that `fit` takes. The ids of a matrix are its positions."""
    X = to_pandas(X)
    if isinstance(X, Interactions):
        return X
    if isinstance(X, pd.DataFrame):
        return from_frame(X) if is_long(X) else from_wide_frame(X)
    matrix = as_sparse(X).copy()
    return Interactions(matrix, *map(pd.RangeIndex, matrix.shape))


def to_pandas(X: Any) -> Any:
    """Turn a Polars, Arrow or LensKit table into pandas, and leave anything else alone."""
    if any(kind.__module__.startswith("lenskit.") for kind in type(X).__mro__):
        if hasattr(X, "interaction_table"):  # a Dataset
            return X.interaction_table(format="pandas", original_ids=True)
        if hasattr(X, "to_df"):  # an ItemListCollection
            return X.to_df()
    table = _foreign(X)
    if isinstance(table, nw.LazyFrame):
        table = table.collect()
    return X if table is None else table.to_pandas()


def is_long(frame: object) -> bool:
    """Tell whether this is a table with usual names for a user and an item column."""
    if (table := _foreign(frame)) is not None:
        labels = table.collect_schema().names()
    else:
        labels = list(frame.columns) if isinstance(frame, pd.DataFrame) else []
    return bool(matching(labels, *USERS) and matching(labels, *ITEMS))


def _foreign(X: Any) -> nw.DataFrame[Any] | nw.LazyFrame[Any] | None:
    table = None if isinstance(X, pd.DataFrame) else nw.from_native(X, pass_through=True)
    return table if isinstance(table, nw.DataFrame | nw.LazyFrame) else None


def _is_unnamed(frame: pd.DataFrame) -> bool:
    """Tell whether the labels are those that pandas, Polars or Arrow give for want of a header."""
    return any(
        all(label == spell(i) for i, label in enumerate(frame.columns))
        for spell in (int, "f{}".format, "column_{}".format, lambda i: f"column_{i + 1}")
    )


def from_frame(
    frame: Any,
    *,
    user: Choice = None,
    item: Choice = None,
    value: Choice = None,
    time: Choice = None,
    event: Choice = None,
    keep_events: Kinds = None,
    skip_anonymous: bool = False,
) -> Interactions:
    """Build interactions from a pandas, Polars or Arrow table, keeping the ids as they are.

    Columns are found as in a file, or chosen by name or by position from 1. An integer that is
    the label of a column means that column. `value="none"` counts each row as 1. The other
    options are those of `read_interactions`.
    """
    frame = to_pandas(frame)
    if frame.empty:
        raise ItemfairError("The DataFrame is empty.")
    header = [str(label) for label in frame.columns]
    sample = [list(map(str, cells.dropna())) for _, cells in frame.head(_SAMPLE_ROWS).items()]
    choices: dict[str, Choice] = {}
    given = {"user": user, "item": item, "value": value, "time": time, "event": event}
    for role, choice in given.items():
        labels: list[Any] = header if isinstance(choice, str) else list(frame.columns)
        choices[role] = labels.index(choice) + 1 if labels.count(choice) == 1 else choice
    by_position = _is_unnamed(frame) and (user is None or item is None)
    first = int(frame.columns[0] != 0)
    kinds, named = kinds_of(keep_events), None if by_position else header
    columns = replace(choose_columns(named, sample, choices, _KEYWORD, first, kinds), name=None)

    chosen = np.ones(len(frame), dtype=bool)
    if columns.event is not None:
        chosen = _events(frame.iloc[:, columns.event], kinds)
    known = ~_is_missing(frame.iloc[:, columns.user]) if skip_anonymous else True
    if not (kept := chosen & known).any():
        raise ItemfairError("No row has a user id. Choose another column with `user=`.")
    frame = frame if kept.all() else frame[kept]

    users = _ids(frame.iloc[:, columns.user], "user")
    items = _ids(frame.iloc[:, columns.item], "item")
    values = np.ones(len(frame)) if columns.value is None else _values(frame.iloc[:, columns.value])
    times, columns = kept_times(columns, time, lambda i: _times(frame.iloc[:, i]))
    data = Interactions.from_columns(users, items, values, times)
    notes = {"format": "frame", **column_notes(columns, header), **row_counts(chosen, kept)}
    return replace(data, notes=notes | data.notes)


def _ids(cells: pd.Series, role: str) -> pd.Series:
    """Return ids of a plain type. Categories would sort in their own order, not in the ids'."""
    skip = " To skip such rows, use itemfair.from_frame(table, skip_anonymous=True)."
    _refuse(cells, _is_missing(cells), f"has no {role} id", skip if role == "user" else "")
    if isinstance(cells.dtype, pd.CategoricalDtype | pd.ArrowDtype):
        cells = pd.Series(cells.to_numpy(), cells.index, name=cells.name)
    if cells.dtype.kind == "f":  # as pandas makes a column of whole numbers with a gap
        rounded = np.spacing(np.abs(cells.to_numpy())) > 1
        _refuse(cells, rounded, f"has a {role} id that has lost digits", " Read the ids as text.")
    return cells


def _is_missing(cells: pd.Series) -> Array:
    missing = cells.isna().to_numpy()
    if cells.dtype.kind in "iuf" or not cells.isin(["", *GAPS]).any():
        return missing
    ids = pd.Index(cells.dropna().unique()).astype(str)
    return missing | cells.isin(ids[are_gaps(pa.array(ids.tolist(), pa.string()))]).to_numpy()


def _events(cells: pd.Series, kinds: list[str]) -> Array:
    texts = as_text(pa.chunked_array([pa.array(cells.astype("string"))]))
    try:
        return chosen_rows(Cells(texts, "Row"), str(cells.name), kinds, _KEYWORD)
    except ItemfairError as error:  # the table may have come by way of `fit` or `evaluate`
        raise ItemfairError(f"{error} These are options of itemfair.from_frame.") from None


def _values(cells: pd.Series) -> Array:
    if cells.dtype.kind in "Mmc":
        raise ItemfairError(
            f"Column {cells.name!r} holds {cells.dtype}, not real numbers. Choose another with "
            "`value=`, or set it to 'none' to count each row as 1."
        )
    values = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=np.float64, na_value=np.nan)
    _refuse(cells, ~np.isfinite(values), "has a value that is not a finite number")
    return values


def _times(cells: pd.Series) -> Array:
    _refuse(cells, cells.isna().to_numpy(), "has no time")
    if cells.dtype.kind == "M":
        return seconds(cells)
    plain = cells.to_numpy() if cells.dtype.kind in "iuf" else cells.astype(str).to_numpy()
    return read_times(Cells(as_text(pa.chunked_array([pa.array(plain)])), "Row"))


def _refuse(cells: pd.Series, faulty: Array, fault: str, remedy: str = "") -> None:
    if faulty.any():
        row = int(faulty.argmax())
        raise ItemfairError(
            f"The row with index {cells.index[row]} (position {row}) {fault}: column "
            f"{cells.name!r} holds '{cells.iloc[row]}'.{remedy}"
        )


def from_wide_frame(frame: pd.DataFrame) -> Interactions:
    """Build interactions from a users × items table, whose index and columns are the ids."""
    remedy = "If each row is one interaction, name its columns with itemfair.from_frame."
    labels = list(frame.columns)
    roles = matching(labels, *USERS, *ITEMS, VALUE) if len(labels) <= _FEW_COLUMNS else []
    others = (at for at, dtype in enumerate(frame.dtypes) if dtype.kind not in "biuf")
    text = [at for at in others if infer_dtype(frame.iloc[:, at]) == "string"]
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
