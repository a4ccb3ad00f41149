"""A shop's rules, from the tables, files and lists in which users give them."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.data.ids import examples, positions
from itemfair.data.rules import Limit, Partition, Rules
from itemfair.errors import ItemfairError
from itemfair.reading.frames import to_pandas
from itemfair.reading.source import open_table

_KINDS, _SIDES = ("item", "group"), ("at_least", "at_most")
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
        return cls(max_per_group, table, read_ids(() if exclude is None else exclude))

    @property
    def new_items(self) -> pd.Index:
        """The items that have a floor. They belong to the catalogue, even if nobody chose them."""
        floors = self.limits[(self.limits.of == "item") & (self.limits.rule == "at_least")]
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


def read_limits(source: Any) -> pd.DataFrame:
    """Return a table, file or list of rows, with its columns checked."""
    if isinstance(source, str | os.PathLike):
        with open_table(source, None, header=True, wanted=()) as file:
            cells = file.read(range(len(file.header or ()))).values()
            texts = [file.trim(column.texts).to_pylist() for column in cells]
            source = dict(zip(file.header or (), texts, strict=True))
    try:
        table = pd.DataFrame(to_pandas(source))
    except ValueError:
        table = pd.DataFrame()
    table = table.rename(columns=lambda label: re.sub(r"[\s-]+", "_", str(label).strip().lower()))
    table = table.loc[:, ~table.columns.str.fullmatch(r"|unnamed:_\d+")] if table.size else table
    labels = set(table.columns)
    if not (labels & set(_KINDS) and labels & set(_SIDES)) or labels - {*_KINDS, *_SIDES}:
        raise ItemfairError(
            "`limits` must be a table with the column item or group, the column at_least or "
            f"at_most, and no others. Its columns are: {', '.join(table.columns) or 'none'}."
        )
    return table


def read_ids(source: Any) -> pd.Index:
    """Read the ids in a list, a table's column `item`, or a file with one on each line."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and os.path.isfile(source)):  # noqa: PTH113, an id may be too long for a path
        source = _column_of_ids(source)
    elif isinstance(source := to_pandas(source), pd.DataFrame):
        if "item" not in source and source.shape[1] != 1:
            raise ItemfairError("A table for `exclude` needs one column, or one named item.")
        source = source["item"] if "item" in source else source.iloc[:, 0]
    if isinstance(source, Mapping) or getattr(source, "dtype", None) == np.dtype(bool):
        raise ItemfairError("`exclude` takes ids, not a mask or a mapping. Select the ids first.")
    ids = pd.Index(list(source) if pd.api.types.is_list_like(source) else [source])
    return ids.dropna().unique()


def _column_of_ids(path: str | os.PathLike[str]) -> list[str]:
    """A heading is read as one more id, which matches no item."""
    try:
        table = pd.read_csv(path, sep="\t", header=None, dtype=str, keep_default_na=False)
    except pd.errors.EmptyDataError:
        return []
    except (ValueError, pd.errors.ParserError) as error:
        raise ItemfairError(
            f"{path} cannot be read ({error}). Save it as UTF-8, with one id on each line."
        ) from None
    return table[0].str.strip().tolist()


def _limits(table: pd.DataFrame) -> Iterator[tuple[str, Any, str, float, bool]]:
    for number, row in enumerate(table.to_dict("records"), 1):
        row = {key: cell for key, cell in row.items() if not pd.isna(cell) and cell != ""}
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
            yield kinds[0], row[kinds[0]], side, amount, bool(found["percent"])


def _find(ids: pd.Index, among: pd.Index, what: str, all_needed: bool) -> Any:
    """A rule that matches nothing would hold in silence, so it is refused."""
    found = positions(ids, among) if len(ids) else np.empty(0, np.int64)
    if (missing := found < 0).any() and (all_needed or missing.all()):
        raise ItemfairError(
            f"The {what}, such as {examples(ids[missing])}, are not in the data, whose ids look "
            f"like {examples(among)}. Use the same ids in both."
        )
    return found
