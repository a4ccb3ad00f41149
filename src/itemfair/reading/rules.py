"""A shop's rules, from the tables, files and lists in which users give them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.data.ids import examples, positions
from itemfair.data.rules import Limit, Partition, Rules
from itemfair.errors import ItemfairError
from itemfair.reading.frames import to_pandas
from itemfair.reading.groups import read_catalogue
from itemfair.reading.source import open_table
from itemfair.storage import PathLike

_KINDS, _SIDES = ("item", "group"), ("at_least", "at_most")
_GAP = re.compile(r"|None|<NA>|NaN|nan|NULL|#?N/A")
_AMOUNT = re.compile(r"(?P<places>\d+)(\.0)?|(?P<percent>\d+([.,]\d+)?)\s*%")


@dataclass(frozen=True, eq=False)
class GivenRules:
    """Rules by id, before the catalogue is known.

    Attributes:
        limits: a row for each floor or cap, with the fields of `Limit` but its position.
    """

    max_per_group: int | None
    limits: pd.DataFrame
    exclude: pd.Index

    @classmethod
    def read(cls, max_per_group: Any = None, limits: Any = None, exclude: Any = None) -> Self:
        if max_per_group is not None and not (
            isinstance(max_per_group, Integral) and int(max_per_group) >= 1
        ):
            raise ItemfairError(
                f"max_per_group must be a whole number of at least 1, not {max_per_group!r}."
            )
        rows = [] if limits is None else list(_limits(read_limits(limits)))
        table = pd.DataFrame(rows, None, ["of", "name", "rule", "amount", "is_share"], object)
        return cls(
            None if max_per_group is None else int(max_per_group),
            table,
            read_catalogue(() if exclude is None else exclude),
        )

    @property
    def new_items(self) -> pd.Index:
        """The items that have a floor. They belong to the catalogue, even if nobody chose them."""
        return self._with_floors("item")

    @property
    def floored_groups(self) -> pd.Index:
        return self._with_floors("group")

    def _with_floors(self, of: str) -> pd.Index:
        floors = self.limits[(self.limits.of == of) & (self.limits.rule == "at_least")]
        return pd.Index(floors.name.tolist()).unique()

    def on(self, items: pd.Index, groups: Partition | None) -> Rules:
        """Match the ids to a catalogue that holds `new_items`."""
        if groups is None and (self.max_per_group or (self.limits.of == "group").any()):
            raise ItemfairError(
                "max_per_group, and a limit on a group, need each item's group. Give `groups`."
            )
        limits: list[Limit] = []
        for of, rows in self.limits.groupby("of", sort=False):
            names = pd.Index(rows.name.tolist())
            among = groups.names if groups and of == "group" else items
            found = _find(names, among, f"{of}s of `limits`", all_needed=of == "group")
            limits += [
                Limit(position=int(at), **row)
                for at, row in zip(found, rows.to_dict("records"), strict=True)
                if at >= 0  # an item that is nowhere is within any cap
            ]
        excluded = _find(self.exclude, items, "items of `exclude`", all_needed=False)
        return Rules(np.unique(excluded[excluded >= 0]), self.max_per_group, tuple(limits))


def read_limits(source: Any, encoding: str | None = None) -> pd.DataFrame:
    """Return a table, file or list of rows, with its columns checked."""
    if isinstance(source, str | os.PathLike):
        source = _cells(source, encoding)
    try:
        table = pd.DataFrame(to_pandas(source), dtype=object)
    except ValueError:
        table = pd.DataFrame()
    table = table.rename(columns=lambda label: re.sub(r"[\s-]+", "_", str(label).strip().lower()))
    table = table.loc[:, ~table.columns.str.fullmatch(r"|unnamed:_\d+")] if table.size else table
    labels = set(table.columns) & {*_KINDS, *_SIDES}
    if not (labels & set(_KINDS) and labels & set(_SIDES)) or len(labels) < table.shape[1]:
        raise ItemfairError(
            "`limits` must be a table with the column item or group, the column at_least or "
            f"at_most, and no others. Its columns are: {', '.join(table.columns) or 'none'}."
        )
    return table


def read_shares(path: PathLike, encoding: str | None = None) -> dict[str, Any]:
    """Read a file whose columns are the group and its share, such as 0.25 or 25%."""
    cells = _cells(path, encoding)
    labels = sorted(filter(None, cells), key=lambda label: label.strip().lower() == "share")
    if len(labels) != 2 or len(set(labels)) != 2:
        raise ItemfairError(f"{path} must have two columns under a heading: group and share.")
    names, shares = (cells[label] for label in labels)
    if len({"%" in cell for cell in shares if cell}) > 1:
        raise ItemfairError(f"{path} has shares with and without %. Write them all in one way.")
    return dict(zip(names, shares.str.rstrip("% ").str.replace(",", "."), strict=True))


def _cells(path: PathLike, encoding: str | None) -> pd.DataFrame:
    with open_table(path, encoding, header=True) as file:
        columns = file.read(range(len(file.sample))).values()
        cells = [file.ids(column.texts).to_pylist() for column in columns]
        return pd.DataFrame(cells, file.header, dtype=object).T


def _limits(table: pd.DataFrame) -> Iterator[tuple[str, Any, str, float, bool]]:
    for number, row in enumerate(table.to_dict("records"), 1):
        row = {key: cell for key, cell in row.items() if not _GAP.fullmatch(str(cell))}
        if len(kinds := [kind for kind in _KINDS if kind in row]) != 1 and row:
            raise ItemfairError(f"Row {number} of `limits` must name either an item or a group.")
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
            yield kinds[0], name, side, amount, bool(found["percent"])


def _find(ids: pd.Index, among: pd.Index, what: str, all_needed: bool) -> Any:
    """A rule that matches nothing would hold in silence, so it is refused."""
    found = positions(ids, among) if len(ids) else np.empty(0, np.int64)
    if (missing := found < 0).any() and (all_needed or missing.all()):
        raise ItemfairError(
            f"The {what}, such as {examples(ids[missing])}, are not in the data, whose ids look "
            f"like {examples(among)}. Use the same ids in both."
        )
    return found
