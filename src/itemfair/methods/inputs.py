"""Reading what a model is handed, and matching it to the ids that the model was fitted on."""

import os
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from itemfair.arrays import Array, as_sparse
from itemfair.data.frames import to_pandas
from itemfair.data.ids import comparable, positions
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.reading.interactions import from_frame, is_long
from itemfair.reading.matrices import from_wide_frame


def to_fit(model: BaseEstimator, X: Any) -> Interactions:
    """Read any kind of input, and note on the model what scikit-learn wants to know of it."""
    if isinstance(X := _read(X), Interactions):
        vars(model).pop("feature_names_in_", None)
        return X
    return _validated(model, X, reset=True)


def to_transform(model: BaseEstimator, X: Any) -> Interactions:
    """Read input after fitting, with its items in the model's order, by scikit-learn's rules.

    Those insist on the text labels that `fit` saw, in their order.
    """
    X = _read(X)
    if isinstance(X, pd.DataFrame) and _has_ids(model, X):
        X = from_wide_frame(X)
    if isinstance(X, Interactions):
        return _aligned(X, model.item_ids_)
    return _validated(model, X, reset=False)


def by_id(model: BaseEstimator, X: Any) -> Interactions:
    """Read input after fitting, matching even the columns that scikit-learn would insist on."""
    if isinstance(X := _read(X), pd.DataFrame) and hasattr(model, "feature_names_in_"):
        X = from_wide_frame(X)
    return to_transform(model, X)


def is_by_interaction(X: Any) -> bool:
    """Tell whether a row of the input is an interaction, rather than a user."""
    return isinstance(X, Interactions) or is_long(X)


def find_users(users: Any, fitted: pd.Index, unknown: str) -> tuple[pd.Index, Array]:
    """Return the users to serve, and their positions among the fitted ones, or −1."""
    ids = _ids(users, "users")
    rows = positions(ids, fitted)
    if unknown == "error" and (rows < 0).any():
        raise ItemfairError(
            f"User {ids[rows < 0].tolist()[0]!r} was not in the training data, whose ids look "
            f"like {fitted[:1].tolist()[0]!r}. Pass new users' interactions to "
            "recommend(X=...), or choose unknown='popular' or 'skip'."
        )
    return (ids[rows >= 0], rows[rows >= 0]) if unknown == "skip" else (ids, rows)


def mark_items(items: Any, fitted: pd.Index) -> Array:
    """Mark the fitted items that are among these."""
    ids = _ids(items, "items")
    known, wanted = comparable(fitted, ids)
    offered = known.isin(wanted)
    if len(ids) and not offered.any():
        raise _no_such_items(ids, fitted)
    return offered


def _read(X: Any) -> Any:
    """Turn a table with a row for each interaction into `Interactions`. A matrix stays one."""
    if isinstance(X, str | os.PathLike):
        raise ItemfairError(f"A model takes data, not a path. Pass read_interactions('{X}').")
    return from_frame(X) if is_long(X) else to_pandas(X)


def _validated(model: BaseEstimator, X: Any, reset: bool) -> Interactions:
    wide = from_wide_frame(X) if isinstance(X, pd.DataFrame) else None
    checked = validate_data(model, X, reset=reset, accept_sparse="csr", dtype=np.float64)
    return wide or Interactions(as_sparse(checked).copy(), *map(pd.RangeIndex, checked.shape))


def _has_ids(model: BaseEstimator, wide: pd.DataFrame) -> bool:
    """Say whether a table's columns are ids that scikit-learn would take by position."""
    if hasattr(model, "feature_names_in_"):
        return False
    by_position = model.item_ids_.equals(pd.RangeIndex(model.n_features_in_))
    return not by_position or (
        wide.columns.dtype.kind in "iu" and not wide.columns.equals(pd.RangeIndex(wide.shape[1]))
    )


def _aligned(data: Interactions, items: pd.Index) -> Interactions:
    """Leave out items that the model does not know: they bear on no score."""
    columns = positions(data.items, items)
    known = np.flatnonzero(columns >= 0)
    if len(known) == 0:
        raise _no_such_items(data.items, items)
    part = data.matrix[:, known]
    shape = len(data.users), len(items)
    matrix = sparse.csr_array((part.data, columns[known][part.indices], part.indptr), shape)
    return Interactions(as_sparse(matrix), data.users, items)


def _no_such_items(ids: pd.Index, fitted: pd.Index) -> ItemfairError:
    return ItemfairError(
        f"None of these items was in the training data: their ids look like "
        f"{ids[:1].tolist()[0]!r}, and the model's like {fitted[:1].tolist()[0]!r}."
    )


def _ids(given: Any, name: str) -> pd.Index:
    if isinstance(given, Interactions) or len(getattr(given, "shape", ())) > 1:
        raise ItemfairError(f"`{name}` takes ids. For new users, use recommend(X=...).")
    ids = pd.Index(given if pd.api.types.is_list_like(given) else [given])
    if ids.dtype.kind == "b":
        raise ItemfairError(f"`{name}` takes ids, not a mask. Select the ids with it first.")
    return ids
