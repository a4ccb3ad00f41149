"""The candidates from which lists are chosen: their order, and their scores on a common scale."""

import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numba import njit

from itemfair.arrays import Array, row_blocks
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairWarning
from itemfair.limits import require_memory
from itemfair.solvers.balance import first_entries

SCALES = ("none", "all", "user")
_ROUND_OFF = 1e-11
_APART = 10  # times the range of the other scores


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


def check_scores(candidates: Lists) -> None:
    """Warn of numbers that are no scores, and would ruin the lists: distances, and masks."""
    if (scores := candidates.scores) is None:
        return
    filled = np.diff(candidates.indptr) > 1
    first, last = scores[candidates.indptr[:-1][filled]], scores[candidates.indptr[1:][filled] - 1]
    if np.count_nonzero(last > first) > 0.9 * len(first):
        warnings.warn(
            "The scores rise along the lists, as distances do, but re-ranking takes the highest "
            "for the best. Negate them, or leave them out so that the ranks count.",
            ItemfairWarning,
            stacklevel=3,
        )
    if (lowest := float(scores.min())) < 0:
        highest = float(scores.max())
        above = float(scores.min(where=scores > lowest, initial=highest))
        if above - lowest > _APART * (highest - above) > 0:
            warnings.warn(
                f"The score {lowest:g} lies far below all others, as a mask does. It can flatten "
                "the rest when they are scaled. Remove the candidates that have it.",
                ItemfairWarning,
                stacklevel=3,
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


def scaled(indptr: Array, scores: Array, n: int, scale: str, power: int) -> tuple[Array, Array]:
    """Return falling scores as the objective takes them, and what each user's were divided by.

    Dividing assumes that 0 means no interest. So where a plain list holds a score of 0 or less,
    the user's lowest score is subtracted first. `all` then divides by the mean score of the plain
    lists, and `user` by that of the user's own. The power comes last, and keeps the sign. `none`
    divides as `all` does, to fit single precision; the caller divides the strength alike.
    """
    depths = np.diff(indptr)
    plain = first_entries(indptr, n)
    lengths = np.minimum(depths, plain.shape[1])
    floors = np.where(scores[indptr[:-1] + lengths - 1] <= 0, scores[indptr[1:] - 1], 0.0)
    sums = np.subtract(scores[plain], floors[:, None], dtype=np.float64).sum(1, where=plain >= 0)
    unit = (float(sums.sum() / lengths.sum()) or 1.0) if scale != "user" else 1.0
    divisors = np.full(len(sums), unit)
    if scale == "user":
        np.divide(sums, lengths, out=divisors, where=sums > 0)
    result = np.empty(len(scores), np.float32)
    for users in row_blocks(len(depths), int(depths.max()), 2**17):
        entries = slice(indptr[users.start], indptr[users.stop])
        part = scores[entries] - np.repeat(floors[users].astype(np.float64), depths[users])
        part /= np.repeat(divisors[users], depths[users])
        result[entries] = np.maximum(part if power == 1 else part * abs(part) ** (power - 1), -1e30)
    return result, divisors**power


def take(values: Array, entries: Array, padding: float = -1) -> Array:
    """Return the values of some entries, and `padding` for the entry −1."""
    return np.where(entries >= 0, values[entries], padding)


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
