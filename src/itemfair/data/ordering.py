"""Putting the entries of lists in order, and finding those that are no entries."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from itemfair.arrays import Array, row_blocks
from itemfair.data.ids import examples, ranks
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError

_FILTERED = -3.4e38  # implicit's score for an item that it was to leave out, however it is rounded
_BY_CHANCE = 12  # fewer rises of the score say nothing


def as_floats(scores: Array) -> Array:
    return scores if scores.dtype.kind == "f" else scores.astype(np.float64)


def by_falling_score(lists: Lists) -> Lists:
    if (scores := lists.scores) is None:
        return lists
    rises = np.append(False, scores[1:] > scores[:-1])
    rises[lists.indptr[lists.indptr < len(rises)]] = False
    if not rises.any():
        return lists
    order = entry_order(lists.rows, lists.columns, lists.items, [-scores])
    return replace(lists, columns=lists.columns[order], scores=scores[order])


def find_padding(items: Array, scores: Array, users_of: Callable[[Array], Array]) -> Array:
    """Mark the entries that only fill a list up.

    Their score is −∞, or implicit's lowest. Asked for more items than there are, implicit also
    ends every list with repeats of its first item, at a score of 0.
    """
    with np.errstate(over="ignore"):  # in half precision the bound is −∞
        padding = scores <= scores.dtype.type(_FILTERED)
    if scores[-1] == 0:
        same = np.flatnonzero(items == items[-1])
        padding[same] |= pd.Index(users_of(same)).duplicated() & (scores[same] == 0)
    return padding


def entry_order(rows: Array, columns: Array, items: pd.Index, keys: list[Array]) -> Array | slice:
    """Order the entries by user, and then by rising keys.

    If every list's entries are in such an order already, ties keep it. If not, it means nothing,
    and ties go by item.
    """
    by_user = np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else slice(None)
    in_order = np.ones(len(rows) - 1, dtype=bool)
    for values in reversed([rows, *keys]):
        own = values[by_user]
        in_order = (own[1:] > own[:-1]) | ((own[1:] == own[:-1]) & in_order)
    if in_order.all():
        return by_user
    key = keys[0]
    small = key.dtype.kind == "i" and 0 <= key.min() <= key.max() < 2**32
    key = key if small else np.unique(key, return_inverse=True)[1]
    packed = (rows.astype(np.int64) << 32) + key
    order = np.argsort(packed)
    same = np.diff(packed[order]) == 0
    tied = np.append(same, False) | np.append(False, same)  # only these need the further keys
    ties = order[tied]
    further = [ranks(items)[columns[ties]], *(values[ties] for values in keys[1:])]
    order[tied] = ties[np.lexsort([*further, packed[ties]])]
    return order


def without_repeats(lists: Lists) -> Lists:
    longest = int(np.diff(lists.indptr).max())
    for block in row_blocks(len(lists.users), longest):
        ends = lists.indptr[block.start : block.stop + 1]
        columns = lists.columns[ends[0] : ends[-1]]
        part = replace(lists, indptr=ends - ends[0], columns=columns)
        top = np.sort(part.top(int(np.diff(ends).max(initial=1))), axis=1)
        if (repeated := (top[:, 1:] == top[:, :-1]) & (top[:, 1:] >= 0)).any():
            row, place = np.argwhere(repeated)[0]
            raise ItemfairError(
                f"The list of user {examples(lists.users[[block.start + row]])} holds item "
                f"{examples(lists.items[[top[row, place]]])} twice. Remove one; or, if these are "
                "the lists of several systems or days, give each on its own."
            )
    return lists


def are_distances(rows: Array, columns: Array, items: pd.Index, scores: Array) -> bool:
    """Tell whether the scores rise down every list, as those of a search for neighbours do.

    A table that was sorted by item, or turned upside down, is none.
    """
    if (scores[1:9] < scores[:-1][:8])[rows[1:9] == rows[:-1][:8]].any():  # most end here
        return False
    within, steps = rows[1:] == rows[:-1], np.diff(scores)
    together = np.count_nonzero(~within) + 1 == len(pd.unique(rows))
    if not together or (steps[within] < 0).any() or (steps[within] > 0).sum() < _BY_CHANCE:
        return False
    by_item = (np.diff(ranks(items)[columns])[within] > 0).all()
    upside_down = (~within).sum() > 1 and (np.diff(rows) <= 0).all()
    return not (by_item or upside_down)
