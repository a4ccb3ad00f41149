"""A shop's limits as the solver's constraints, and how lists stand against them."""

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.data.rules import Limit
from itemfair.errors import ItemfairError
from itemfair.reranking.problem import Problem

_NAMED = 10


def bounds(problem: Problem, places: int) -> tuple[Array, Array]:
    """Return each constraint's floor and cap, for lists with this many places in all."""
    count = len(problem.candidates.items) + (len(problem.groups.names) if problem.groups else 1)
    least, most = np.full(count, -np.inf), np.full(count, np.inf)
    for limit in problem.rules.limits:
        at, amount = _constraint(problem, limit), limit.places(places)
        if limit.rule == "at_most":
            most[at] = min(most[at], amount)
        elif amount:
            least[at] = max(least[at], amount)
    for limit in problem.rules.limits:
        if least[at := _constraint(problem, limit)] > most[at]:
            raise ItemfairError(
                f"The {limit.of} {limit.name!r} must have at_least {least[at]:,.0f} places and "
                f"at_most {most[at]:,.0f}. Set at_least to {most[at]:,.0f}, or raise at_most."
            )
    return least, most


def tally(problem: Problem, lists: Array) -> Array:
    """Count each constraint's places in some lists of items."""
    items = np.bincount(lists[lists >= 0], minlength=len(problem.candidates.items))
    return np.append(items, problem.groups.totals(items) if problem.groups else items.sum())


def standing(problem: Problem, lists: Array) -> pd.DataFrame:
    """Return a row for each limit: its amount in places, and the places that these lists give."""
    places, total = tally(problem, lists).astype(int), int((lists >= 0).sum())
    rows = [
        (each.of, each.name, each.rule, each.places(total), places[_constraint(problem, each)])
        for each in problem.rules.limits
    ]
    return pd.DataFrame(rows, columns=["of", "name", "rule", "limit", "places"])


def conflict(problem: Problem, nearest: Array) -> ItemfairError:
    """Explain why no lists obey the limits, given those that come nearest."""
    table, total = standing(problem, nearest), np.count_nonzero(nearest >= 0)
    floors = table.rule == "at_least"
    broken = table[np.where(floors, table.places < table.limit, table.places > table.limit)]
    changes = [
        f"{row.rule} of the {row.of} {row.name!r} from {row.limit:,} to {row.places:,}"
        for row in broken.head(_NAMED).itertuples()
    ]
    if len(rest := broken[_NAMED:]):
        changes.append(f"and {len(rest):,} more, by {abs(rest.places - rest.limit).sum():,} in all")
    others = " and ".join(name for name in problem.rules.steps() if name != "limits")
    return ItemfairError(
        f"The limits cannot all hold{f', together with {others}' * bool(others)}. Of the "
        f"{total:,} places in all lists, these changes would do: {'; '.join(changes)}. More "
        "candidates for each user may help too."
    )


def _constraint(problem: Problem, limit: Limit) -> int:
    return limit.position + len(problem.candidates.items) * (limit.of == "group")
