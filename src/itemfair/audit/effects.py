"""Who gains and who pays when lists are re-ranked, with 95% intervals over the users."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse
from itemfair.data.groups import NO_GROUP, Groups
from itemfair.metrics.exposure import long_tail
from itemfair.metrics.intervals import distinct_interval, mean_interval
from itemfair.metrics.lists import Outcome
from itemfair.metrics.ranking import light_mean


def effects(outcome: Outcome, plain: Outcome, groups: Groups | None) -> pd.DataFrame:
    """Return a row for each measure: its two values, their difference, and the ends of that.

    Light and heavy users are the quarters with the least and the most history. The head is the
    most popular fifth of the items, and the large groups are the most popular fifth of the groups.
    """
    hits, tail = [_hits(plain), _hits(outcome)], long_tail(plain.popularity)
    takers = {"items_hit": hits}
    parts = {"hits": np.ones(len(tail)), "hits_head": ~tail, "hits_tail": tail}
    if groups:
        shares = groups.shares[:, np.flatnonzero(groups.names != NO_GROUP)]
        small = long_tail(shares.T @ plain.popularity)
        takers["groups_hit"] = [sparse.csr_array(shares.T @ each) for each in hits]
        parts |= {"hits_large_groups": shares @ ~small, "hits_small_groups": shares @ small}

    rows: dict[str, tuple[Any, ...]] = {}
    for measure, (before, after) in takers.items():
        found = distinct_interval(after, before, pd.RangeIndex(before.shape[1]))
        rows[measure] = np.count_nonzero(np.diff(before.indptr)), *found
    for measure, part in parts.items():
        old, new = (part.astype(float) @ each for each in hits)
        ends = (len(old) * end for end in mean_interval(new - old)[1:])
        rows[measure] = old.sum(), (new - old).sum(), *ends
    rows["ndcg"] = plain.ndcg.mean(), *mean_interval(outcome.ndcg - plain.ndcg)
    assert plain.history is not None
    history = plain.history[plain.tested]
    for measure, order in ("ndcg_light", history), ("ndcg_heavy", history.max() + 1 - history):
        rows[measure] = light_mean(plain.ndcg, order), *_quarter(outcome.ndcg - plain.ndcg, order)
    table = pd.DataFrame.from_dict(rows, "index", float, ["plain", "difference", "low", "high"])
    table.insert(1, "value", table.plain + table.difference)
    return table.rename_axis("measure")


def _hits(outcome: Outcome) -> Sparse:
    """Return items × test users, with a 1 for each hit."""
    lists, hits = outcome.lists[outcome.tested], outcome.hits[outcome.tested]
    entries = lists[hits], hits.nonzero()[0]
    return sparse.csr_array((np.ones(hits.sum()), entries), (len(outcome.popularity), len(lists)))


def _quarter(differences: Array, order: Array) -> tuple[float, float, float]:
    """Return the mean of the first quarter, with the margin of all who have a share in that."""
    inside = order <= np.quantile(order, 0.25, method="inverted_cdf")
    middle, _, high = mean_interval(differences[inside])
    mean, margin = light_mean(differences, order), float(high - middle)
    return mean, mean - margin, mean + margin
