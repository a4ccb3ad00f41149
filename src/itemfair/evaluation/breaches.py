"""Where lists break a shop's rules."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array
from itemfair.data.ids import positions
from itemfair.data.lists import Lists
from itemfair.data.rules import Partition, Rules
from itemfair.evaluation.matching import widened
from itemfair.reading.groups import read_groups
from itemfair.reading.rules import GivenRules

COLUMNS = ["rule", "user", "item", "group", "places", "limit"]


def find_breaches(
    systems: Sequence[Lists], given: GivenRules, items: pd.Index, groups: pd.Series | None
) -> list[pd.DataFrame]:
    """Return a table for each system. Rules bind every list, also where the data knows no id."""
    by_group = given.max_per_group or (given.limits.of == "group").any()
    items = reduce(widened, (lists.items for lists in systems), items)
    parts = None
    if by_group and groups is not None:
        parts = Partition.of(read_groups(groups, items), items)
    rules = given.on(items, parts)
    return [_breaches(lists, rules, items, parts) for lists in systems]


def _breaches(lists: Lists, rules: Rules, items: pd.Index, parts: Partition | None) -> pd.DataFrame:
    columns = positions(lists.items, items)[lists.columns]
    places = {"item": np.bincount(columns, minlength=len(items))}
    if parts:
        places["group"] = parts.totals(places["item"]).astype(int)
    total = len(columns)
    rows = [
        {"rule": limit.rule, limit.of: limit.name, "places": had, "limit": limit.places(total)}
        for limit in rules.limits
        if not limit.holds(had := places[limit.of][limit.position], total)
    ]
    shown = rules.excluded[places["item"][rules.excluded] > 0]
    excluded = {
        "rule": "exclude",
        "item": items[shown],
        "places": places["item"][shown],
        "limit": 0,
    }
    tables = [pd.DataFrame(excluded, dtype=object), pd.DataFrame(rows, dtype=object)]
    if parts and rules.max_per_group:
        tables.append(_crowded(lists, parts.labels[columns], parts, rules.max_per_group))
    table = pd.concat(tables, ignore_index=True).reindex(columns=COLUMNS)
    return table.astype(dict.fromkeys(COLUMNS[:4], object) | {"places": int, "limit": int})


def _crowded(lists: Lists, labels: Array, parts: Partition, most: int) -> pd.DataFrame:
    """Return a row for each list and each group of which it holds too many."""
    shape = len(lists.users), len(parts.names)
    counts = sparse.csr_array((np.ones(len(labels), np.int32), (lists.rows, labels)), shape).tocoo()
    over = (counts.data > most) & (counts.col != parts.rest)
    where = {"user": lists.users[counts.row[over]], "group": parts.names[counts.col[over]]}
    found = {"rule": "max_per_group", **where, "places": counts.data[over], "limit": most}
    return pd.DataFrame(found, dtype=object)
