"""Bringing lists exactly within their limits, along augmenting paths.

Lists are a flow: user → the user's part of a group → item → group → total. The places that break
a limit are sent through its residual graph by a maximum flow. At first the graph has only the
exchanges that cost almost nothing at the solver's prices, and dearer ones join as they are needed.
If the whole graph does not serve, no lists can obey the limits.
"""

from typing import Any

import numpy as np
from numba import njit
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow

from itemfair.arrays import Array
from itemfair.capacity import require_memory
from itemfair.solvers.best_response import Offers, most_offers, net
from itemfair.solvers.constraints import Constraints

_MARGINS = (0.01, 0.04, 0.16, 0.6, 2.5, 10.0, np.inf)  # in mean scores


def repair(
    offers: Offers, chosen: Array, constraints: Constraints, boosts: Array, prices: Array
) -> None:
    """Change the lists until no constraint has an excess, or until no change can lessen it."""
    for margin in _MARGINS:
        if not constraints.excess.any():
            return
        entries = np.flatnonzero(_within_margin(offers, chosen, boosts, prices, margin))
        require_memory(200 * len(entries), "Meeting the limits", "Give fewer candidates.")
        held = np.isin(entries, chosen, kind="table")
        moved = _exchanges(offers, chosen, constraints, entries, held)
        chosen[np.isin(chosen, entries[moved & held])] = entries[moved & ~held]  # both by user
        constraints.count(offers.items[chosen[chosen >= 0]])


@njit(cache=True)
def _within_margin(
    offers: Offers, chosen: Array, boosts: Array, prices: Array, margin: float
) -> Array:
    """Mark the entries whose net score is near that of the weakest in their user's list."""
    near, nets = np.zeros(len(offers.items), np.bool_), np.empty(most_offers(offers))
    for user in range(len(chosen)):
        start, stop, least = offers.indptr[user], offers.indptr[user + 1], np.inf
        for entry in range(start, stop):
            item, weight = offers.items[entry], offers.weights[user]
            nets[entry - start] = net(offers.scores[entry], weight, boosts[item], prices[item])
        for entry in chosen[user]:
            least = min(least, nets[entry - start]) if entry >= 0 else least
        for entry in range(start, stop if least < np.inf else start):
            near[entry] = nets[entry - start] >= least - margin
        for entry in chosen[user]:
            if entry >= 0:
                near[entry] = nets[entry - start] <= least + margin
    return near


def _exchanges(
    offers: Offers, chosen: Array, constraints: Constraints, entries: Array, held: Array
) -> Array:
    """Return which of these entries should leave or join their lists."""
    least, most, *_, filled = constraints.multipliers
    items, groups, places = len(offers.groups), len(offers.room), np.count_nonzero(chosen >= 0)

    def parts_of(some: Array) -> Array:
        users = np.searchsorted(offers.indptr, some, "right") - 1
        return users * groups + offers.groups[offers.items[some]]

    parts, part = np.unique(parts_of(entries), return_inverse=True)
    taken = np.sort(parts_of(chosen[chosen >= 0]))
    count = np.searchsorted(taken, parts, "right") - np.searchsorted(taken, parts)

    # The nodes are the constraints, the total, a source, a sink, the users and their parts.
    total, source, sink, first_user = items + groups + np.arange(4)
    part_nodes = first_user + len(chosen) + np.arange(len(parts))
    user_nodes, own = first_user + parts // groups, np.arange(total)
    parent = np.append(items + offers.groups, np.full(groups, total))
    least, most = np.clip(least, 0, places + 1), np.minimum(most, places + 1)
    passed = np.clip(filled[:items], least[:items], most[:items])
    arriving = np.append(filled[:items], np.bincount(offers.groups, passed, groups))
    passed = np.clip(arriving, least, most)
    surplus = np.append(arriving - passed, passed[items:].sum() - places)
    ends = offers.items[entries], part_nodes[part]
    tails, heads = np.where(held, *ends), np.where(held, *ends[::-1])
    arcs: list[tuple[Any, Any, Any]] = [
        (tails, heads, 1),
        (part_nodes, user_nodes, count),
        (user_nodes, part_nodes, offers.room[parts % groups] - count),
        (own, parent, most - passed),
        (parent, own, passed - least),
        (source, np.arange(source), np.maximum(surplus, 0)),
        (np.arange(source), sink, np.maximum(-surplus, 0)),
    ]
    *where, room = np.hstack([np.array(np.broadcast_arrays(*arc), np.int32) for arc in arcs])
    size = first_user + len(chosen) + len(parts)
    graph = sparse.csr_array((room, tuple(where)), (size, size))
    graph.eliminate_zeros()
    return np.ravel(maximum_flow(graph, source, sink).flow[tails, heads]) > 0
