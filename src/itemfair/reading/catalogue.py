"""The one place where a shop's items, groups and rules are matched by id."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.data.catalogue import Catalogue
from itemfair.data.groups import Groups
from itemfair.data.ids import examples, extended, positions, sorted_codes
from itemfair.data.rules import Limit, Rules
from itemfair.errors import ItemfairError
from itemfair.reading.groups import read_catalogue, read_memberships
from itemfair.reading.limits import limits_in, read_limits

_NONE = pd.Index([])


def match_catalogue(
    items: pd.Index,
    offered: pd.Index = _NONE,
    *,
    catalogue: Any = None,
    groups: Any = None,
    max_per_group: Any = None,
    limits: Any = None,
    exclude: Any = None,
) -> Catalogue:
    """Read the keywords that `rerank` explains, and match them to the data's items.

    `offered` are further ids that rules may name, such as those in the lists that are judged.
    """
    most = int(max_per_group) if isinstance(max_per_group, Integral) else None
    if max_per_group is not None and (most or 0) < 1:
        raise ItemfairError(
            f"max_per_group must be a whole number of at least 1, not {max_per_group!r}."
        )
    sources: dict[str, tuple[Any, Any]] = {
        "catalogue": (read_catalogue, catalogue),
        "groups": (read_memberships, groups),
        "limits": (read_limits, limits),
        "exclude": (read_catalogue, exclude),
    }
    given = {name: read(each) for name, (read, each) in sources.items() if each is not None}
    bounds = [] if limits is None else list(limits_in(given["limits"]))
    if groups is None and (max_per_group or any(each.of == "group" for each in bounds)):
        raise ItemfairError(
            "max_per_group, and a limit on a group, need each item's group. Give `groups`."
        )

    listed = given.get("catalogue", _NONE)
    _check_kind(listed, items, "catalogue")
    if groups is not None:
        _check_groups(given["groups"], extended(items, listed))
        listed = extended(listed, given["groups"].index)
    listed = extended(listed, _named(bounds, "item", "at_least"))
    items, excluded = extended(items, listed), given.get("exclude", _NONE)
    known = extended(items, offered)
    _check_some(excluded, known, "items of `exclude`")
    _check_some(_named(bounds, "item"), known, "items of `limits`")
    items = extended(extended(items, excluded), _named(bounds, "item"))

    own = None if groups is None else _groups(given["groups"], items)
    rules = Rules(
        np.unique(positions(excluded, items)) if len(excluded) else np.empty(0, np.int64),
        most,
        _placed(bounds, items, own),
    )
    return Catalogue(items, listed, own, rules, given)


def _named(limits: list[Limit], of: str, rule: str | None = None) -> pd.Index:
    return pd.Index([each.name for each in limits if each.of == of and rule in (None, each.rule)])


def _check_kind(listed: pd.Index, items: pd.Index, what: str) -> None:
    """Stop if most items are not listed, while as many others are: the ids are of two kinds."""
    if len(listed) >= len(items) > 2 * (known := np.count_nonzero(positions(listed, items) >= 0)):
        raise ItemfairError(
            f"Only {known:,} of the {len(items):,} items are in the {what}. The others look like "
            f"{examples(items[positions(items, listed) < 0])}, and the ids in the {what} like "
            f"{examples(listed)}. Use the same ids in both, and give every item a row."
        )


def _check_groups(memberships: pd.Series, items: pd.Index) -> None:
    grouped = memberships.dropna().index.unique()
    if not len(grouped) or (positions(grouped, items) < 0).all():
        raise ItemfairError(
            f"None of the items has a group. Their ids look like {examples(items)}, and those with "
            f"groups like {examples(grouped) or 'nothing'}. Use the same ids in both."
        )
    _check_kind(memberships.index.unique(), items, "groups")


def _check_some(ids: pd.Index, among: pd.Index, what: str) -> None:
    """A rule that matches nothing would hold in silence, so it is refused."""
    if len(ids) and (positions(ids, among) < 0).all():
        raise _not_in_data(ids, among, what)


def _groups(memberships: pd.Series, items: pd.Index) -> Groups:
    pairs = memberships.set_axis(positions(memberships.index, items)).explode().dropna()
    return Groups.of(pairs.index.to_numpy(), *sorted_codes(pairs.infer_objects()), len(items))


def _placed(limits: list[Limit], items: pd.Index, groups: Groups | None) -> tuple[Limit, ...]:
    placed = []
    for of in dict.fromkeys(each.of for each in limits):
        names, among = _named(limits, of), groups.names if groups and of == "group" else items
        found: Array = positions(names, among)
        if (found < 0).any():
            raise _not_in_data(names[found < 0], among, "groups of `limits`")
        own = (each for each in limits if each.of == of)
        placed += [replace(each, position=int(at)) for each, at in zip(own, found, strict=True)]
    return tuple(placed)


def _not_in_data(ids: pd.Index, among: pd.Index, what: str) -> ItemfairError:
    return ItemfairError(
        f"The {what}, such as {examples(ids)}, are not in the data, whose ids look like "
        f"{examples(among)}. Use the same ids in both."
    )
