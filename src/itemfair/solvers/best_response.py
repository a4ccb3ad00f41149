"""The users' side of re-ranking: each takes the best list at the prices of the moment.

A *unit* is what the objective counts, an item or a group. A *constraint* bounds the places of one:
there is one for each item, followed by one for each group.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from itemfair.arrays import Array


class Offers(NamedTuple):
    """User u's candidates are the entries from indptr[u] up to indptr[u + 1], best first.

    Lists are users × n entries, padded with −1. No kernel changes a list's length.

    Attributes:
        items, scores: those of each entry.
        weights: what each user's scores are multiplied by.
        groups: each item's group.
        room: the most items of each group that one list may hold.
    """

    indptr: Array
    items: Array
    scores: Array
    weights: Array
    groups: Array
    room: Array


class Terms(NamedTuple):
    """The objective's terms for each unit: a rising price, or if `knee` is set a falling boost.

    Attributes:
        units: the unit of each entry.
        base, increments: the k-th place of unit g costs base[g] + increments[k].
        posted: the price that each unit has posted.
        wanted: the places that would suit the objective best at the posted price.
        filled, mass: each unit's places in the lists, and the sum of their positive scores.
        strength, knee: the boost is strength / (1 + mass / knee).
    """

    units: Array
    base: Array
    increments: Array
    posted: Array
    wanted: Array
    filled: Array
    mass: Array
    strength: float
    knee: float


class Multipliers(NamedTuple):
    """Each constraint's limits, and the price that holds it within them. Empty if there are none.

    Attributes:
        posted: above 0 at a cap, and below 0 at a floor.
        rate: how far the price moves for each place beyond the limit.
    """

    least: Array
    most: Array
    posted: Array
    rate: Array
    filled: Array


@njit(cache=True)
def first_that_fit(offers: Offers, width: int) -> Array:
    """Return each user's best entries for which their group still has room."""
    chosen = np.full((len(offers.weights), width), -1, np.int64)
    room = offers.room.copy()
    for user, entries in enumerate(chosen):
        length = 0
        for entry in range(offers.indptr[user], offers.indptr[user + 1]):
            if length == width:
                break
            group = offers.groups[offers.items[entry]]
            if room[group]:
                room[group] -= 1
                entries[length] = entry
                length += 1
        for entry in entries[:length]:
            room[offers.groups[offers.items[entry]]] += 1
    return chosen


@njit(cache=True)
def improve(offers: Offers, chosen: Array, boosts: Array, prices: Array) -> float:
    """Make each list the best at fixed boosts and prices of the items. Return their net score."""
    held, nets = np.zeros(most_offers(offers), np.bool_), np.empty(chosen.shape[1])
    total = 0.0
    for user in range(len(chosen)):
        start, stop, weight = offers.indptr[user], offers.indptr[user + 1], offers.weights[user]
        entries = _mark(held, chosen[user], start, stop)
        if not len(entries):
            continue
        own = nets[: len(entries)]
        for place, entry in enumerate(entries):
            item = offers.items[entry]
            own[place] = net(offers.scores[entry], weight, boosts[item], prices[item])
        least, items, scores = own.min(), offers.items[start:stop], offers.scores[start:stop]
        for offer in range(stop - start):
            item = np.uint32(items[offer])
            gain = net(scores[offer], weight, boosts[item], prices[item])
            if gain > least and not held[offer]:
                place = _rival(offers, entries, own, item, True)
                if gain > own[place]:
                    held[entries[place] - start], held[offer] = False, True
                    entries[place], own[place] = start + offer, gain
                    least = own.min()
        total += own.sum()
    return total


