"""Other libraries' tables, as pandas."""

from typing import Any

import narwhals as nw
import pandas as pd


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


def column_labels(X: Any) -> list[Any]:
    """Return the names of a table's columns, without converting it. Anything else has none."""
    if (table := _foreign(X)) is not None:
        return list(table.collect_schema().names())
    return list(X.columns) if isinstance(X, pd.DataFrame) else []


def _foreign(X: Any) -> nw.DataFrame[Any] | nw.LazyFrame[Any] | None:
    table = None if isinstance(X, pd.DataFrame) else nw.from_native(X, pass_through=True)
    return table if isinstance(table, nw.DataFrame | nw.LazyFrame) else None
