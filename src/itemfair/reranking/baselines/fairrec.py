"""FairRec (Patro et al., 2020), with each list shown in order of score."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from itemfair.arrays import Array
from itemfair.data.lists import Lists
from itemfair.reranking.base import RerankMethod
from itemfair.reranking.candidates import first_entries, take
from itemfair.reranking.problem import Problem


class FairRec(RerankMethod):
    """In rounds, each user takes their best candidate that has a copy left.

    The lists are then filled by score. A user with no such candidate passes, so the paper's
    guarantee needs every unseen item as a candidate.
    """

    key, title, look = "fairrec", "FairRec", ("#009988", "D")
    knob, values = "alpha", (0.04, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1)

    def choose(self, problem: Problem, value: float) -> Array:
        candidates, n = problem.candidates, problem.n
        indptr = candidates.indptr
        copies = np.full(len(candidates.items), fair_copies(candidates, n, value))
        taken = _round_robin(indptr, candidates.columns, copies, n)
        lengths = np.minimum(np.diff(indptr), n)
        entries = first_entries(np.append(0, lengths.cumsum()), n)
        return take(candidates.columns[taken], entries)

    def worth_trying(self, problem: Problem, values: Sequence[float]) -> list[float]:
        """Leave out an alpha that gives no further copy."""
        least = {fair_copies(problem.candidates, problem.n, a): a for a in sorted(values)[::-1]}
        return sorted(alpha for copies, alpha in least.items() if copies)


def fair_copies(candidates: Lists, n: int, alpha: float) -> int:
    """Return FairRec's number of copies of each item, floor(alpha · users · n / items)."""
    return int(round(alpha * len(candidates.users) * n / len(candidates.items), 6))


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