@njit(cache=True)
def sweep(
    offers: Offers, chosen: Array, turns: Array, terms: Terms, step: float, multipliers: Multipliers
) -> float:
    """Let each user in turn trade up, while prices follow. Return the total weighted score."""
    units, limited, first_group = terms.units, len(multipliers.posted) > 0, len(offers.groups)
    boosts, to_keep, to_take = np.zeros((3, len(terms.filled)))
    dual_to_keep, dual_to_take = np.zeros((2, len(multipliers.posted)))

    def quote(unit: int) -> None:
        if terms.knee:
            boosts[unit] = terms.strength / (1 + terms.mass[unit] / terms.knee)
        else:
            to_keep[unit] = _marginal(terms, unit, terms.filled[unit], step)
            to_take[unit] = _marginal(terms, unit, terms.filled[unit] + 1, step)

    def book(constraint: int, places: int) -> None:
        multipliers.filled[constraint] += places
        filled = multipliers.filled[constraint]
        dual_to_keep[constraint] = _multiplier(multipliers, constraint, filled - 0.5)
        dual_to_take[constraint] = _multiplier(multipliers, constraint, filled + 0.5)

    def move(entry: int, places: int) -> None:
        terms.filled[units[entry]] += places
        terms.mass[units[entry]] += places * max(offers.scores[entry], 0.0)
        quote(units[entry])
        if limited:
            book(offers.items[entry], places)
            book(first_group + offers.groups[offers.items[entry]], places)

    def worth(entry: int, weight: float, half: float, prices: Array, due: Array) -> float:
        """The boost is taken halfway to where the mass would be after the move."""
        score, unit, item = offers.scores[entry], units[entry], offers.items[entry]
        boost, price = 0.0, prices[unit]
        if terms.knee and score > 0:
            boost = terms.strength / (1 + (terms.mass[unit] + half * score) / terms.knee)
        if limited:
            price += due[item] + due[first_group + offers.groups[item]]
        return net(score, weight, boost, price)

    def appraise(entries: Array, weight: float, nets: Array) -> float:
        for place, entry in enumerate(entries):
            nets[place] = worth(entry, weight, -0.5, to_keep, dual_to_keep)
        return nets.min()

    for unit in range(len(boosts)):
        quote(unit)
    for constraint in range(len(multipliers.posted)):
        book(constraint, 0)
    held, nets = np.zeros(most_offers(offers), np.bool_), np.empty(chosen.shape[1])
    total = 0.0
    for user in turns:
        start, stop, weight = offers.indptr[user], offers.indptr[user + 1], offers.weights[user]
        entries = _mark(held, chosen[user], start, stop)
        if not len(entries):
            continue
        own = nets[: len(entries)]
        least = appraise(entries, weight, own)
        scores, items, offered = (
            offers.scores[start:stop],
            offers.items[start:stop],
            units[start:stop],
        )
        for offer in range(stop - start):
            offered_unit, item = np.uint32(offered[offer]), np.uint32(items[offer])
            at_most = net(scores[offer], weight, boosts[offered_unit], to_take[offered_unit])
            if limited:
                at_most -= dual_to_take[item] + dual_to_take[first_group + offers.groups[item]]
            if at_most > least and not held[offer]:
                place = _rival(offers, entries, own, item, False)
                if worth(start + offer, weight, 0.5, to_take, dual_to_take) > own[place]:
                    move(entries[place], -1)
                    move(start + offer, 1)
                    held[entries[place] - start], held[offer] = False, True
                    entries[place] = start + offer
                    least = appraise(entries, weight, own)
        for entry in entries:
            total += weight * offers.scores[entry]
    return total


@njit(cache=True)
def post_prices(terms: Terms, step: float) -> None:
    """Have each unit post the price that its users last saw."""
    for unit, places in enumerate(terms.filled):
        if places != terms.wanted[unit]:
            last = _marginal(terms, unit, max(places, 1), step)
            price = (last + _marginal(terms, unit, places + 1, step)) / 2
            while terms.base[unit] + terms.increments[places + 1] < price:
                places += 1
            while terms.base[unit] + terms.increments[places] > price:
                places -= 1
            terms.posted[unit], terms.wanted[unit] = price, places


@njit(cache=True, inline="always")
def net(score: float, weight: float, boost: float, price: float) -> float:
    return weight * score + boost * max(score, 0.0) - price


@njit(cache=True, inline="always")
def _multiplier(multipliers: Multipliers, constraint: int, places: float) -> float:
    posted, rate = multipliers.posted[constraint], multipliers.rate[constraint]
    above, below = places - multipliers.most[constraint], places - multipliers.least[constraint]
    return max(posted + rate * above, 0.0) + min(posted + rate * below, 0.0)


@njit(cache=True, inline="always")
def _marginal(terms: Terms, unit: int, place: int, step: float) -> float:
    """With each place, the price may stray only one step further from the posted one."""
    true = terms.base[unit] + terms.increments[place]
    limit = terms.posted[unit] + step * (place - terms.wanted[unit] - 0.5)
    return min(true, limit) if place > terms.wanted[unit] else max(true, limit)


@njit(cache=True)
def most_offers(offers: Offers) -> int:
    """Return the most that any user has. `np.diff` would take seconds to compile."""
    most = 0
    for user in range(len(offers.indptr) - 1):
        most = max(most, offers.indptr[user + 1] - offers.indptr[user])
    return most


@njit(cache=True)
def _mark(held: Array, row: Array, start: int, stop: int) -> Array:
    """Return a list without its padding, and mark which of the user's candidates it holds."""
    held[: stop - start] = False
    length = 0
    while length < len(row) and row[length] >= 0:
        held[row[length] - start] = True
        length += 1
    return row[:length]


@njit(cache=True)
def _rival(offers: Offers, entries: Array, nets: Array, item: int, latest: bool) -> int:
    """Return the place that an item would take: the weakest, of its own group if that is full.

    Of places that tie, it is the first, or the one with the `latest` entry.
    """
    group, count = offers.groups[item], 0
    if offers.room[group] < len(entries):
        for entry in entries:
            count += offers.groups[offers.items[entry]] == group
    weakest, least = 0, np.inf
    for place, entry in enumerate(entries):
        weaker = nets[place] < least or (
            latest and nets[place] == least and entry > entries[weakest]
        )
        if weaker and (count < offers.room[group] or offers.groups[offers.items[entry]] == group):
            weakest, least = place, nets[place]
    return weakest
