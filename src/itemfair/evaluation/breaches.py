"""Where lists break a shop's rules."""

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array
from itemfair.data.catalogue import Catalogue
from itemfair.data.ids import extended, positions
from itemfair.data.lists import Lists
from itemfair.data.rules import Partition

COLUMNS = ["rule", "user", "item", "group", "places", "limit"]


def find_breaches(lists: Lists, catalogue: Catalogue) -> pd.DataFrame:
    """Return a row for each breach. Rules bind every list, also where the data knows no id."""
    catalogue = catalogue.on(items := extended(catalogue.items, lists.items))
    rules = catalogue.rules
    parts = catalogue.partition if rules.on_groups else None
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
