"""Matching ids across tables. A file's ids are text, while a frame's may be numbers."""

from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.errors import ItemfairError


def positions(ids: pd.Index, among: pd.Index) -> Array:
    """Return where each id stands among distinct others, or −1. The number 7 matches "7"."""
    ids, among = comparable(ids, among)
    return among.get_indexer(ids)


def comparable(*indexes: pd.Index) -> list[pd.Index]:
    """Return ids as they are if all are of one kind, and otherwise as text."""
    kinds = {"number" if ids.dtype.kind in "iuf" else ids.inferred_type for ids in indexes}
    if len(kinds) == 1 and "mixed-integer" not in kinds:
        return list(indexes)
    texts = [ids if ids.inferred_type == "string" else ids.map(_as_text) for ids in indexes]
    for ids, spelt in zip(indexes, texts, strict=True):
        if spelt.has_duplicates and ids.is_unique:
            raise ItemfairError(
                f"One column has the ids {examples(spelt[spelt.duplicated()])} both as numbers and "
                "as text. Give it one type, as with .astype(str)."
            )
    return texts


def sorted_codes(cells: pd.Series) -> tuple[Array, pd.Index]:
    """Return each cell's position among the sorted ids, or −1 if it is missing; and those ids."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind == "i" and len(cells):
        numbers = cells.to_numpy()
        if numbers.min() >= 0 and (most := int(numbers.max())) < 4 * len(numbers):  # no hashing
            present = np.zeros(most + 1, dtype=bool)
            present[numbers] = True
            places = present.cumsum(dtype=np.int32) - 1
            return places.take(numbers), pd.Index(np.flatnonzero(present))
    codes, found = pd.factorize(cells)
    places, ids = pd.factorize(pd.Index(found.to_numpy()), sort=True)
    return np.append(places, -1).astype(np.int32)[codes], ids


def examples(ids: pd.Index) -> str:
    return ", ".join(repr(one)[:40] for one in ids[:3].tolist())


def _as_text(one: Any) -> str:
    return str(int(one) if isinstance(one, float) and one.is_integer() else one)
