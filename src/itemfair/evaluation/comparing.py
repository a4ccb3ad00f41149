"""How one system differs from another, and how much of that may be the noise of the users."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse, with_values
from itemfair.metrics.exposure import long_tail
from itemfair.metrics.intervals import distinct_interval, mean_interval, unpaired_interval
from itemfair.metrics.lists import Outcome

COMPARED = ("ndcg", "recall", "tail_recall", "hits", "items_hit")


def on_their_own(served: Sequence[Array]) -> list[bool]:
    """Mark the systems that share no user with some other, as the arms of an A/B test do."""
    return [any(not (own & other).any() for other in served) for own in served]


def differences(outcome: Outcome, first: Outcome, users: pd.Index) -> dict[str, float | bool]:
    """Return each difference from the first system with its interval, and whether it is paired.

    Counts grow with the users, so those of different users are not compared.
    """
    own, base = _samples(outcome), _samples(first)
    found: dict[str, Sequence[Any]]
    if paired := np.array_equal(outcome.tested, first.tested):
        found = {key: mean_interval(own[key] - base[key]) for key in own}
        hits = (outcome.hits.sum(axis=1) - first.hits.sum(axis=1))[first.tested]
        found["hits"] = hits.sum(), *(len(hits) * end for end in mean_interval(hits)[1:])
        found["items_hit"] = distinct_interval(_hit(outcome), _hit(first), users[first.tested])
    else:
        found = {key: unpaired_interval(own[key], base[key]) for key in own}
    return {
        f"{key}_difference{end}": float(value)
        for key in COMPARED
        for end, value in zip(("", "_low", "_high"), found.get(key, [np.nan] * 3), strict=True)
    } | {"paired": paired}


def _samples(outcome: Outcome) -> dict[str, Array]:
    """Return, for some metrics, a number for each test user whose mean is the metric.

    Tail recall is a ratio of sums, so its numbers are its linearisation (the delta method).
    """
    relevant, tail = outcome.relevant, long_tail(outcome.popularity)
    wanted = (with_values(relevant, np.ones(relevant.nnz)) @ tail)[outcome.tested]
    found = (outcome.hits & tail[outcome.lists]).sum(axis=1)[outcome.tested]
    mean = wanted.mean() or np.nan
    ratio = found.mean() / mean
    samples = {key: outcome.each_user(key) for key in ("ndcg", "recall")}
    return samples | {"tail_recall": ratio + (found - ratio * wanted) / mean}


def _hit(outcome: Outcome) -> Sparse:
    """Return items × test users, with an entry for each hit."""
    users = (outcome.tested.cumsum() - 1)[outcome.hits.nonzero()[0]]
    shape = len(outcome.popularity), np.count_nonzero(outcome.tested)
    return sparse.csr_array((np.ones(len(users)), (outcome.lists[outcome.hits], users)), shape)
