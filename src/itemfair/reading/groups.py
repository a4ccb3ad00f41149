"""Which seller, author or genre each item belongs to, and which items there are."""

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
from itemfair.reading.columns import (
    ITEM,
    ITEM_NAME,
    OTHER_ITEM,
    Choice,
    matching,
    position_of,
    quoted,
)
from itemfair.reading.frames import to_pandas
from itemfair.reading.group_names import MAKERS, split_names
from itemfair.reading.list_columns import INDEX
from itemfair.reading.mappings import from_json
from itemfair.reading.one_column import read_one_column
from itemfair.reading.source import FileTable, open_table
from itemfair.storage import PathLike

_SAMPLE_ROWS = 1000
_HEADINGS = ["group", "genre", "genres", "seller", "author", "category", "brand"]  # show a header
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
    """Return, indexed by item, its group or None; or a list of names, which are never split."""
    if isinstance(source, str | os.PathLike):
        return read_memberships(source, group, encoding)
    if isinstance(source := to_pandas(source), pd.DataFrame):
        frame = source.reset_index() if source.index.name or source.shape[1] == 1 else source
        item, at = _choose(*_first_rows(frame), group)
        source = frame.iloc[:, at].set_axis(pd.Index(frame.iloc[:, item]))
    elif isinstance(source, Mapping):
        source = pd.Series(list(source.values()), index=list(source), dtype=object)
    if not isinstance(source, pd.Series):
        raise ItemfairError(
            "Groups must be a mapping or Series from item to group, or a DataFrame or file with "
            f"those two columns, but got a {type(source).__name__}."
        )
    return split_names(source[source.index.notna() & (source.index != "")])


def read_memberships(
    path: PathLike, group: Choice = None, encoding: str | None = None
) -> pd.Series:
    """Read a file's groups, by item. `group` chooses their column, by name or position from 1."""
    if (loaded := from_json(path, encoding)) is not path:
        return as_memberships(loaded, group)
    wanted = [group] if isinstance(group, str) else _HEADINGS
    with open_table(path, encoding, wanted=wanted, inside="|") as table:
        item, at = _choose(table.header, table.sample, group)
        cells = table.read([item, at])
        ids, names = table.ids(cells[item].texts), table.trim(cells[at].texts)
        label = table.header[at] if table.header else None
        groups = as_memberships(pd.Series(names.to_pylist(), ids.to_pylist(), object, label))
    _warn(path, table)
    return groups


def read_catalogue(source: Any, encoding: str | None = None) -> pd.Index:
    """Read the ids of items from a sequence, or from a DataFrame or file with a column of them."""
    if isinstance(source, str | os.PathLike):
        source = _catalogue_file(source, encoding)
    elif isinstance(source := to_pandas(source), pd.DataFrame):
        frame = source.reset_index() if source.index.name else source
        source = frame.iloc[:, _item_column(*_first_rows(frame))]
    is_mask = getattr(source, "dtype", None) == np.dtype(bool)
    if is_mask or getattr(source, "ndim", 1) != 1 or not pd.api.types.is_list_like(source):
        raise ItemfairError(
            "Items must be given as a sequence of ids, or a DataFrame or file with a column of "
            f"them, but got a {type(source).__name__} that is none of these."
        )
    ids = pd.Index(list(source)).dropna()
    return ids[ids != ""].unique()


def check_same_ids(listed: pd.Index, items: pd.Index, what: str) -> None:
    """Stop if most items are not listed, while as many others are: the ids are of two kinds."""
    known = np.count_nonzero(positions(listed, items) >= 0)
    if len(listed) >= len(items) > 2 * known:
        raise ItemfairError(
            f"Only {known:,} of the {len(items):,} items are in the {what}. The others look like "
            f"{examples(items[positions(items, listed) < 0])}, and the ids in the {what} like "
            f"{examples(listed)}. Use the same ids in both, and give every item a row."
        )


def _catalogue_file(path: PathLike, encoding: str | None) -> list[str]:
    if (ids := read_one_column(path, encoding)) is not None:
        return ids
    with open_table(path, encoding, inside="|") as table:
        at = _item_column(table.header, table.sample)
        ids = table.ids(table.read([at])[at].texts).to_pylist()
    _warn(path, table)
    return list(ids)


def _warn(path: PathLike, table: FileTable) -> None:
    for doubt in table.doubts:
        warnings.warn(f"{path}: {doubt}", ItemfairWarning, stacklevel=3)


def _first_rows(frame: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    sample = [list(map(str, cells)) for _, cells in frame.head(_SAMPLE_ROWS).items()]
    return [str(label) for label in frame.columns], sample


def _choose(
    header: list[str] | None, sample: Sequence[Sequence[str]], group: Choice
) -> tuple[int, int]:
    """Return the columns of the item and of its group."""
    if (width := len(sample)) < 2:
        raise ItemfairError("A table of groups needs two columns: the item, and its group.")
    given = [] if group is None else [position_of(group, header, width, "--group")]
    item = _item_column(header, sample, given)
    found = given or ([0, 1] if width == 2 else matching(header or [], "group", _GROUP, MAKERS))
    if len(found := [at for at in found if at != item]) != 1:
        among = quoted(header) if header else f"the {width} columns"
        raise ItemfairError(
            f"Which of {among} holds the groups? Give its name or position with --group, or keep "
            "only the columns of item and group."
        )
    return item, found[0]


def _item_column(
    header: Sequence[str] | None, sample: Sequence[Sequence[str]], taken: Sequence[int] = ()
) -> int:
    """Return the column of items.

    An artist may be an item or a group; of two such columns, the items' has more distinct cells.
    """
    header = header or [""] * len(sample)
    labels = ["group" if at in taken else label for at, label in enumerate(header)]
    found = matching(labels, "item(id)?") or matching(labels, "id") + matching(labels, ITEM)
    if len(header) == 2:
        found = sorted(found, key=lambda at: -len(set(sample[at])))[:1]
    if len(found) > 1:
        raise ItemfairError(
            f"The columns {quoted([header[at] for at in found])} could each hold the items. Call "
            "the right one 'item', or remove the others."
        )
    free = [at for at in range(len(header)) if at not in taken]
    named = [at for at in free if at not in matching(labels, INDEX)] if len(header) > 2 else []
    return (found or matching(labels, OTHER_ITEM, ITEM_NAME) or named or free)[0]


def _shares(groups: pd.Series, items: pd.Index) -> Groups:
    codes, listed = sorted_codes(groups.index.to_series())
    named = groups.dropna().index
    groups = groups.set_axis(positions(listed, items)[codes]).explode().dropna()
    if not len(groups := groups[groups.index >= 0]):
        raise ItemfairError(
            f"None of the items has a group. Their ids look like {examples(items)}, and those with "
            f"groups like {examples(named) or 'nothing'}. Use the same ids in both."
        )
    check_same_ids(listed, items, "groups")
    rows, (columns, names) = groups.index.to_numpy(), sorted_codes(groups.infer_objects())
    if len(rest := np.setdiff1d(np.arange(len(items)), rows)):
        names = names.append(pd.Index([NO_GROUP]))
        rows = np.append(rows, rest)
        columns = np.append(columns, np.full(len(rest), len(names) - 1))
    shares = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(items), len(names)))
    sizes = np.diff(shares.indptr)
    shares.data = np.repeat(1 / sizes, sizes)
    return Groups(names, shares)
