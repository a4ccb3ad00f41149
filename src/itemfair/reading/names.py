"""The items' display names, from a column or from a file of their own."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from itemfair.errors import ItemfairError
from itemfair.reading.cells.ids import Ids, read_ids
from itemfair.reading.columns.choice import Choice, rivals
from itemfair.reading.columns.items import name_columns
from itemfair.reading.table import Cells, Table, unpadded

Names: TypeAlias = dict[Any, set[str]]  # each item's spellings


def names_by_id(items: Ids, cells: Cells) -> Names:
    codes, texts = cells.distinct
    ids, names = items.ids.tolist(), unpadded(cells.trim(texts)).to_pylist()
    pairs = pd.unique(items.codes.astype(np.int64) * len(names) + codes)
    found: Names = {}
    for item, name in zip(*np.divmod(pairs, len(names)), strict=True):
        if item >= 0 and names[name]:
            found.setdefault(ids[item], set()).add(names[name])
    return found


def names_of_file(table: Table, items: pd.Index, item_label: object, choice: Choice) -> Names:
    """Take the ids from the one column that fits the items, unless the user chose it.

    A column fits if it holds half of the items, or if half of what it holds are items.
    """
    candidates, name = name_columns(table, item_label, choice)
    cells = table.read([*candidates, name])
    listed = {at: names_by_id(read_ids(cells[at]), cells[name]) for at in candidates}
    known = {at: int(items.isin(found).sum()) for at, found in listed.items()}
    if not (most := max(known.values())):
        raise ItemfairError(
            f"The file for --names names none of the items, such as {items[0]!r}. Choose its "
            "column of ids with --names-id."
        )
    fits = [at for at in listed if known[at] and 2 * known[at] >= min(len(items), len(listed[at]))]
    if choice is None and len(fits) > 1:
        raise ItemfairError(rivals(table, fits, "item ids", "names_id"))
    if choice is None and not fits:
        raise ItemfairError(
            f"Only {most:,} of the {len(items):,} items are in this file, so its ids may be of "
            "another kind. Say which column holds them with --names-id."
        )
    return listed[(fits or candidates)[0]]
