"""A `Catalogue` from the keywords that give a shop's items, groups and rules."""

from functools import partial
from numbers import Integral
from typing import Any

import pandas as pd

from itemfair.data.catalogue import Catalogue
from itemfair.data.ids import with_heading
from itemfair.data.matching import NO_IDS, matched
from itemfair.errors import ItemfairError
from itemfair.reading.columns.choice import Choice
from itemfair.reading.groups import read_catalogue, read_memberships
from itemfair.reading.limits import limits_in, read_limits


def read_tables(
    sources: dict[str, Any],
    encoding: str | None = None,
    group: Choice = None,
    fill_groups: bool | None = None,
) -> dict[str, Any]:
    """Read `catalogue`, `groups`, `limits` and `exclude`, as far as they are given."""
    groups = partial(read_memberships, group=group, fill_down=fill_groups)
    readers: Any = {"catalogue": read_catalogue, "groups": groups, "limits": read_limits}
    readers["exclude"] = read_catalogue
    given = (name for name in readers if sources.get(name) is not None)
    return {name: readers[name](sources[name], encoding=encoding) for name in given}


def match_catalogue(
    items: pd.Index, offered: pd.Index = NO_IDS, max_per_group: Any = None, **tables: Any
) -> Catalogue:
    """Read the keywords that `rerank` explains, and match them to the data's items.

    `offered` are further ids that rules may name, such as those in the lists that are judged.
    """
    most = int(max_per_group) if isinstance(max_per_group, Integral) else None
    if max_per_group is not None and (most or 0) < 1:
        raise ItemfairError(
            f"max_per_group must be a whole number of at least 1, not {max_per_group!r}."
        )
    given = read_tables(tables)
    if "exclude" in given:
        given["exclude"] = with_heading(given["exclude"], items)
    limits = list(limits_in(given["limits"])) if "limits" in given else []
    return matched(items, offered, given, limits, most)
