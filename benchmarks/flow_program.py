"""Re-ranking as a linear program, solved by HiGHS: the peer, and the tests' oracle."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import xlogy

from itemfair.arrays import Array


def optimum(
    users: Array, groups: Array, scores: Array, sizes: Array, n: int, strength: float
) -> float:
    """Return the greatest Σ score − strength · Σ e·ln(e / size), given each candidate's columns.

    There is a variable for each candidate, and one for each place that a group could fill. Later
    places cost more, so they fill in order. The program is a flow, so its optimum is whole.
    """
    entries, offers = len(scores), np.bincount(groups, minlength=len(sizes))
    owner = np.repeat(np.arange(len(sizes)), offers)
    place = np.arange(entries) - np.repeat(offers.cumsum() - offers, offers) + 1
    costs = xlogy(place, place / sizes[owner]) - xlogy(place - 1, (place - 1) / sizes[owner])

    def sums(rows: Array) -> sparse.csr_array:
        return sparse.csr_array((np.ones(entries), (rows, np.arange(entries))))

    A = sparse.bmat([[sums(users), None], [sums(groups), -sums(owner)]], format="csc")
    b = np.append(np.minimum(np.bincount(users), n), np.zeros(groups.max() + 1))
    result = linprog(np.append(-scores, strength * costs), A_eq=A, b_eq=b, bounds=(0, 1))
    assert result.success, result.message
    return float(-result.fun)
