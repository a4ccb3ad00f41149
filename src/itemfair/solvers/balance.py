"""Lists that trade score for even exposure, with a certified gap. This is our extension.

Choose n candidates for each user to maximise Σ score − strength · Σ_groups e·ln(e / size), where e
counts the places that a group's items fill. Without groups, each item is a group of size 1.

In a sweep, each user in turn takes their best n at the groups' marginal prices. That alone stalls
where only a chain of exchanges would help. So each group also posts a price. With each place taken
or given up, its marginal price may stray only one step further from the posted one, which follows
after the sweep; and the step shrinks. This is the method of multipliers. Any posted prices bound
the optimum, and the bound says when to stop.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import xlog1py, xlogy

from itemfair.arrays import Array

MAX_ROUNDS = 2000


@dataclass(frozen=True, eq=False)
class Solution:
    """The chosen entries, each group's price, their objective, and a bound on the optimum."""

    chosen: Array
    prices: Array
    value: float
    bound: float


class _Market(NamedTuple):
    """The k-th place of group g adds base[g] + ladder[k] to the penalty.

    Attributes:
        filled: each group's places in the lists.
        wanted: the places that would suit the penalty best at the posted price.
    """

    base: Array
    ladder: Array
    posted: Array
    filled: Array
    wanted: Array


def first_entries(indptr: Array, n: int) -> Array:
    """Return the positions of each user's first n entries: users × n, padded with −1."""
    entries = indptr[:-1, None] + np.arange(min(n, np.diff(indptr).max()))
    entries[entries >= indptr[1:, None]] = -1
    return entries


def solve(
    indptr: Array,
    groups: Array,
    scores: Array,
    sizes: Array,
    n: int,
    strength: float,
    tolerance: float,
    turns: Array,
) -> Solution:
    """Sweep until the bound is within `tolerance` of the value, or for `MAX_ROUNDS`.

    User u's candidates are the entries from indptr[u] up to indptr[u + 1], best first. Each has a
    group and a score. `chosen` lists entries in the same order, padded with −1. `turns` is the
    order in which the users choose.
    """
    chosen = first_entries(indptr, n)
    filled = np.bincount(groups[chosen[chosen >= 0]], minlength=len(sizes))
    base = -strength * _steady(np.log(sizes))
    ladder = _ladder(len(chosen) * min(chosen.shape[1], sizes.max()) + 1, strength)
    posted = base + (ladder[np.maximum(filled, 1)] + ladder[filled + 1]) / 2
    market = _Market(base, ladder, posted, filled, filled.copy())

    def profit(places: Array) -> float:
        return float(posted @ places - strength * xlogy(places, places / sizes).sum())

    step = np.inf
    for rounds in range(1, MAX_ROUNDS + 1):
        for _ in range(2):
            total = _sweep(turns, indptr, groups, scores, chosen, market, step)
            _post(market, step)
            step = min(step, strength / 2)
        free = market._replace(filled=filled.copy())
        best = _sweep(turns, indptr, groups, scores, chosen.copy(), free, 0.0)
        regret = best - total - posted @ (free.filled - filled)  # the users' part of the gap
        mismatch = profit(market.wanted) - profit(filled)  # and the groups'
        if regret + mismatch <= tolerance:
            break
        step *= 0.5 if regret > 2 * mismatch else 1.25 if mismatch > 3 * regret else 1
        step = min(step, strength / (rounds + 1))  # a steady step can cycle
    value = float(total + profit(filled) - posted @ filled)
    chosen[chosen < 0] = len(scores)
    chosen.sort()
    chosen[chosen == len(scores)] = -1
    return Solution(chosen, posted, value, value + max(float(regret + mismatch), 0.0))


def _ladder(top: int, strength: float) -> Array:
    """Return strength · (k·ln k − (k − 1)·ln(k − 1)) for k up to `top`, and −∞ for 0."""
    before = np.arange(1.0, top)
    rises = _steady(np.log1p(before) + xlog1py(before, 1 / before))
    return np.concatenate([[-np.inf, 0.0], strength * rises])


def _steady(logarithms: Array) -> Array:
    """Round off the last bits, in which CPUs differ."""
    return np.round(logarithms * 2**30) / 2**30


@njit(cache=True, inline="always")
def _marginal(market: _Market, group: int, place: int, step: float) -> float:
    true = market.base[group] + market.ladder[place]
    limit = market.posted[group] + step * (place - market.wanted[group] - 0.5)
    return min(true, limit) if place > market.wanted[group] else max(true, limit)


@njit(cache=True)
def _post(market: _Market, step: float) -> None:
    for group, places in enumerate(market.filled):
        if places != market.wanted[group]:
            last = _marginal(market, group, max(places, 1), step)
            price = (last + _marginal(market, group, places + 1, step)) / 2
            while market.base[group] + market.ladder[places + 1] < price:
                places += 1
            while market.base[group] + market.ladder[places] > price:
                places -= 1
            market.posted[group], market.wanted[group] = price, places


@njit(cache=True)
def _sweep(
    turns: Array,
    indptr: Array,
    groups: Array,
    scores: Array,
    chosen: Array,
    market: _Market,
    step: float,
) -> float:
    """Give each user in turn their best list, and return the total score. Ties change nothing."""
    filled = market.filled
    to_keep, to_take = np.empty(len(filled)), np.empty(len(filled))

    def move(group: int, places: int) -> None:
        filled[group] += places
        to_keep[group] = _marginal(market, group, filled[group], step)
        to_take[group] = _marginal(market, group, filled[group] + 1, step)

    def weakest(entries: Array) -> tuple[int, float]:
        at, least = 0, np.inf
        for place, entry in enumerate(entries):
            net = scores[entry] - to_keep[groups[entry]]
            if net < least:
                at, least = place, net
        return at, least

    for group in range(len(filled)):
        move(group, 0)
    held = np.zeros(np.diff(indptr).max(), np.bool_)
    total = 0.0
    for user in turns:
        start, stop, entries = indptr[user], indptr[user + 1], chosen[user]
        if stop - start > len(entries):
            held[: stop - start] = False
            for entry in entries:
                held[entry - start] = True
            at, least = weakest(entries)
            offered, worth = groups[start:stop], scores[start:stop]
            for offer in range(stop - start):
                if worth[offer] - to_take[np.uint32(offered[offer])] > least and not held[offer]:
                    move(groups[entries[at]], -1)
                    move(offered[offer], 1)
                    held[entries[at] - start], held[offer] = False, True
                    entries[at] = start + offer
                    at, least = weakest(entries)
        for entry in entries[: stop - start]:
            total += scores[entry]
    return total
