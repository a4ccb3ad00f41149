"""The one place where a shop's items, groups and rules are matched by id."""

import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.data.catalogue import Catalogue
from itemfair.data.groups import Groups
from itemfair.data.ids import examples, extended, loosely, positions, sorted_codes, twins
from itemfair.data.rules import Limit, Rules
from itemfair.errors import ItemfairError

NO_IDS = pd.Index([])


def matched(
    items: pd.Index,
    offered: pd.Index,
    given: dict[str, Any],
    limits: list[Limit],
    max_per_group: int | None,
) -> Catalogue:
    """Match what has been read to the data's items. Rules may also name the `offered` ones."""
    memberships, excluded = given.get("groups"), given.get("exclude", NO_IDS)
    if memberships is None and (max_per_group or len(_named(limits, "group"))):
        raise ItemfairError(
            "max_per_group, and a limit on a group, need each item's group. Give `groups`."
        )
    _check_kind(listed := given.get("catalogue", NO_IDS), items, "catalogue")
    if memberships is not None:
        _check_groups(memberships, extended(items, listed), offered)
        listed = extended(listed, memberships.index)
    known = extended(extended(items, listed), offered)
    floored, limited = _named(limits, "item", "at_least"), _named(limits, "item")
    unknown = _unknown(limited, known, "limits")
    if len(new := _missing(floored, known)):
        raise ItemfairError(
            f"`limits` has a floor for {examples(new)}, which is no item in the data. Correct the "
            "id or, if the item is new, list it in `catalogue` (--catalogue) or in `groups`."
        )
    _check_some(limited, unknown, known, "limits")
    _check_some(excluded, absent := _unknown(excluded, known, "exclude"), known, "exclude")

    listed = extended(listed, floored)
    items = extended(extended(extended(items, listed), excluded), limited)
    groups = None if memberships is None else _groups(memberships, items)
    banned = np.unique(positions(excluded, items)) if len(excluded) else np.empty(0, np.int64)
    rules = Rules(banned, max_per_group, _placed(limits, items, groups))
    return Catalogue(items, listed, groups, rules, extended(absent, unknown), given)


def refuse_respelt(ids: pd.Index, among: pd.Index, where: str, what: str = "item") -> None:
    """Stop if one of these unknown ids is a known one in another spelling."""
    if pairs := twins(ids, loosely(among)) if len(ids) else []:
        raise respelt(pairs[0], where, what)


def respelt(pair: tuple[Any, Any], where: str, what: str = "item") -> ItemfairError:
    remedy = " If both are real, list both in `catalogue` (--catalogue)." * (what == "item")
    return ItemfairError(
        f"`{where}` has the {what} {pair[0]!r}, but the data spells it {pair[1]!r}."
        f"{_unseen_difference(pair)} Use the same ids in both.{remedy}"
    )


def _unseen_difference(pair: tuple[Any, Any]) -> str:
    """Two spellings of an accented letter print alike, so a message has to say how they differ."""
    if len({unicodedata.normalize("NFC", repr(one)) for one in pair}) > 1:
        return ""
    return f" Their accents are encoded differently, as {pair[0]!a} and {pair[1]!a}."


def _named(limits: list[Limit], of: str, rule: str | None = None) -> pd.Index:
    return pd.Index([each.name for each in limits if each.of == of and rule in (None, each.rule)])


def _missing(ids: pd.Index, among: pd.Index) -> pd.Index:
    return ids[positions(ids, among) < 0].unique() if len(ids) and len(among) else ids.unique()


def _unknown(ids: pd.Index, among: pd.Index, where: str, what: str = "item") -> pd.Index:
    refuse_respelt(missing := _missing(ids, among), among, where, what)
    return missing


def _check_some(ids: pd.Index, unknown: pd.Index, among: pd.Index, where: str) -> None:
    """A list of stock holds ids that never sold. One that holds no others is of other ids."""
    if len(unknown) == ids.nunique() > 0:
        raise ItemfairError(
            f"The ids of `{where}`, such as {examples(unknown)}, are not in the data, whose ids "
            f"look like {examples(among)}. Use the same ids in both, or list these in `catalogue`."
        )


def _check_kind(listed: pd.Index, items: pd.Index, what: str) -> None:
    """Stop if most items are not listed, while as many others are: the ids are of two kinds."""
    if len(listed) >= len(items) > 2 * (known := len(items) - len(_missing(items, listed))):
        raise ItemfairError(
            f"Only {known:,} of the {len(items):,} items are in the {what}. The others look like "
            f"{examples(_missing(items, listed))}, and the ids in the {what} like "
            f"{examples(listed)}. Use the same ids in both, and give every item a row."
        )


def _check_groups(memberships: pd.Series, items: pd.Index, offered: pd.Index) -> None:
    listed, grouped = memberships.index.unique(), memberships.dropna().index.unique()
    strangers = _missing(listed, extended(items, offered))
    refuse_respelt(strangers, _missing(items, listed), "groups")  # that item would have no group
    if len(_missing(grouped, items)) == len(grouped):
        raise ItemfairError(
            f"None of the items has a group. Their ids look like {examples(items)}, and those with "
            f"groups like {examples(grouped) or 'nothing'}. Use the same ids in both."
        )
    _check_kind(listed, items, "groups")


def _groups(memberships: pd.Series, items: pd.Index) -> Groups:
    pairs = memberships.set_axis(positions(memberships.index, items)).explode().dropna()
    columns, names = sorted_codes(pairs.infer_objects())
    if alike := [pair for pair in twins(names, loosely(names)) if pair[0] != pair[1]]:
        raise ItemfairError(
            f"`groups` has both {alike[0][0]!r} and {alike[0][1]!r}."
            f"{_unseen_difference(alike[0])} Spell each group in one way."
        )
    return Groups.of(pairs.index.to_numpy(), columns, names, len(items))


def _placed(limits: list[Limit], items: pd.Index, groups: Groups | None) -> tuple[Limit, ...]:
    placed = []
    for of in dict.fromkeys(each.of for each in limits):
        names, among = _named(limits, of), groups.names if groups and of == "group" else items
        if len(unknown := _unknown(names, among, "limits", of)):
            raise ItemfairError(
                f"The groups of `limits`, such as {examples(unknown)}, are not in the data, whose "
                f"groups look like {examples(among)}. Use the same names in both."
            )
        own = zip((each for each in limits if each.of == of), positions(names, among), strict=True)
        placed += [replace(each, position=int(at)) for each, at in own]
    return tuple(placed)
