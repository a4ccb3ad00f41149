"""Other libraries' tables, as pandas."""

from typing import Any

import narwhals as nw
import pandas as pd


def to_pandas(X: Any) -> Any:
    """Turn a Polars, Arrow, LensKit or ranx table into pandas, and leave anything else alone."""
    if _is_of(X, "lenskit"):
        if hasattr(X, "interaction_table"):  # a Dataset
            return X.interaction_table(format="pandas", original_ids=True)
        if hasattr(X, "to_df"):  # an ItemListCollection, or one ItemList
            return X.to_df()
    if _is_of(X, "ranx"):  # its Qrels or its Run
        rows = [(user, *each) for user, own in X.to_dict().items() for each in own.items()]
        return pd.DataFrame(rows, columns=["user", "item", "score"])
    table = _foreign(X)
    if isinstance(table, nw.LazyFrame):
        table = table.collect()
    return X if table is None else table.to_pandas()


def _is_of(X: Any, package: str) -> bool:
    return any(kind.__module__.startswith(f"{package}.") for kind in type(X).__mro__)


def listed_items(X: Any) -> pd.Index:
    """Return the items of LensKit's `Dataset`, among which are some that its table lacks."""
    has_items = _is_of(X, "lenskit") and hasattr(getattr(X, "items", None), "ids")
    return pd.Index(X.items.ids() if has_items else [])


def column_labels(X: Any) -> list[Any]:
    """Return the names of a table's columns, without converting it. Anything else has none."""
    if (table := _foreign(X)) is not None:
        return list(table.collect_schema().names())
    if _is_of(X, "lenskit") or _is_of(X, "ranx"):
        return ["user", "item"]
    return list(X.columns) if isinstance(X, pd.DataFrame) else []


def _foreign(X: Any) -> nw.DataFrame[Any] | nw.LazyFrame[Any] | None:
    table = None if isinstance(X, pd.DataFrame) else nw.from_native(X, pass_through=True)
    return table if isinstance(table, nw.DataFrame | nw.LazyFrame) else None
