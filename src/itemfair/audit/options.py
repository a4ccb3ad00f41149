"""What the user gives an audit beside the data: for the delivered lists, and as in a trial."""

from dataclasses import astuple, dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.arrays import entry_rows
from itemfair.audit.trial import Halves
from itemfair.data.catalogue import Catalogue
from itemfair.data.dates import as_date
from itemfair.data.groups import Groups
from itemfair.data.ids import positions
from itemfair.data.interactions import Interactions
from itemfair.data.rules import Limit, Rules
from itemfair.errors import ItemfairError
from itemfair.methods.packing import Packer, Unpacker
from itemfair.storage import PathLike, load_arrays, save_arrays


@dataclass(frozen=True, eq=False)
class AuditOptions:
    """The catalogue of all the data, and what to balance.

    Attributes:
        sold_since: the time before which a last sale excludes its item.
        unsold: those items: on "validation", on "test", and in the "delivery".
        unchosen: the items of rules that only the groups, or rows that the filters drop, show.
    """

    catalogue: Catalogue
    across: str | None = None
    shares: Any = None
    sold_since: float | None = None
    unsold: dict[str, list[Any]] = field(default_factory=dict)
    unchosen: list[Any] = field(default_factory=list)

    @property
    def one_each(self) -> bool:
        """Whether there are groups, and no item is in several. Balancing them needs that."""
        return bool(self.catalogue.groups and self.catalogue.groups.one_each)

    def keywords(self) -> dict[str, Any]:
        """Return the rules for the delivered lists, as `Balanced` takes them."""
        given, rules = self.catalogue.given, self.catalogue.rules
        found = given | {
            "catalogue": [*given.get("catalogue", ()), *self.unchosen] or None,
            "groups": given["groups"] if rules.on_groups else None,
            "max_per_group": rules.max_per_group,
            "exclude": [*given.get("exclude", ()), *self.unsold.get("delivery", ())] or None,
        }
        return {name: each for name, each in found.items() if each is not None}

    def for_trial(self, items: pd.Index, part: str, share: float) -> Catalogue:
        """Return the catalogue of a trial that has these items, and makes this share of the lists.

        A limit in places shrinks with the lists. An item that has a floor is on sale today, so it
        is not excluded for having been unsold then.
        """
        own = self.catalogue.around(items)
        limits = (
            each if each.is_share else replace(each, amount=round(share * each.amount))
            for each in own.rules.limits
        )
        idle = positions(pd.Index(self.unsold.get(part, items[:0])), own.items)
        excluded = np.union1d(own.rules.excluded, np.setdiff1d(idle, own.rules.floored("item")))
        rules = replace(own.rules, excluded=excluded, limits=tuple(limits))
        return replace(own, groups=own.groups if self.one_each else None, rules=rules)

    def save(self, path: PathLike) -> None:
        packer, catalogue = Packer(), self.catalogue
        rules = vars(catalogue.rules) | {"limits": list(map(astuple, catalogue.rules.limits))}
        parts = {"groups": catalogue.groups and vars(catalogue.groups), "rules": rules}
        own = {each.name: getattr(catalogue, each.name) for each in fields(catalogue)} | parts
        meta = packer.pack(vars(self) | {"catalogue": own}, "options")
        save_arrays(path, packer.arrays, meta)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        arrays, meta = load_arrays(path)
        found = Unpacker(arrays).unpack(meta)
        own, rules = found["catalogue"], found["catalogue"]["rules"]
        own["groups"] = own["groups"] and Groups(**own["groups"])
        own["rules"] = Rules(**rules | {"limits": tuple(Limit(*each) for each in rules["limits"])})
        return cls(**found | {"catalogue": Catalogue(**own)})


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
