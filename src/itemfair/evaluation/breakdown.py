"""What lists do for each item, and for groups of items."""

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse
from itemfair.data.groups import NO_GROUP, Groups
from itemfair.data.popularity import GROUPS, popularity_groups
from itemfair.metrics.exposure import gini, long_tail
from itemfair.metrics.lists import Outcome
from itemfair.metrics.ranking import held


def item_table(outcome: Outcome) -> pd.DataFrame:
    """Return a row for each item of the catalogue, in order."""
    return pd.DataFrame(
        {
            "popularity": outcome.popularity,
            "long_tail": long_tail(outcome.popularity),
            "test_entries": outcome.wanted,
            "exposure": outcome.exposure,
            "weighted_exposure": outcome.weighted_exposure,
            "hits": outcome.item_hits,
        }
    )


def group_table(outcome: Outcome, groups: Groups) -> pd.DataFrame:
    """Return a row for each group. A share of nothing is NaN."""
    amounts = {
        "catalogue": np.ones(len(outcome.popularity)),
        "test": outcome.wanted,
        "exposure": outcome.exposure,
        "hit": outcome.item_hits,
    }
    totals = pd.DataFrame({name: groups.shares.T @ each for name, each in amounts.items()})
    members = groups.shares.T.sign()
    return pd.DataFrame(
        {
            "group": groups.names,
            "items": (members @ amounts["catalogue"]).astype(int),
            "never_shown": (members @ (outcome.exposure == 0)).astype(int),
            **(totals / totals.sum()).add_suffix("_share"),
            "recall": totals.hit / totals.test,
        }
    )


def of_groups(outcome: Outcome, groups: Groups) -> dict[str, float]:
    """The Gini of the groups' exposures, and the largest's share. No group is not one of them."""
    totals = (groups.shares.T @ outcome.exposure)[groups.names != NO_GROUP]
    return {
        "group_gini": gini(totals) if totals.any() else np.nan,
        "largest_group_share": totals.max() / outcome.exposure.sum(),
    }


def of_new_items(outcome: Outcome, new: Array) -> dict[str, int]:
    return {
        "new_items": int(new.sum()),
        "new_item_exposure": outcome.exposure[new].sum(),
        "new_item_hits": outcome.item_hits[new].sum(),
    }


def of_young_items(outcome: Outcome, young: Array) -> dict[str, float]:
    return {
        "young_items": int(young.sum()),
        "young_test_share": outcome.wanted[young].sum() / outcome.wanted.sum(),
        "young_exposure_share": outcome.exposure[young].sum() / outcome.exposure.sum(),
        "young_hits": outcome.item_hits[young].sum(),
    }


def of_reorders(outcome: Outcome, chosen: Sparse) -> dict[str, int]:
    """Part the hits into those of items that the user had chosen before, and the others."""
    again = int((outcome.hits & held(outcome.lists, chosen)).sum())
    return {"reorder_hits": again, "discovery_hits": int(outcome.hits.sum()) - again}


def by_popularity(train: Sparse) -> Groups:
    """Group the items into thirds by their training users, as far as ties allow."""
    labels = popularity_groups(train)
    names = [name for name in GROUPS if name in labels]
    return Groups(pd.Index(names), sparse.csr_array(labels[:, None] == names, dtype=np.float64))
