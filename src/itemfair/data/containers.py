"""Lists as Python's own containers hold them."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
import pandas as pd

from itemfair.errors import ItemfairError


def is_by_user(lists: Mapping[Any, Any]) -> bool:
    """Tell a mapping from users to their lists from one from names to systems' lists.

    One user's list has one dimension and names no user, so the values' types settle it.
    """
    filled = {key: v for key, v in lists.items() if not (isinstance(v, Mapping) and not v)}
    kinds = {is_one_list(value): key for key, value in filled.items()}
    if len(kinds) > 1:
        raise ItemfairError(
            f"The mapping holds one user's list under {kinds[True]!r}, but something else under "
            f"{kinds[False]!r}. Map each user to a list, or each system's name to all its lists."
        )
    return True in kinds


def is_one_list(value: Any) -> bool:
    if isinstance(value, Mapping):
        return bool(value) and pd.api.types.is_scalar(next(iter(value.values())))
    if isinstance(value, tuple) and value:
        return len(value) != 2 or np.ndim(value[0]) < 2
    if isinstance(value, np.ndarray):
        return value.ndim == 1
    if isinstance(value, pd.Series):
        nested = len(value) and pd.api.types.is_list_like(value.iloc[0])
        return not nested and value.index.nlevels == 1
    plain = value is None or isinstance(value, list | tuple | set | range | pd.Index)
    return plain or _is_item_list(value)


def _is_item_list(value: Any) -> bool:
    """Tell whether this is LensKit's `ItemList`."""
    return callable(getattr(value, "ids", None)) and hasattr(value, "to_df")


def entries(own: Any) -> Any:
    """Return one user's list as a sequence of ids, or of records, for Arrow to take."""
    if _is_item_list(own):
        return own.to_df().to_dict("records")
    if isinstance(own, Mapping) or (isinstance(own, pd.Series) and own.dtype.kind == "f"):
        own = list(own.items())
    elif isinstance(own, tuple) and len(own) == 2 and isinstance(own[0], np.ndarray | list):
        if np.shape(own[0]) != np.shape(own[1]):
            raise ItemfairError("A user's ids and scores must be equally many.")
        own = list(zip(*own, strict=True))
    elif isinstance(own, pd.Series) and own.dtype.kind in "iu":
        raise ItemfairError(
            "A Series of whole numbers may hold a user's items or their scores. Give .tolist() for "
            "items, or .to_dict() for scores."
        )
    elif isinstance(own, set | frozenset):
        raise ItemfairError("A set has no order. Give each user's items as a list, best first.")
    elif not pd.api.types.is_list_like(own):
        return [] if pd.isna(own) else [own]
    own = own if isinstance(own, np.ndarray) and own.dtype != object else list(own)
    if len(own) and isinstance(own[0], list | tuple | np.ndarray):
        if not all(isinstance(pair, Sized) and len(pair) == 2 for pair in own):
            raise ItemfairError("A user's list must hold ids, or pairs of an id and a score.")
        return [{"item": item, "score": score} for item, score in own]
    return own
