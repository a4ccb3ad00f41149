"""Floors, caps and target shares, from the tables and files in which users give them."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from itemfair.data.frames import to_pandas
from itemfair.data.rules import Limit
from itemfair.errors import ItemfairError
from itemfair.reading.cells.ids import check_ids, read_ids
from itemfair.reading.opening.layout import Expected
from itemfair.reading.opening.source import Dialect, is_path, open_table
from itemfair.reading.vocabulary import GAPS, is_named, key
from itemfair.storage import PathLike

_KINDS, _SIDES = ("item", "group"), ("at_least", "at_most")
_AMOUNT = re.compile(r"(?P<places>\d+)(\.0)?|(?P<percent>\d+([.,]\d+)?)\s*%")


def read_limits(source: Any, encoding: str | None = None) -> pd.DataFrame:
    """Return a table, file or list of rows, with its columns checked."""
    try:
        own = source if is_path(source) else pd.DataFrame(to_pandas(source), dtype=object)
    except ValueError:
        own = pd.DataFrame()
    spellings = {key(name): name for name in (*_KINDS, *_SIDES)}
    table = _cells(own, encoding).rename(columns=lambda label: spellings.get(key(label), label))
    labels = set(table.columns) & {*_KINDS, *_SIDES}
    if not (labels & set(_KINDS) and labels & set(_SIDES)) or len(labels) < table.shape[1]:
        raise ItemfairError(
            "`limits` must be a table with the column item or group, the column at_least or "
            f"at_most, and no others. Its columns are: {', '.join(table.columns) or 'none'}."
        )
    return table


def limits_in(table: pd.DataFrame) -> Iterator[Limit]:
    """Yield each floor and cap of what `read_limits` returns. None has its position yet."""
    for number, row in enumerate(table.to_dict("records"), 1):
        row = {label: cell for label, cell in row.items() if str(cell) not in GAPS}
        if len(kinds := [kind for kind in _KINDS if kind in row]) != 1 and row:
            raise ItemfairError(f"Row {number} of `limits` must name either an item or a group.")
        if row and row.keys().isdisjoint(_SIDES):
            raise ItemfairError(f"Row {number} of `limits` has no amount. Give one, or remove it.")
        for side in (side for side in _SIDES if side in row):
            found = _AMOUNT.fullmatch(str(row[side]).strip())
            percent = float(found["percent"].replace(",", ".")) if found and found["percent"] else 0
            if not found or percent > 100:
                raise ItemfairError(
                    f"Row {number} of `limits` has {side} '{row[side]}'. Give a whole number of "
                    "places, such as 50, or a share of all places, such as 5%."
                )
            amount = percent / 100 if found["percent"] else int(found["places"])
            name = row[kinds[0]]  # a column of whole numbers holds floats once it has a gap
            if re.fullmatch(r"#[A-Z/0]+[!?]", str(name)):
                raise ItemfairError(f"Row {number} of `limits` has {name} for an id. Correct it.")
            name = int(name) if isinstance(name, float) and name.is_integer() else name
            yield Limit(kinds[0], name, -1, side, amount, bool(found["percent"]))


def read_shares(path: PathLike, encoding: str | None = None) -> dict[str, Any]:
    """Read a file whose columns are the group and its share, such as 0.25 or 25%."""
    cells = _cells(path, encoding).fillna("")
    labels = sorted(cells, key=lambda label: key(label) == "share")
    if len(labels) != 2 or len(set(labels)) != 2:
        raise ItemfairError(f"{path} must have two columns under a heading: group and share.")
    names, shares = (cells[label] for label in labels)
    if len({"%" in cell for cell in shares if cell}) > 1:
        raise ItemfairError(f"{path} has shares with and without %. Write them all in one way.")
    return dict(zip(names, shares.str.rstrip("% ").str.replace(",", "."), strict=True))


def _cells(source: Any, encoding: str | None) -> pd.DataFrame:
    """Return every column but pandas' index, with each cell spelt as an id and None for a gap."""
    with open_table(source, Dialect(encoding, header=True), Expected()) as table:
        wanted = [at for at, label in enumerate(table.labels) if not is_named(label, "index")]
        columns = []
        for cells in table.read(wanted).values():
            check_ids(cells, found := read_ids(cells), "item", remedy=None)
            ids = [*found.ids.tolist(), None]
            columns.append([ids[code] for code in found.codes])
    return pd.DataFrame(columns, [str(table.labels[at]) for at in wanted], dtype=object).T
