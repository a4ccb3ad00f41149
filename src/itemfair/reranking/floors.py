"""Further candidates for an item or group that has a floor and too few of them, as a new one has.

They are dealt out a few to a user, so that no list fills with them, and so that their number grows
with the floors, not with users × items.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numba import njit

from itemfair.arrays import Array, Sparse
from itemfair.capacity import require_memory
from itemfair.data.ids import ranks
from itemfair.reranking.problem import Problem
from itemfair.solvers.best_response import Offers

NOBODY, BUYERS, EVERYONE = range(3)  # to whom an item is offered; BUYERS have chosen from its group
AMPLE = 3  # offers for each place of a floor: with fewer, hardly any user could refuse one
# Each is tried if the limits cannot hold with those before it: whether users with no history give
# way, whether floors that have enough candidates get more, and how many times the usual offers.
_WIDENINGS = (
    *((False, False, 1.0), (False, False, 4.0), (True, False, 4.0)),
    *((True, True, 4.0), (True, True, 16.0), (True, True, np.inf)),
)


class Floors(NamedTuple):
    """Floor f can be met with the `items` from indptr[f] up to indptr[f + 1].

    Attributes:
        groups: the group of each floor's items.
        each: the most of a floor's items that one user is offered.
    """

    indptr: Array
    items: Array
    groups: Array
    each: Array

    @classmethod
    def of(cls, constraints: Array, labels: Array, each: Array) -> Self:
        """Take constraints on the items that have these labels, or after them on their groups."""
        count, by_group = len(labels), np.argsort(labels, kind="stable")
        groups = np.where(constraints < count, labels[constraints % count], constraints - count)
        ends = np.searchsorted(labels[by_group], [groups, groups + 1]).T
        own = [
            [at] if at < count else by_group[a:b]
            for at, (a, b) in zip(constraints, ends, strict=True)
        ]
        indptr = np.cumsum([0, *map(len, own)])
        items = np.concatenate([np.empty(0, np.int64), *own])
        return cls(
            indptr,
            items,
            groups.astype(np.int64),
            np.minimum(each, np.diff(indptr)).astype(np.int64),
        )


class Extended(NamedTuple):
    """Offers, and the given score of each. A further one has its user's lowest."""

    offers: Offers
    scores: Array


class Widening(NamedTuple):
    """Offers, the users whose lists may change, and to whom each item was offered."""

    found: Extended
    takers: Array
    offer_to: Array


def widenings(
    problem: Problem, offers: Offers, known: Array, least: Array, most: Array
) -> Iterator[Widening]:
    """Yield ever more offers for these floors and caps, up to all that could be of any help."""
    capped, tried = np.isfinite(most[: len(offers.groups)]), set()
    short = _short_of_candidates(problem, offers, least) if (least > 0).any() else False
    for everyone, all_floors, width in _WIDENINGS:
        takers = np.diff(offers.indptr) > 0 if everyone else known
        wanted = np.where(short | all_floors, least, 0)
        found, offer_to = _offered(problem, offers, wanted, capped, takers, width)
        if (size := (len(found.scores), takers.sum())) not in tried:
            tried.add(size)
            yield Widening(found, takers, offer_to)


def most_in_a_list(mean: float) -> float:
    """Return how many further items one user may get, if the floors need so many on average."""
    return float(min(np.ceil(AMPLE * mean), np.ceil(mean) + 1))


def _short_of_candidates(problem: Problem, offers: Offers, least: Array) -> Array:
    """Mark the constraints whose candidates could not fill their floors."""
    items, groups = len(offers.groups), len(offers.room)
    usable = np.append(np.bincount(offers.items, minlength=items), np.zeros(groups))
    if (floored := least[items:] > 0).any():
        entries = np.flatnonzero(floored[offers.groups][offers.items])
        users = np.searchsorted(offers.indptr, entries, "right") - 1
        parts, sizes = np.unique(
            users * groups + offers.groups[offers.items[entries]], return_counts=True
        )
        room = np.minimum(offers.room[parts % groups], problem.n)
        usable[items:] = np.bincount(parts % groups, np.minimum(sizes, room), groups)
    return usable < least


def _offered(
    problem: Problem, offers: Offers, least: Array, capped: Array, takers: Array, width: float
) -> tuple[Extended, Array]:
    """Offer what the floors in `least` need to some users. Also say to whom each item went.

    Those who have chosen from an item's group come first, and then those who lose least by it.
    `width` multiplies the offers. If it is infinite, no further one could help: each user gets a
    list's worth of a group's items, beyond those that are `capped`.
    """
    found, offer_to = Extended(offers, problem.scores), np.zeros(len(offers.groups), np.int8)
    if not len(constraints := np.flatnonzero(least > 0)) or not takers.any():
        return found, offer_to
    places, users = least[constraints], np.count_nonzero(takers)
    spare = np.append(0 * offers.groups, np.bincount(offers.groups, capped, len(offers.room)))
    each = np.minimum(np.ceil(AMPLE * width * places / users), problem.n + spare[constraints])
    floors = Floors.of(constraints, offers.groups, each)
    most = most_in_a_list(width * places.sum() / users)
    wanted = np.ceil(places * min(AMPLE * width, most * users / places.sum()))
    room, order = np.where(takers, most, 0.0), _by_loss(problem, offers)
    for whom in BUYERS, EVERYONE:
        before = wanted.copy()
        found = extend(problem, found, floors, order, wanted, room, whom)[0]
        for floor in np.flatnonzero((wanted < before) | np.isinf(wanted)):
            offer_to[floors.items[floors.indptr[floor] : floors.indptr[floor + 1]]] = whom
    offer_to[problem.banned] = NOBODY
    return found, offer_to


