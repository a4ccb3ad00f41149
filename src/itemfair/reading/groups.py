"""Which seller, author or genre each item belongs to."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.data.groups import NO_GROUP, Groups
from itemfair.data.ids import examples, positions, sorted_codes
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.reading.columns import ITEM, ITEM_NAME, Choice, matching, position_of, quoted
from itemfair.reading.frames import to_pandas
from itemfair.reading.source import open_table
from itemfair.storage import PathLike

_SAMPLE_ROWS = 1000
_GROUP = "(group|genre|seller|author|category|categorie|provider|brand|publisher|label)s?(id|name)?"


def read_groups(
    source: Any, items: pd.Index, *, group: Choice = None, encoding: str | None = None
) -> Groups:
    """Read the groups of some items from a mapping, a Series, or a DataFrame or file.

    An item in several groups has several rows, a list, or text such as "Action|Comedy". `group`
    chooses a table's column, by name or by position from 1.
    """
    return _shares(as_memberships(source, group, encoding), items)


def as_memberships(source: Any, group: Choice = None, encoding: str | None = None) -> pd.Series:
    """Return the groups as they were given, indexed by item."""
    if isinstance(source, str | os.PathLike):
        source = read_memberships(source, group, encoding)
    elif isinstance(source := to_pandas(source), pd.DataFrame):
        frame = source.reset_index() if source.index.name or source.shape[1] == 1 else source
        sample = [list(map(str, cells)) for _, cells in frame.head(_SAMPLE_ROWS).items()]
        item, at = _choose([str(label) for label in frame.columns], sample, group)
        source = frame.iloc[:, at].set_axis(pd.Index(frame.iloc[:, item]))
    elif isinstance(source, Mapping):
        source = pd.Series(list(source.values()), index=list(source), dtype=object)
    if not isinstance(source, pd.Series):
        raise ItemfairError(
            "Groups must be a mapping or Series from item to group, or a DataFrame or file with "
            f"those two columns, but got a {type(source).__name__}."
        )
    return source


def read_memberships(path: PathLike, group: Choice, encoding: str | None) -> pd.Series:
    """Return a file's column of groups, indexed by its column of items."""
    with open_table(path, encoding, wanted=[group] if isinstance(group, str) else []) as table:
        cells = table.read(_choose(table.header, table.sample, group)).values()
        ids, names = (table.trim(column.texts).to_pylist() for column in cells)
    for doubt in table.doubts:
        warnings.warn(f"{path}: {doubt}", ItemfairWarning, stacklevel=2)
    return pd.Series(names, index=ids)


def _choose(
    header: list[str] | None, sample: Sequence[Sequence[str]], group: Choice
) -> tuple[int, int]:
    """Return the columns of the item and of its group."""
    if (width := len(sample)) < 2:
        raise ItemfairError("A table of groups needs two columns: the item, and its group.")
    given = [] if group is None else [position_of(group, header, width, "--group")]
    item, *others = _item_columns(header or [""] * width, sample, given)
    found = given or ([0, 1] if width == 2 else matching(header or [], "group", _GROUP))
    if len(found := [at for at in found if at != item]) != 1:
        among = quoted(header) if header else f"the {width} columns"
        raise ItemfairError(
            f"Which of {among} holds the groups? Give its name or position with --group, or keep "
            "only the columns of item and group."
        )
    if header and (labels := [header[at] for at in others if at != found[0]]):
        warnings.warn(
            f"The groups' items were taken from {header[item]!r}, but {quoted(labels)} could hold "
            "them too. To be sure, name the right column 'item'.",
            ItemfairWarning,
            stacklevel=4,
        )
    return item, found[0]


def _item_columns(
    header: Sequence[str], sample: Sequence[Sequence[str]], taken: Sequence[int]
) -> list[int]:
    """Return the columns that could hold the items, the likeliest first.

    An artist may be an item or a group; of two such columns, the items' has more distinct cells.
    """
    labels = ["group" if at in taken else label for at, label in enumerate(header)]
    found = matching(labels, "item(id)?") or matching(labels, "id") + matching(labels, ITEM)
    if len(header) == 2:
        found.sort(key=lambda at: -len(set(sample[at])))
    free = [at for at in range(len(header)) if at not in taken]
    index = matching(labels, r"|unnamed\d+")  # as pandas writes it
    named = [at for at in free if at not in index] if len(header) > 2 else []
    return found or matching(labels, ITEM_NAME)[:1] or (named or free)[:1]


def _shares(groups: pd.Series, items: pd.Index) -> Groups:
    groups = groups.astype(object).map(_parts).explode().dropna()
    groups = groups[(groups != "") & groups.index.notna()]
    codes, listed = sorted_codes(groups.index.to_series())
    rows = positions(listed, items)[codes]
    if not (rows >= 0).any():
        raise ItemfairError(
            f"None of the items has a group. Their ids look like {examples(items)}, and those with "
            f"groups like {examples(listed) or 'nothing'}. Use the same ids in both."
        )
    groups, rows = groups[rows >= 0], rows[rows >= 0]
    columns, names = sorted_codes(groups.infer_objects())
    if len(rest := np.setdiff1d(np.arange(len(items)), rows)):
        if 2 * len(rest) > len(items):
            warnings.warn(
                f"Items with no group: {len(rest):,} of {len(items):,}, such as "
                f"{examples(items[rest])}. Check that the groups use the same ids.",
                ItemfairWarning,
                stacklevel=4,
            )
        if NO_GROUP not in names:
            names = names.append(pd.Index([NO_GROUP]))
        rows = np.append(rows, rest)
        columns = np.append(columns, np.full(len(rest), names.get_loc(NO_GROUP)))
    shares = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(items), len(names)))
    sizes = np.diff(shares.indptr)
    shares.data = np.repeat(1 / sizes, sizes)
    return Groups(names, shares)


def _parts(cell: Any) -> list[Any]:
    if isinstance(cell, str):
        return [part.strip() for part in cell.split("|")]
    return list(cell) if pd.api.types.is_list_like(cell) else [cell]
