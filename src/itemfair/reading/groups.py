"""Which seller, author or genre each item belongs to, and which items there are."""

from typing import Any

import numpy as np
import pandas as pd

from itemfair.data.frames import to_pandas
from itemfair.errors import ItemfairError
from itemfair.reading.cells.ids import check_ids, read_ids
from itemfair.reading.cells.inherited import blocks_of, inherited, runs_of
from itemfair.reading.cells.sequences import split_names
from itemfair.reading.columns.choice import Choice
from itemfair.reading.columns.items import group_columns, item_column
from itemfair.reading.opening.layout import Expected
from itemfair.reading.opening.source import Dialect, is_path, is_table, open_table
from itemfair.reading.table import Cells
from itemfair.reading.vocabulary import named

_RUNS = 3  # of empty cells, which fewer could be by chance


def read_memberships(
    path: Any, group: Choice = None, encoding: str | None = None, fill_down: bool | None = None
) -> pd.Series:
    """Read the items' groups from a file, a DataFrame, a Series or a mapping.

    `group` chooses a table's column, by name or by position from 1. `fill_down` says whether an
    empty cell has the group above it. The result has, indexed by item, its group or None; or a
    list of names, which are never split.
    """
    if not is_table(source := to_pandas(path)):
        raise ItemfairError(
            "Groups must be a mapping or Series from item to group, or a DataFrame or file with "
            f"those two columns, but got a {type(source).__name__}."
        )
    if isinstance(source, pd.DataFrame) and source.shape[1] == 1:
        source = source.iloc[:, 0]
    with open_table(source, Dialect(encoding), Expected([group], ("group heading",), "|")) as table:
        item, at = (0, 1) if "mapping" in table.notes else group_columns(table, group)
        cells = table.read([item, at, *named(table.labels, "product")[:1]])
        ids, filled = _ids(cells[item])
        own = cells[at] if "mapping" in table.notes else _filled_down(cells, at, item, fill_down)
        label = table.labels[at] if table.header or "mapping" in table.notes else None
        return split_names(own.objects()[filled].set_axis(ids).rename(label))


def read_catalogue(source: Any, encoding: str | None = None) -> pd.Index:
    """Read the ids of items from a sequence, or from a DataFrame or file with a column of them."""
    heading = source.name if isinstance(source, pd.Index) else None
    if not (is_path(source := to_pandas(source)) or isinstance(source, pd.DataFrame)):
        is_mask = getattr(source, "dtype", None) == np.dtype(bool)
        if is_mask or getattr(source, "ndim", 1) != 1 or not pd.api.types.is_list_like(source):
            raise ItemfairError(
                "Items must be given as a sequence of ids, or a DataFrame or file with a column of "
                f"them, but got a {type(source).__name__} that is none of these."
            )
        source = pd.DataFrame({"item": pd.Index(list(source))})
    with open_table(source, Dialect(encoding), Expected(inside="|", one_column=True)) as table:
        ids, header = pd.Index([]), table.header or []
        one_line = table.notes.get("delimiter") and len(table.sample[0]) + bool(header) == 1
        if one_line and not named(header, "only a heading"):
            raise ItemfairError(
                "The file is one line of several cells. Put each id on a line of its own or, if "
                "only one cell is an id, add a header that calls its column 'item'."
            )
        if any(table.sample):
            ids = _ids(table.read([at := item_column(table, alone=True)])[at])[0].unique()
    doubtful = table.notes.get("delimiter") == "" and header  # such as "book"
    return ids.rename(header[0] if doubtful else heading)


def _filled_down(cells: dict[int, Cells], at: int, item: int, fill_down: bool | None) -> Cells:
    """A shop's export names the vendor only on the first of a product's variants."""
    own, products = cells[at], [cells[other] for other in cells if other not in (at, item)]
    if fill_down is False or not (blank := own.blank).any():
        return own
    if products or fill_down:
        return inherited(own, blocks_of(products[0], fill_down) if products else runs_of(own))
    if not blank[0] and 3 * blank.sum() >= len(blank) and np.sum(blank[1:] > blank[:-1]) >= _RUNS:
        raise ItemfairError(
            f"{blank.sum():,} of the {len(blank):,} rows have no group. If each has that of the "
            "row above, give --fill-groups. If they have none, give --no-fill-groups. In Python, "
            "use itemfair.read_memberships with fill_down=True or False."
        )
    return own


def _ids(cells: Cells) -> tuple[pd.Index, Any]:
    """Return the id of each row that has one, and a mask of those rows."""
    check_ids(cells, found := read_ids(cells), "item", remedy=None)
    return found.ids[found.codes[filled := found.codes >= 0]], filled