def extend(
    problem: Problem,
    found: Extended,
    floors: Floors,
    order: Array,
    wanted: Array,
    room: Array,
    whom: int = EVERYONE,
    turn: int = 0,
) -> tuple[Extended, Array, Array]:
    """Append offers, as far as each floor has some `wanted` and each user has `room`. Both shrink.

    Also returns the new entries, and whether the user of each has chosen from its item's group.
    `turn` says where among a group's items the first user's offers begin.
    """
    offers, scores = found
    if (pairs := min(wanted.sum(), len(order) * floors.each.sum())) > 10**6:
        require_memory(100 * pairs, "Offering the items that have floors", "Set fewer floors.")
    seen = None if problem.keep_seen else problem.history if problem.seen is None else problem.seen
    barred = np.zeros(len(offers.groups), bool)
    barred[problem.banned] = True
    rows = _rows(seen, len(room)), _rows(problem.history, len(room))
    dealt = _deal(offers, *rows, barred, floors, order, wanted, room, whom == BUYERS, turn)
    users, items, buyers = dealt[np.argsort(dealt[:, 0], kind="stable")].T
    if not len(users):
        return found, users, buyers
    ends = offers.indptr[users + 1]
    entries = ends + np.arange(len(ends))
    # Each entry copies the last old one up to it, which for a new one is its user's lowest.
    sources = np.repeat(np.arange(len(scores)), 1 + np.bincount(ends - 1, minlength=len(scores)))
    longer = offers._replace(
        indptr=offers.indptr + np.append(0, np.bincount(users, minlength=len(room)).cumsum()),
        items=offers.items[sources],
        scores=offers.scores[sources],
    )
    longer.items[entries] = items
    return Extended(longer, scores[sources]), entries, buyers


def _by_loss(problem: Problem, offers: Offers) -> Array:
    """Order the users by what they lose if their last place goes to an item of the lowest score."""
    last = np.minimum(offers.indptr[:-1] + problem.n, offers.indptr[1:]) - 1
    loss = offers.weights * (offers.scores[last] - offers.scores[offers.indptr[1:] - 1])
    return np.lexsort([ranks(problem.candidates.users), loss.round(4)])


def _rows(X: Sparse | None, users: int) -> tuple[Array, Array]:
    if X is None:
        return np.zeros(users + 1, np.int64), np.empty(0, np.int32)
    return X.indptr.astype(np.int64), X.indices.astype(np.int32, copy=False)


@njit(cache=True)
def _deal(
    offers: Offers,
    seen: tuple[Array, Array],
    history: tuple[Array, Array],
    barred: Array,
    floors: Floors,
    order: Array,
    wanted: Array,
    room: Array,
    buyers_only: bool,
    turn: int,
) -> Array:
    """Return rows of a user, an item and whether they know its group. The floors take turns."""
    count, held, bought = len(wanted), barred.copy(), np.zeros(len(offers.room), np.bool_)
    dealt, floor, left = [0][:0], 0, np.count_nonzero(wanted > 0)
    for at, user in enumerate(order):
        own = offers.items[offers.indptr[user] : offers.indptr[user + 1]]
        if not (left and len(own) and room[user] > 0):
            continue
        past, first = seen[1][seen[0][user] : seen[0][user + 1]], len(dealt)
        known = offers.groups[history[1][history[0][user] : history[0][user + 1]]]
        held[own], held[past], bought[known] = True, True, True
        given, tried, idle = np.zeros(count, np.int64), np.zeros(count, np.int64), 0
        while idle < count and room[user] > 0:
            start, size = floors.indptr[floor], floors.indptr[floor + 1] - floors.indptr[floor]
            buyer, idle = bought[floors.groups[floor]], idle + 1
            welcome = wanted[floor] > 0 and given[floor] < floors.each[floor]
            while welcome and (buyer or not buyers_only) and tried[floor] < size:
                item = floors.items[
                    start + ((turn + at) * floors.each[floor] + tried[floor]) % size
                ]
                tried[floor] += 1
                if not held[item]:
                    dealt.extend([user, item, int(buyer)])
                    held[item], welcome, idle = True, False, 0
                    given[floor] += 1
                    wanted[floor] -= 1
                    room[user] -= 1
                    left -= wanted[floor] <= 0
            floor = (floor + 1) % count
        held[own], held[past], bought[known] = barred[own], barred[past], False
        for item in dealt[first + 1 :: 3]:
            held[item] = False
    return np.array(dealt, np.int64).reshape(-1, 3)
