"""A shop's items, their groups and its rules, matched by id."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from itemfair.data.groups import Groups
from itemfair.data.ids import examples, extended, positions
from itemfair.data.rules import Partition, Rules


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The items that there are. `groups` and `rules` refer to them by position.

    Attributes:
        items: those of the data; then the `listed` ones; then any others that a rule names.
        listed: the items that belong here even if nobody chose them, as the user has said.
        unknown: the excluded or capped ids that match no item, as in a list of stock.
        given: the user's tables as they were read, by keyword. A saved model keeps those.
    """

    items: pd.Index
    listed: pd.Index = field(default_factory=lambda: pd.Index([]))
    groups: Groups | None = None
    rules: Rules = field(default_factory=Rules)
    unknown: pd.Index = field(default_factory=lambda: pd.Index([]))
    given: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def partition(self) -> Partition | None:
        """Each item's one group. Asking for it stops the run if some item has several."""
        return Partition.of(self.groups, self.items) if self.groups else None

    def notes(self) -> list[str]:
        """Say which ids of the rules match nothing."""
        note = f"Excluded or capped ids that match no item: {len(self.unknown):,}, such as {{}}."
        return [note.format(examples(self.unknown))] if len(self.unknown) else []

    def on(self, items: pd.Index) -> Self:
        """Return the catalogue of these items, in their order, without the rules on any other."""
        if items.equals(self.items):
            return self
        groups = self.groups and self.groups.take(positions(items, self.items))
        rules = self.rules.moved(positions(self.items, items), groups)
        return replace(self, items=items, groups=groups, rules=rules)

    def around(self, items: pd.Index) -> Self:
        """Return the catalogue of these items, followed by the other listed ones."""
        return self.on(extended(items, self.listed))
