"""The candidates from which lists are chosen: their order, and those that are none."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numba import njit

from itemfair.arrays import Array, Sparse, row_blocks
from itemfair.capacity import require_memory
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError

_ROUND_OFF = 1e-11
_MASK_GAP = 100  # times the range of the plain lists' scores


def as_candidates(lists: Array, scores: Array, items: int) -> Lists:
    """Take what `top_n` returns, users × depth and padded with −1, and the catalogue's size."""
    return Lists.unpadded(lists, scores, lists >= 0, items)


def candidates_from(
    top_n: Callable[[Array, int], tuple[Array, Array]], rows: Array, depth: int, items: int
) -> Lists:
    """Collect some users' candidates from a model's `top_n`, a block at a time."""
    depth = min(depth, items)
    require_memory(24 * len(rows) * depth, "Re-ranking", f"Use a depth below {depth:,}.")
    lists, scores = np.empty((len(rows), depth), np.int32), np.empty((len(rows), depth))
    for block in row_blocks(len(rows), depth, 2**23):
        lists[block], scores[block] = top_n(rows[block], depth)
    return as_candidates(lists, scores, items)


def refuse_distances(candidates: Lists) -> None:
    """Stop if the scores rise along the ranks, so that either could be meant."""
    if (scores := candidates.scores) is None:
        return
    filled = np.diff(candidates.indptr) > 1
    first, last = scores[candidates.indptr[:-1][filled]], scores[candidates.indptr[1:][filled] - 1]
    if np.count_nonzero(last > first) > 0.9 * len(first):
        raise ItemfairError(
            "The scores rise along the lists, as distances do, but re-ranking takes the highest "
            "for the best. Negate them, or leave them out so that the ranks count."
        )


def by_score(candidates: Lists) -> Lists:
    """Put each user's candidates in order of score. With bare ranks, place k scores 1/log₂(k + 1).

    Equal scores keep their order. Those that differ only by round-off are made equal, and go in
    the order of the items. What is in order already is not copied.
    """
    indptr, columns, scores = candidates.indptr, candidates.columns, candidates.scores
    if scores is None:
        worth = 1 / np.log2(np.arange(2, np.diff(indptr).max() + 2))
        return replace(candidates, scores=worth[candidates.ranks - 1])
    if scores.dtype not in (np.float32, np.float64):
        scores = scores.astype(np.float64)
    if len(users := _out_of_order(indptr, scores)):
        columns, scores = columns.copy(), scores.copy()
        _sort(users, indptr, columns, scores)
    return replace(candidates, columns=columns, scores=scores)


def find_masks(candidates: Lists, n: int) -> float:
    """Return the score below which a candidate is a mask, such as −1e9.

    A mask is negative, and lies below the plain lists by over 100 times the range of their scores.
    A short list may itself hold masks, so the first such gap below the lists' median counts.
    """
    assert candidates.scores is not None
    plain = first_entries(candidates.indptr, n)
    top = candidates.scores[plain[plain >= 0]].astype(np.float64)
    if top.min() < 0:
        top = np.sort(top)[::-1]
        ends = np.minimum(top - _MASK_GAP * (top[0] - top), 0)
        gaps = np.flatnonzero((top[1:] < ends[:-1]) & (top[:-1] < top[0]))
        if len(gaps := gaps[2 * gaps + 2 >= len(top)]):
            top = top[: gaps[0] + 1]
    spread = top.max() - top.min()
    return float(min(top.min() - _MASK_GAP * spread, 0)) if spread else -np.inf


def without(candidates: Lists, seen: Sparse | None = None, items: Array | None = None) -> Lists:
    """Leave out what each user has seen, and some items. Nothing is copied if nothing goes."""
    if seen is not None:
        indptr, indices = seen.indptr.astype(np.int64), seen.indices.astype(np.int32, copy=False)
        columns = np.require(candidates.columns, np.int32, ["C", "W"])
        unseen = _unseen(candidates.indptr, columns, indptr, indices, len(candidates.items))
        candidates = only(candidates, unseen)
    if items is not None and len(items):
        allowed = np.ones(len(candidates.items), bool)
        allowed[items] = False
        candidates = only(candidates, allowed.take(candidates.columns))
    return candidates


def only(candidates: Lists, mask: Array) -> Lists:
    return candidates if mask.all() else candidates.keep(mask)


def list_width(indptr: Array, n: int) -> int:
    """Return the length of the longest list, unless padding all to it would take too much room."""
    users, width = len(indptr) - 1, int(min(n, np.diff(indptr).max(initial=1)))
    if users * width > max(indptr[-1], 10**6):
        require_memory(60 * users * width, f"Making lists of {width:,}", "Use a smaller n.")
    return width


def first_entries(indptr: Array, n: int) -> Array:
    """Return the positions of each user's first n entries: users × n, padded with −1."""
    entries = indptr[:-1, None] + np.arange(list_width(indptr, n))
    entries[entries >= indptr[1:, None]] = -1
    return entries


def take(values: Array, entries: Array, padding: float = -1) -> Array:
    """Return the values of some entries, and `padding` for the entry −1."""
    return np.where(entries >= 0, values[entries] if len(values) else 0, padding)


@njit(cache=True)
def _unseen(indptr: Array, columns: Array, seen_indptr: Array, seen: Array, items: int) -> Array:
    unseen, marks = np.empty(len(columns), np.bool_), np.ones(items, np.bool_)
    for user in range(len(indptr) - 1):
        for item in seen[seen_indptr[user] : seen_indptr[user + 1]]:
            marks[item] = False
        for entry in range(indptr[user], indptr[user + 1]):
            unseen[entry] = marks[columns[entry]]
        for item in seen[seen_indptr[user] : seen_indptr[user + 1]]:
            marks[item] = True
    return unseen


@njit(cache=True, inline="always")
def _clearly_above(first: float, second: float) -> bool:
    return first - second > _ROUND_OFF * abs(first)


@njit(cache=True)
def _out_of_order(indptr: Array, scores: Array) -> Array:
    faulty = np.zeros(len(indptr) - 1, np.bool_)
    for user in range(len(faulty)):
        own = scores[indptr[user] : indptr[user + 1]]
        for at in range(len(own) - 1):
            faulty[user] |= (own[at] != own[at + 1]) & ~_clearly_above(own[at], own[at + 1])
    return np.flatnonzero(faulty)


@njit(cache=True)
def _sort(users: Array, indptr: Array, columns: Array, scores: Array) -> None:
    for user in users:
        entries = slice(indptr[user], indptr[user + 1])
        order = np.argsort(-scores[entries], kind="mergesort")
        items, own = columns[entries][order], scores[entries][order]
        start = 0
        for stop in range(1, len(own) + 1):
            if stop == len(own) or _clearly_above(own[stop - 1], own[stop]):
                if own[start] != own[stop - 1]:
                    items[start:stop].sort()
                    own[start:stop] = own[start]
                start = stop
        for at in range(len(own)):
            columns[entries.start + at], scores[entries.start + at] = items[at], own[at]
