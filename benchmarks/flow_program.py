"""Re-ranking as a linear program, solved by HiGHS: the peer, and the tests' oracle."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import xlogy

from itemfair.arrays import Array

Bound = tuple[Array, float, float]  # a mask of the candidates; the least and most to choose of them


def optimum(
    users: Array,
    units: Array,
    scores: Array,
    targets: Array,
    lengths: Array | int,
    strength: float,
    parts: tuple[Array, int] | None = None,
    bounds: Sequence[Bound] = (),
) -> float | None:
    """Return the greatest Σ score − strength · Σ e·ln(e / target), or None if no lists will do.

    There is a variable for each candidate, and one for each place that a unit could fill. Later
    places cost more, so they fill in order. The program is a flow, so its optimum is whole.

    Args:
        users, units, scores: those of each candidate.
        lengths: that of each user's list, or of all lists that have so many candidates.
        parts: a label for each candidate, and the most with one label that may be chosen.
    """
    entries, offers = len(scores), np.bincount(units, minlength=len(targets))
    owner = np.repeat(np.arange(len(targets)), offers)
    place = np.arange(entries) - np.repeat(offers.cumsum() - offers, offers) + 1
    costs = xlogy(place, place / targets[owner]) - xlogy(place - 1, (place - 1) / targets[owner])

    def sums(rows: Array) -> sparse.csr_array:
        return sparse.csr_array((np.ones(entries), (rows, np.arange(entries))))

    A = sparse.bmat([[sums(users), None], [sums(units), -sums(owner)]], format="csc")
    b = np.append(np.minimum(np.bincount(users), lengths), np.zeros(units.max() + 1))
    rows, most = [sparse.csr_array((1, entries))], [0.0]
    if parts:
        rows.append(sums(np.unique(parts[0], return_inverse=True)[1]))
        most += [parts[1]] * rows[-1].shape[0]
    for mask, low, high in bounds:
        rows += [sparse.csr_array(mask[None] * sign) for sign in (1.0, -1.0)]
        most += [min(high, entries), -low]
    ruled = sparse.hstack([sparse.vstack(rows), sparse.csr_array((len(most), entries))])
    result = linprog(np.append(-scores, strength * costs), ruled, most, A, b, bounds=(0, 1))
    assert result.status in (0, 2), result.message
    return float(-result.fun) if result.success else None
