"""Holding limits on totals while users come one at a time, by counting what is served.

After each request a limit's price moves by a step for each place above or below its rate, and stays
on its own side of 0. Prices alone would only come near, so a count is also held within a band
around what is due. The band closes each time as many users have come as the fitted batch had.
"""

import threading
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numba import njit

from itemfair.arrays import Array
from itemfair.errors import ItemfairError
from itemfair.solvers.best_response import Offers, net

STEP = 0.02  # of the mean score. From 0.05 up, floors were overshot.
BAND = 0.1  # of a limit, at its widest
_LOCK = threading.Lock()  # one for all, since a lock inside a model could not be copied


class Counts(NamedTuple):
    """Each limit's price, the places that it was given, and those due; and the requests so far."""

    prices: Array
    places: Array
    due: Array
    requests: Array


class _Rates(NamedTuple):
    constraints: Array
    is_floor: Array
    limits: Array
    per_request: Array
    per_place: Array
    users: int


@dataclass(eq=False)
class Pace:
    """The limits of a fitted batch, and how the requests since then stand against them.

    Attributes:
        positions: each limit's item or, if `of_group`, its group.
        limits: its places in the batch.
        shares: those as a share of all places if it was given so, and otherwise 0.
        users: how many the batch had, or 0 if that is not known.
        first_prices: those that counting begins with.
    """

    positions: Array
    of_group: Array
    is_floor: Array
    limits: Array
    shares: Array
    users: int
    first_prices: Array
    counts: Counts

    @staticmethod
    def no_counts(prices: Array) -> Counts:
        return Counts(prices.copy(), 0 * prices, 0 * prices, np.zeros(1, np.int64))

    def reset(self) -> None:
        with _LOCK:
            self.counts = self.no_counts(self.first_prices)

    def copy(self) -> Self:
        with _LOCK:
            return deepcopy(self)

    def constraints(self, items: int) -> Array:
        """Return each limit's position among this many items, followed by the groups."""
        return self.positions + items * self.of_group

    def rates(self) -> Array:
        """Return each limit's places for one user."""
        if not self.users:
            raise ItemfairError(
                "This model has limits, and its file does not say for how many users they were "
                "set. Call reset_counts(batch_size=N) with the number of users that it was fitted "
                "on, and save it again."
            )
        return self.limits / self.users

    def choose(self, request: "Request", banded: bool = True) -> None:
        """Make each user's list in turn, in place of the plain one, and count it."""
        per_request = np.where(self.shares > 0, 0, self.rates()) * request.servable
        constraints = self.constraints(len(request.offers.groups))
        shares = self.shares * request.servable
        rates = _Rates(constraints, self.is_floor, self.limits, per_request, shares, self.users)
        with _LOCK:
            _serve(request, rates, self.counts, banded)


class Request(NamedTuple):
    """Some users' offers, as `Pace.choose` takes them.

    Attributes:
        chosen: the entries of their plain lists.
        ends: where each user's own candidates end, and those offered for a floor's sake begin. An
            offer whose score is −∞ is taken only where a floor would otherwise leave its band.
        most: how many of those one list may hold.
        plain: the users who keep their plain lists, as far as the bands allow.
        servable: false for a floor whose items are all excluded. Nothing falls due to it.
    """

    offers: Offers
    chosen: Array
    ends: Array
    most: float
    plain: Array
    boosts: Array
    prices: Array
    servable: Array


class _Terms(NamedTuple):
    """For each item and then each group, how one user's list stands to the limits.

    Attributes:
        least, most: the places that the list should give, to keep the counts within their bands.
        welcome: the places that offers may take. A floor that is ahead needs none.
    """

    prices: Array
    least: Array
    most: Array
    welcome: Array
    given: Array


@njit(cache=True)
def _serve(request: Request, rates: _Rates, counts: Counts, banded: bool) -> None:
    offers, limited = request.offers, rates.constraints
    prices, least, most, welcome, given = np.zeros((5, len(offers.groups) + len(offers.room)))
    most[:] = np.inf
    for user, entries in enumerate(request.chosen):
        length = np.count_nonzero(entries >= 0)
        due = rates.per_request + rates.per_place * length
        counts.due[:] += due
        band = BAND * rates.limits * (1 - (counts.requests[0] % rates.users + 1) / rates.users)
        for at, own in enumerate(limited):
            total, had = round(counts.due[at], 6), counts.places[at]
            low, high = np.floor(total - band[at]), max(np.ceil(total), np.floor(total + band[at]))
            low, high = (low - had, high - had) if banded else (0.0, np.inf)
            prices[own] += counts.prices[at]
            if rates.is_floor[at]:
                least[own], welcome[own] = max(least[own], low), max(welcome[own], high)
            else:
                most[own] = min(most[own], high if rates.limits[at] else -np.inf)
        _choose(request, user, length, _Terms(prices, least, most, welcome, given))

        counts.places[:] += given[limited]
        moved = counts.prices + STEP * (given[limited] - due)
        counts.prices[:] = np.where(rates.is_floor, np.minimum(moved, 0), np.maximum(moved, 0))
        counts.requests[0] += 1
        prices[limited], least[limited], most[limited], welcome[limited] = 0, 0, np.inf, 0
        items = offers.items[entries[entries >= 0]]
        given[items], given[len(offers.groups) + offers.groups[items]] = 0, 0


@njit(cache=True)
def _choose(request: Request, user: int, length: int, terms: _Terms) -> None:
    """Take what floors need, then the best that fit, and only to fill the list what caps bar."""
    offers, entries, given = request.offers, request.chosen[user], terms.given
    start, stop, first_group = offers.indptr[user], offers.indptr[user + 1], len(offers.groups)
    losses = np.arange(stop - start, dtype=np.float64)
    for entry in range(start, start if request.plain[user] else stop):
        item, score = offers.items[entry], max(offers.scores[entry], -1e30)
        price = terms.prices[item] + terms.prices[first_group + offers.groups[item]]
        gain = net(score, offers.weights[user], request.boosts[item], request.prices[item] + price)
        losses[entry - start] = -gain
    order, count, further = start + np.argsort(losses, kind="mergesort"), 0, 0
    entries[:] = -1
    for step in range(3):
        for entry in order:
            if count == length:
                return
            item, offered = offers.items[entry], entry >= request.ends[user]
            group = first_group + offers.groups[item]
            full = given[group] >= offers.room[group - first_group]
            if given[item] or full or (offered and further >= request.most):
                continue
            fits = terms.most[item] > 0 and given[group] < terms.most[group]
            if step == 0:
                wanted = fits and (terms.least[item] > 0 or given[group] < terms.least[group])
            elif offered:
                free = offers.scores[entry] > -np.inf and not request.plain[user]
                wanted = (
                    fits
                    and free
                    and (terms.welcome[item] > 0 or given[group] < terms.welcome[group])
                )
            else:
                wanted = fits or (step == 2 and min(terms.most[item], terms.most[group]) > -np.inf)
            if wanted:
                entries[count], count, further = entry, count + 1, further + offered
                given[item] += 1
                given[group] += 1
