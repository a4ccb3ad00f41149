"""Other ways to even out lists, for comparison. Each returns users × n items, padded with −1."""

from dataclasses import replace

import numpy as np
from numba import njit

from itemfair.arrays import Array, Sparse
from itemfair.data.lists import Lists
from itemfair.reranking.candidates import by_score, scaled, take
from itemfair.solvers.balance import first_entries


def popularity_discount(candidates: Lists, n: int, popularity: Array, exponent: float) -> Array:
    """Rank by score / popularity^exponent. An item with no users counts as having one."""
    candidates = by_score(candidates)
    assert candidates.scores is not None
    scores, _ = scaled(candidates.indptr, candidates.scores, n, "user", 1)
    discounts = (np.maximum(popularity, 1.0) ** -exponent).astype(np.float32)
    return by_score(replace(candidates, scores=scores * discounts[candidates.columns])).top(n)


def fair_rec(candidates: Lists, n: int, alpha: float) -> Array:
    """FairRec (Patro et al., 2020), with each list shown in order of score.

    In rounds, each user takes their best candidate that has a copy left; the lists are then filled
    by score. A user with no such candidate passes, so the paper's guarantee needs every unseen item
    as a candidate.
    """
    candidates = by_score(candidates)
    indptr = candidates.indptr
    copies = np.full(len(candidates.items), fair_copies(candidates, n, alpha))
    taken = _round_robin(indptr, candidates.columns, copies, n)
    lengths = np.minimum(np.diff(indptr), n)
    entries = first_entries(np.append(0, lengths.cumsum()), n)
    return take(candidates.columns[taken], entries)


def fair_copies(candidates: Lists, n: int, alpha: float) -> int:
    """Return FairRec's number of copies of each item, floor(alpha · users · n / items)."""
    return int(round(alpha * len(candidates.users) * n / len(candidates.items), 6))


def random_filler(
    candidates: Lists, n: int, places: float, seen: Sparse, rng: np.random.Generator
) -> Array:
    """Fill the last places of the plain lists with unseen items, drawn evenly from all of them.

    This is a control: it lowers Gini, and serves no one. `places` is the mean for a list.
    """
    lists = by_score(candidates).top(n).copy()
    counts = np.minimum(np.floor(places + rng.random(len(lists))).astype(int), n)
    for user in np.flatnonzero(counts):
        kept = lists[user, : n - counts[user]]
        kept = kept[kept >= 0]
        free = np.ones(seen.shape[1], bool)
        free[kept] = free[seen.indices[seen.indptr[user] : seen.indptr[user + 1]]] = False
        drawn = rng.choice(np.flatnonzero(free), min(counts[user], free.sum()), replace=False)
        lists[user, len(kept) :] = -1
        lists[user, len(kept) : len(kept) + len(drawn)] = drawn
    return lists


@njit(cache=True)
def _round_robin(indptr: Array, columns: Array, copies: Array, n: int) -> Array:
    """Return which entries are taken."""
    taken = np.zeros(len(columns), np.bool_)
    reached, counts = indptr[:-1].copy(), np.zeros(len(indptr) - 1, np.int64)
    for _ in range(n):
        for user, stop in enumerate(indptr[1:]):
            while reached[user] < stop and copies[columns[reached[user]]] == 0:
                reached[user] += 1
            if reached[user] < stop:
                taken[reached[user]] = True
                copies[columns[reached[user]]] -= 1
                reached[user] += 1
                counts[user] += 1
    for user, count in enumerate(counts):
        for entry in range(indptr[user], indptr[user + 1]):
            if count == n:
                break
            count += not taken[entry]
            taken[entry] = True
    return taken
