"""The items' display names, from a column or from a file of their own."""

import re
from collections.abc import Sequence
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from itemfair.errors import ItemfairError
from itemfair.reading.cells import Cells, unpadded
from itemfair.reading.columns import (
    ITEM,
    ITEM_NAME,
    THING,
    Choice,
    key,
    matching,
    position_of,
    quoted,
)
from itemfair.reading.looks import NUMBER, YEAR, mostly
from itemfair.reading.source import FileTable

Names: TypeAlias = dict[str, set[str]]  # each item's spellings


def read_names(table: FileTable, items: Cells, names: Cells) -> Names:
    both = pa.table({"item": items.texts, "name": names.texts})
    pairs = both.group_by(["item", "name"], use_threads=False).aggregate([])
    ids, texts = (
        table.ids(pairs["item"]).to_pylist(),
        unpadded(table.trim(pairs["name"])).to_pylist(),
    )
    found: Names = {}
    for item, name in zip(ids, texts, strict=True):
        if name:
            found.setdefault(item, set()).add(name)
    return found


def read_names_file(
    table: FileTable, items: pd.Index, item_label: str | int, choice: Choice
) -> Names:
    """Take the ids from the one column that fits the items, unless the user chose it.

    A column fits if it holds half of the items, or if half of what it holds are items.
    """
    candidates, name = _choose_columns(table.header, table.sample, item_label, choice)
    cells = table.read([*candidates, name])
    listed = {i: read_names(table, cells[i], cells[name]) for i in candidates}
    known = {i: int(items.isin(found).sum()) for i, found in listed.items()}
    if not (most := max(known.values())):
        raise ItemfairError(
            f"The file for --names names none of the items, such as {items[0]!r}. Choose its "
            "column of ids with --names-id."
        )
    fits = [i for i in listed if known[i] and 2 * known[i] >= min(len(items), len(listed[i]))]
    if choice is None and len(fits) != 1:
        labels: Sequence[str | int] = table.header or range(1, len(table.sample) + 1)
        doubt = (
            f"The columns {', '.join(repr(labels[i]) for i in fits)} could each hold the item ids."
            if fits
            else f"Only {most:,} of the {len(items):,} items are in this file, so its ids may be "
            "of another kind."
        )
        raise ItemfairError(f"{doubt} Say which column holds them with --names-id.")
    return listed[(fits or candidates)[0]]


def _choose_columns(
    header: Sequence[str] | None,
    sample: Sequence[Sequence[str]],
    item_label: str | int,
    choice: Choice,
) -> tuple[list[int], int]:
    """Return the columns that may hold the ids in a file of names, and the column of names."""
    width = len(sample)
    ids = [] if choice is None else [position_of(choice, header, width, "--names-id")]
    if header is None:
        others = [i for i in range(width) if i not in (ids or [0])]
        name = next((i for i in others if not mostly(NUMBER, sample[i])), others[0])
        return ids or [i for i in range(name) if not mostly(YEAR, sample[i])] or [0], name
    ids = ids or matching(header, f"({THING})?id|iid|asin|isbn|sku")
    same = matching(header, re.escape(key(item_label)))
    ids = [i for i in same if i in ids] or ids or matching(header, ITEM)[:1] or same[:1]
    others_named = ["" if i in ids else label for i, label in enumerate(header)]
    names = matching(others_named, ITEM_NAME, "name", ITEM) if width > 2 else []
    if not (names := names or [i for i in (1, 0) if width == 2 and i not in ids]):
        raise ItemfairError(
            f"No column of names is among {quoted(header)}. In the file for --names, call it "
            "'title' or 'name'."
        )
    return ids or [i for i in range(width) if i < names[0]] or [1], names[0]
