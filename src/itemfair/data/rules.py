"""A shop's rules for its lists. Items and groups are positions."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.data.groups import NO_GROUP, Groups
from itemfair.data.ids import examples
from itemfair.errors import ItemfairError


@dataclass(frozen=True, eq=False)
class Partition:
    """Each item's one group, as a position among the names."""

    labels: Array
    names: pd.Index

    @classmethod
    def of(cls, groups: Groups, items: pd.Index) -> Self:
        if (several := np.diff(groups.shares.indptr) > 1).any():
            raise ItemfairError(
                f"Re-ranking and rules need each item in one group, but {several.sum():,} are in "
                f"several, such as {examples(items[several])}. Keep one group for each, such as "
                "the first."
            )
        return cls(groups.shares.indices.astype(np.int32), groups.names)

    @property
    def rest(self) -> int:
        """The position that stands for having no group, or −1 if every item has one."""
        return int(self.names.get_loc(NO_GROUP)) if NO_GROUP in self.names else -1

    def with_rest(self) -> Self:
        """Return the same groups, with a position for having none even if no item needs it."""
        return (
            self if self.rest >= 0 else replace(self, names=self.names.append(pd.Index([NO_GROUP])))
        )

    def totals(self, amounts: Array | None = None) -> Array:
        """Add up an amount for each item, by group. By default, count the items."""
        return np.bincount(self.labels, amounts, len(self.names))


@dataclass(frozen=True)
class Limit:
    """A floor or a cap on the places that one item or group has in all lists together.

    Attributes:
        of: "item" or "group".
        name, position: its id, and where that stands among the items or the groups.
        rule: "at_least" or "at_most".
        amount: a number of places, or if `is_share` a share of all the places.
    """

    of: str
    name: Any
    position: int
    rule: str
    amount: float
    is_share: bool = False

    def places(self, total: int) -> int:
        """Return the amount in whole places, if the lists have this many in all."""
        exact = round(self.amount * total, 6) if self.is_share else self.amount
        return int(np.ceil(exact) if self.rule == "at_least" else np.floor(exact))

    def holds(self, places: int, total: int) -> bool:
        limit = self.places(total)
        return places >= limit if self.rule == "at_least" else places <= limit


@dataclass(frozen=True, eq=False)
class Rules:
    """What all lists must obey.

    Attributes:
        excluded: the items that no list may hold.
        max_per_group: the most items of one group in a list. Items with no group are free of it.
    """

    excluded: Array = field(default_factory=lambda: np.empty(0, np.int64))
    max_per_group: int | None = None
    limits: tuple[Limit, ...] = ()

    def __bool__(self) -> bool:
        return bool(len(self.excluded) or self.max_per_group or self.limits)

    @property
    def on_groups(self) -> bool:
        return bool(self.max_per_group or any(each.of == "group" for each in self.limits))

    def floored(self, of: str) -> Array:
        """Return the items, or the groups, that have a floor."""
        own = (each.position for each in self.limits if (each.of, each.rule) == (of, "at_least"))
        return pd.unique(np.fromiter(own, np.int64))

    def moved(self, items: Array, groups: Groups | None) -> Self:
        """Follow the items to new positions. The rules on one at −1 go, as do those on no group."""
        excluded, count = items[self.excluded], len(groups.names) if groups else 0
        limits = (
            replace(each, position=int(items[each.position])) if each.of == "item" else each
            for each in self.limits
            if (items[each.position] >= 0 if each.of == "item" else each.position < count)
        )
        return replace(self, excluded=np.sort(excluded[excluded >= 0]), limits=tuple(limits))

    def steps(self) -> dict[str, Self]:
        """Return each rule in force by its name, together with those before it."""
        first = replace(self, max_per_group=None, limits=())
        steps = {"exclude": first, "max_per_group": replace(self, limits=()), "limits": self}
        given = len(self.excluded), self.max_per_group, self.limits
        return {name: steps[name] for name, each in zip(steps, given, strict=True) if each}
