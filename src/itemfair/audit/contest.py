"""Which method an audit advises: the leader on validation, unless the test clearly overrules it."""

from typing import Any

import pandas as pd

from itemfair.methods.choosing import first_of_the_best
from itemfair.registry import RECENT

BEST_SELLERS = "most_popular", RECENT


def ranking(metrics: pd.DataFrame) -> list[str]:
    """Return the methods by their best validation NDCG, leader first. Random lists take no part."""
    tried = metrics[(metrics.role == "tried") & (metrics.method != "random")]
    left, order = tried.groupby("method", sort=False).ndcg.max(), []
    while len(left):
        order.append(left.index[first_of_the_best(left)])
        left = left.drop(order[-1])
    return order


def worth_a_trend(metrics: pd.DataFrame) -> list[str]:
    """Return Most popular, and the two best personal methods."""
    return ["most_popular", *[key for key in ranking(metrics) if key not in BEST_SELLERS][:2]]


def choose_method(metrics: pd.DataFrame) -> dict[str, Any]:
    """Set the best personal method against the best sellers, which are the same for everyone.

    Validation picks the two sides and the `leader`. The test only settles a clear difference
    between the sides, whose interval is the `lead`.
    """
    order = ranking(metrics)
    simple = [key for key in order if key in BEST_SELLERS]
    personal = next(key for key in order if key not in simple)
    row = metrics[(metrics.role == "chosen") & (metrics.method == personal)].iloc[0]
    baseline = next((key for key in simple if row[f"over_{key}_high"] < 0), simple[0])
    low, high = row[f"over_{baseline}_low"], row[f"over_{baseline}_high"]
    return {
        "method": personal if low > 0 else baseline if high < 0 else order[0],
        **{"leader": order[0], "personal": personal, "baseline": baseline, "lead": [low, high]},
    }
