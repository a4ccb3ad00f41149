"""Matching ids across tables. A file's ids are text, while a frame's may be numbers."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.errors import ItemfairError

# pandas writes the id 101 as 101.0 once its column has had a gap.
WHOLE_FLOAT = re.compile(r"^(-?\d+)\.0$")


def positions(ids: pd.Index, among: pd.Index) -> Array:
    """Return where each id stands among distinct others, or −1. 7, "7" and "7.0" all match."""
    if ids.dtype == among.dtype and ((found := among.get_indexer(ids)) >= 0).all():
        return found
    ids, among = comparable(ids, among)
    return among.get_indexer(ids)


def comparable(*indexes: pd.Index) -> list[pd.Index]:
    """Return ids as they are if all are of one kind, and otherwise as text."""
    kinds = set(map(_kind, indexes))
    if len(kinds) == 1 and "mixed-integer" not in kinds:
        return list(indexes)
    texts = [ids if _kind(ids) == "string" else ids.map(_as_text) for ids in indexes]
    for ids, spelt in zip(indexes, texts, strict=True):
        if spelt.has_duplicates and ids.is_unique:
            raise ItemfairError(
                f"One column has the ids {examples(spelt[spelt.duplicated()])} both as numbers and "
                "as text, or as both '7' and '7.0'. Spell each id in one way, as with .astype(str)."
            )
    return texts


def new_ids(ids: pd.Index, among: pd.Index) -> pd.Index:
    """Return the ids that are not among some others. Beside numbers, text may become numbers."""
    others = ids[positions(ids, among) < 0] if len(ids) else ids
    spelt = among.dtype.kind in "iuf" and others.astype(str).str.fullmatch(r"0|[1-9]\d{0,17}").all()
    return others.astype(np.int64) if spelt else others


def extended(items: pd.Index, ids: pd.Index) -> pd.Index:
    """Append the ids that are not among the items. Numbers stay numbers, and text stays text."""
    if not len(items):
        return ids.unique()
    if not len(others := new_ids(ids.unique(), items)):
        return items
    return items.append(comparable(others, items)[0])


def with_heading(ids: pd.Index, items: pd.Index) -> pd.Index:
    """Put back the line that was taken for a file's heading, if it is one of the items."""
    return ids.insert(0, ids.name) if ids.name and ids.name in items else ids


def is_minus_one(ids: pd.Index) -> Array:
    """Mark the id −1, which stands for none unless other ids are negative too."""
    marks = np.asarray(ids == -1 if ids.dtype.kind in "iuf" else ids.isin([-1, "-1"]))
    return marks & (marks.any() and ids.astype(str).str.startswith("-").sum() == 1)


def loosely(ids: pd.Index) -> dict[str, Any]:
    """Return ids by their spelling without case, spaces, leading zeros or Unicode's variants."""
    return {_loose(one): one for one in ids.tolist()}


def twins(ids: pd.Index, spellings: dict[str, Any]) -> list[tuple[Any, Any]]:
    """Pair each id with the one of `loosely` that is spelt nearly alike, if there is one."""
    return [(one, spellings[key]) for one in ids.tolist() if (key := _loose(one)) in spellings]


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


def ranks(ids: pd.Index) -> Array:
    """Return each id's place in an order that is the same for numbers and for their text."""
    if ids.dtype.kind in "iuf":
        order = ids.argsort()
    else:
        order = (texts := ids.astype(str)).argsort()
        numbers = pd.to_numeric(texts[order], errors="coerce")
        if not numbers.hasnans:
            order = order[numbers.argsort(kind="stable")]
    return np.argsort(order)


def examples(ids: pd.Index) -> str:
    return ", ".join(repr(one)[:40] for one in ids[:3].tolist())


def _loose(one: Any) -> str:
    text = unicodedata.normalize("NFKC", _as_text(one)).casefold()
    return re.sub(r"^0+(?=.)", "", re.sub(r"[\s\u200b-\u200d\ufeff]", "", text))


def _kind(ids: pd.Index) -> str:
    if ids.dtype.kind in "iuf":
        return "number"
    floats = ids.inferred_type == "string" and ids.str.endswith(".0", na=False).any()
    return "floats as text" if floats else str(ids.inferred_type)


def _as_text(one: Any) -> str:
    text = str(int(one) if isinstance(one, float) and one.is_integer() else one)
    return WHOLE_FLOAT.sub(r"\1", text) if text.endswith(".0") else text
