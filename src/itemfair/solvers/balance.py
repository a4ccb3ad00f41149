"""The one solver for our objectives, within a shop's rules, with a certified gap.

It maximises Σ weight·score + a `Welfare`. Users take turns to trade up at the prices of the moment,
which the objective and the limits set. At any fixed boosts and prices the users' best lists bound
the optimum, and the bound says when to stop. Prices cannot settle ties, so a repair ends the work.
"""

from dataclasses import dataclass

import numpy as np

from itemfair.arrays import Array
from itemfair.solvers.best_response import Offers, improve, sweep
from itemfair.solvers.constraints import Constraints
from itemfair.solvers.repair import repair
from itemfair.solvers.welfare import Welfare

_PATIENCE = 24  # rounds, after which limits that still do not hold are suspected of conflict
_MOST_WITH_LIMITS = 100


@dataclass(frozen=True, eq=False)
class Solution:
    """Lists, and the items' boosts and prices at which users choose them, or nearly so.

    Attributes:
        chosen: users × n entries, in their order and padded with −1.
        score: their total weighted score.
        value, bound: their objective, and the most that any lists could reach.
        feasible: if not, the lists come as near to the limits as any can.
    """

    chosen: Array
    boosts: Array
    prices: Array
    score: float
    value: float
    bound: float
    feasible: bool


def solve(
    offers: Offers,
    chosen: Array,
    turns: Array,
    welfare: Welfare,
    units: Array,
    constraints: Constraints,
    tolerance: float,
) -> Solution:
    """Improve some lists in place. `units` has each item's, and `turns` the order of the users."""

    def count() -> None:
        entries = chosen[chosen >= 0]
        welfare.count(entries, offers.scores)
        constraints.count(offers.items[entries])

    count()
    welfare.begin()
    constraints.begin()
    terms, bound, feasible = welfare.terms, np.inf, not constraints.excess.any()
    last = max(welfare.rounds, _MOST_WITH_LIMITS * bool(constraints))
    gaps = [np.inf] * 3
    for rounds in range(1, last + 1):
        for _ in range(2):
            score = sweep(offers, chosen, turns, terms, welfare.step, constraints.multipliers)
            welfare.after_sweep()
            constraints.after_sweep()
        boosts, prices, ceiling = welfare.quote()
        net = boosts @ terms.mass - prices @ terms.filled
        boosts, prices = boosts[units], prices[units] + constraints.item_prices()
        best = improve(offers, chosen.copy(), boosts, prices)
        bound = min(bound, best + ceiling + constraints.ceiling())

        paid = constraints.multipliers.posted @ constraints.multipliers.filled
        regret = best - score - net + paid  # of the users
        mismatch = ceiling + net - welfare.value() + constraints.unsettled()  # of the rest
        gaps.append(regret + mismatch)
        stalled = rounds >= welfare.rounds and gaps[-1] > 0.9 * gaps[-3]
        done = gaps[-1] <= tolerance or (stalled and constraints.unsettled() <= tolerance)
        if done or rounds == last or (rounds == _PATIENCE and not feasible):
            if constraints.excess.any():
                repair(offers, chosen, constraints, boosts, prices)
                count()
                score = weighted_score(offers, chosen)
            feasible = not constraints.excess.any()
            if not feasible or (done and (stalled or bound - score - welfare.value() <= tolerance)):
                break
        # Steep prices keep users from the lists that they would take at the posted ones.
        factor = 0.5 if regret > 2 * mismatch else 1.25 if mismatch > 3 * regret else 1
        welfare.after_round(rounds, factor)
        constraints.after_round(factor, np.inf if rounds < _PATIENCE else 2 / rounds)
    value = score + welfare.value()
    return Solution(in_order(chosen), boosts, prices, score, value, max(bound, value), feasible)


def weighted_score(offers: Offers, chosen: Array) -> float:
    sums = offers.scores[chosen].sum(axis=1, dtype=np.float64, where=chosen >= 0)
    return float(offers.weights @ sums)


def in_order(chosen: Array) -> Array:
    """Sort each list's entries in place, which puts them in order of score, the padding last."""
    chosen.view(np.uint64).sort()
    return chosen
