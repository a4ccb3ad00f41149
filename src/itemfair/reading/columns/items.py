"""Which columns of a table with a row for each item hold its id, its group and its name."""

from collections.abc import Sequence

from itemfair.errors import ItemfairError
from itemfair.reading.columns.choice import Choice, position_of, quoted
from itemfair.reading.table import Table
from itemfair.reading.vocabulary import counts_rows, is_named, key, mostly, named


def item_column(table: Table, taken: Sequence[int] = (), alone: bool = False) -> int:
    """An artist may be an item or a group; of two such columns, the items' has more ids.

    If the items are wanted `alone`, one of two columns may be pandas' index.
    """
    header = table.header or [""] * table.width
    free = [at for at in range(table.width) if at not in taken]
    found = named(header, "listed item", free)
    if table.width == 2:
        found = sorted(found, key=lambda at: -len(set(table.sample[at])))[:1]
    if len(found) > 1 and is_named(header[found[0]], "heading", "item id"):
        raise ItemfairError(
            f"The columns {quoted([header[at] for at in found])} could each hold the items. Call "
            "the right one 'item', or remove the others."
        )
    if alone and not table.header and table.width > 1 and counts_rows(table.sample[0]):
        raise ItemfairError(
            "The first column may hold row numbers, or the items. Add a header that calls the "
            "right column 'item'."
        )
    others = [at for at in free if not is_named(header[at], "index")]
    return (found or (others if table.width > 2 or alone else []) or free)[0]


def group_columns(table: Table, group: Choice) -> tuple[int, int]:
    """Return the columns of the item and of its group."""
    if (width := table.width) < 2:
        raise ItemfairError("A table of groups needs two columns: the item, and its group.")
    given = [] if group is None else [position_of(group, table.header, width, "--group")]
    item = item_column(table, given)
    found = given or ([0, 1] if width == 2 else named(table.header or [], "group"))
    if len(found := [at for at in found if at != item]) != 1:
        among = quoted(table.header) if table.header else f"the {width} columns"
        raise ItemfairError(
            f"Which of {among} holds the groups? Give its name or position with --group, or keep "
            "only the columns of item and group."
        )
    return item, found[0]


def name_columns(table: Table, item_label: object, choice: Choice) -> tuple[list[int], int]:
    """Return the columns that may hold the ids in a file of names, and the column of names."""
    header, sample, width = table.header, table.sample, table.width
    ids = [] if choice is None else [position_of(choice, header, width, "--names-id")]
    if header is None:
        others = [at for at in range(width) if at not in (ids or [0])]
        name = next((at for at in others if not mostly("number", sample[at])), others[0])
        return ids or [at for at in range(name) if not mostly("year", sample[at])] or [0], name
    ids = ids or named(header, "named item")
    same = [at for at, label in enumerate(header) if key(label) == key(item_label)]
    ids = [at for at in same if at in ids] or ids or named(header, "item id")[:1] or same[:1]
    others = [at for at in range(width) if at not in ids]
    if not (names := named(header, "name", others) if width > 2 else others[-1:]):
        raise ItemfairError(
            f"No column of names is among {quoted(header)}. In the file for --names, call it "
            "'title' or 'name'."
        )
    return ids or list(range(names[0])) or [1], names[0]
