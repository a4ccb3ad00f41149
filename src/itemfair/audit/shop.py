"""A shop's groups and rules: as given for the delivered lists, and as they apply in a trial."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.arrays import entry_rows
from itemfair.audit.settings import input_files
from itemfair.audit.trial import Halves
from itemfair.data.ids import positions
from itemfair.data.interactions import Interactions
from itemfair.data.rules import Partition
from itemfair.errors import ItemfairError
from itemfair.reading.groups import read_catalogue, read_groups, read_memberships
from itemfair.reading.rules import GivenRules, read_limits, read_shares
from itemfair.reading.times import as_date
from itemfair.reranking.inputs import extended


@dataclass(frozen=True, eq=False)
class Shop:
    """What the user gave beside the interactions. It holds the files' contents, not their names.

    Attributes:
        one_each: whether there are groups, and no item is in several. Balancing them needs that.
        named: the items of the whole catalogue that a rule names. A sample may lack some.
        unsold: what `--sold-since` excludes: on "validation", on "test", and in the "delivery".
    """

    groups: pd.Series | None = None
    one_each: bool = False
    across: str | None = None
    shares: Any = None
    max_per_group: int | None = None
    limits: pd.DataFrame | None = None
    exclude: list[Any] = field(default_factory=list)
    named: list[Any] = field(default_factory=list)
    unsold: dict[str, list[Any]] = field(default_factory=dict)

    @classmethod
    def read(cls, given: dict[str, Any], items: pd.Index) -> Self:
        """Read the files in an entry of `datasets`, and stop if they do not fit these items."""
        files, encoding = input_files(given), given.get("encoding")
        shop = cls(
            across=given.get("across"),
            shares=read_shares(files["shares"], encoding)
            if "shares" in files
            else given.get("shares"),
            max_per_group=given.get("max_per_group"),
            limits=read_limits(files["limits"], encoding) if "limits" in files else None,
            exclude=list(read_catalogue(files.get("exclude", ()), encoding)),
        )
        rules, partition = GivenRules.read(shop.max_per_group, shop.limits, shop.exclude), None
        if "groups" in files:
            memberships = read_memberships(files["groups"], given.get("group"), encoding)
            read_groups(memberships, items)  # to refuse ids that match nothing, before they join
            items = extended(extended(items, memberships.index), rules.new_items)
            groups = read_groups(memberships, items)
            needed = shop.across == "groups" or shop.shares or shop._rules_on_groups()
            if needed or np.diff(groups.shares.indptr).max() == 1:
                partition = Partition.of(groups, items)
            shop = replace(shop, groups=memberships, one_each=partition is not None)
        rules.on(items := extended(items, rules.new_items), partition)
        limited = rules.limits.name[rules.limits.of == "item"]
        found = positions(pd.Index([*shop.exclude, *limited]), items)
        return replace(shop, named=items[np.unique(found[found >= 0])].tolist())

    def catalogue(self, items: pd.Index) -> pd.Index:
        """Append to some items those that the groups and the rules name, sold or not."""
        items = items if self.groups is None else extended(items, self.groups.index)
        return extended(items, pd.Index(self.named))

    def rules(self) -> dict[str, Any]:
        """Return the rules for the delivered lists, as keywords of `Balanced`."""
        exclude = [*self.exclude, *self.unsold.get("delivery", ())] or None
        rules = {"max_per_group": self.max_per_group, "limits": self.limits, "exclude": exclude}
        groups = self.groups if self._rules_on_groups() else None
        return {key: rule for key, rule in ({"groups": groups} | rules).items() if rule is not None}

    def trial_rules(self, part: str, share: float) -> dict[str, Any]:
        """Return the same for a trial that makes this share of the lists.

        A limit in places shrinks with the lists. An item that has a floor is on sale today, so it
        is not excluded for having been unsold then.
        """
        given = GivenRules.read(limits=self.limits)
        limits = [
            {of: name, rule: f"{100 * amount:.10f}%" if is_share else round(share * amount)}
            for of, name, rule, amount, is_share in given.limits.itertuples(index=False)
        ]
        unsold = pd.Index(self.unsold.get(part, [])).difference(given.new_items)
        return {
            "groups": self.groups if self.one_each else None,
            "max_per_group": self.max_per_group,
            "limits": pd.DataFrame(limits, dtype=object) if limits else None,
            "exclude": [*self.known_excluded(), *unsold] or None,
        }

    def known_excluded(self) -> pd.Index:
        exclude = pd.Index(self.exclude)
        return exclude[positions(exclude, pd.Index(self.named)) >= 0] if self.exclude else exclude

    def to_json(self) -> str:
        groups, limits = self.groups, self.limits
        tables = {
            "groups": None if groups is None else [list(groups), list(groups.index), groups.name],
            "limits": None if limits is None else limits.to_dict("list"),
        }
        return json.dumps(vars(self) | tables)

    @classmethod
    def from_json(cls, text: bytes | str) -> Self:
        found = json.loads(text)
        if groups := found["groups"]:
            found["groups"] = pd.Series(groups[0], groups[1], object, groups[2])
        return cls(**found | {"limits": found["limits"] and pd.DataFrame(found["limits"])})

    def _rules_on_groups(self) -> bool:
        limits = GivenRules.read(limits=self.limits).limits
        return bool(self.max_per_group or (limits.of == "group").any())


def unsold(
    since: float, last_sold: pd.Series, data: Interactions, halves: Halves
) -> dict[str, list[Any]]:
    """Return the items whose last sale was before a time, and the same for each trial.

    A trial cannot know what sold after its cut. So the rule is taken for a span, such as the last
    90 days, and looks back as far from the end of the trial's past. The halves are of a sample of
    `data`; a sale to a user outside it counts too.
    """
    if since > (end := last_sold.max()):
        raise ItemfairError(
            f"Nothing has sold since {as_date(since)}: the last sale was at {as_date(end)}. Give "
            "--sold-since an earlier date."
        )
    found = {"delivery": last_sold.index[last_sold < since].tolist()}
    for part, (past, _) in halves.items():
        latest = past.last_sold()
        others = data.keep(~data.users.isin(past.users)[entry_rows(data.matrix)])
        log = others.log()
        log = log.where((log.values > 0) & (log.times <= (cut := np.nanmax(latest))))
        elsewhere = np.full(len(data.items), np.nan)
        np.fmax.at(elsewhere, others.matrix.indices[log.entries], log.times)
        latest = np.fmax(latest, elsewhere[data.items.get_indexer(past.items)])
        found[part] = past.items[latest < cut - (end - since)].tolist()
    return found
