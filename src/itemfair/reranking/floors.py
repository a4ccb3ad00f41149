"""Further candidates for an item that has a floor, and too few users to meet it, as a new one."""

import numpy as np

from itemfair.arrays import Array
from itemfair.capacity import require_memory
from itemfair.reranking.problem import Problem
from itemfair.solvers.best_response import Offers

NOBODY, BUYERS, EVERYONE = range(3)  # to whom an item is offered; BUYERS have chosen from its group
_AMPLE = 3  # times the floor: with fewer buyers, hardly any could refuse the item


def to_whom(problem: Problem, offers: Offers, least: Array, generous: bool) -> Array:
    """Say for each item to whom it is offered, given each constraint's floor."""
    items, offer_to = len(offers.groups), np.full(len(offers.groups), NOBODY, np.int8)
    if not (least > 0).any():
        return offer_to
    counts = np.bincount(offers.items, minlength=items)
    short = counts < least[:items]
    if (short_groups := np.bincount(offers.groups, counts, len(offers.room)) < least[items:]).any():
        short |= short_groups[offers.groups]
    short[problem.rules.excluded] = False
    if not short.any():
        return offer_to
    offer_to[short] = BUYERS
    buyers = _further(problem, offers, offer_to)[1].sum(axis=0)
    floors = np.where(least[:items] > 0, least[:items], least[items + offers.groups])
    offer_to[short] = np.where(generous | (buyers < _AMPLE * floors[short]), EVERYONE, BUYERS)
    return offer_to


def extend(problem: Problem, offers: Offers, offer_to: Array) -> tuple[Offers, Array, Array]:
    """Append the offered items to users' candidates, at each user's lowest score.

    Returns the new offers, how far each user's entries have moved, and the scores as given.
    """
    if not offer_to.any():
        return offers, np.zeros(len(offers.weights), np.int64), problem.scores
    items, further = _further(problem, offers, offer_to)
    users, which = np.nonzero(further)
    ends, added = offers.indptr[users + 1], np.append(0, further.sum(axis=1).cumsum())
    longer = offers._replace(
        indptr=offers.indptr + added,
        items=np.insert(offers.items, ends, items[which]),
        scores=np.insert(offers.scores, ends, offers.scores[ends - 1]),
    )
    return longer, added[:-1], np.insert(problem.scores, ends, problem.scores[ends - 1])


def _further(problem: Problem, offers: Offers, offer_to: Array) -> tuple[Array, Array]:
    """Return the offered items, and a mask of users × those items."""
    items, users = np.flatnonzero(offer_to), len(offers.weights)
    if (pairs := users * len(items)) > 10**6:
        require_memory(50 * pairs, f"Offering {len(items):,} new items", "Set fewer floors.")

    def holds(indptr: Array, columns: Array, labels: Array) -> Array:
        """Mark the users who have an item with the same label as each offered one."""
        distinct, inverse = np.unique(labels[items], return_inverse=True)
        slots = np.full(labels.max() + 1, -1, np.int32)
        slots[distinct] = np.arange(len(distinct))
        entries = np.flatnonzero((slots >= 0)[labels].take(columns))
        marks = np.zeros((users, len(distinct)), bool)
        marks[np.searchsorted(indptr, entries, "right") - 1, slots[labels[columns[entries]]]] = True
        return marks[:, inverse]

    own = np.arange(len(offer_to))
    further = ~holds(offers.indptr, offers.items, own) & (np.diff(offers.indptr) > 0)[:, None]
    welcome = offer_to[items] == EVERYONE
    if (history := problem.history) is not None:
        bought = holds(history.indptr, history.indices, offers.groups)
        welcome = welcome | bought
        if not problem.keep_seen:
            seen = history if problem.seen is None else problem.seen
            further &= ~holds(seen.indptr, seen.indices, own)
    return items, further & welcome
