"""Dividing a user's data into a training and a test part."""

from typing import Any, Literal

import numpy as np

from itemfair.arrays import Array, entry_rows
from itemfair.data.interactions import Interactions
from itemfair.data.splits import random_share
from itemfair.errors import ItemfairError
from itemfair.evaluation.matching import read_any
from itemfair.seeds import stream


def split(
    data: Any, by: Literal["random", "time", "last"] = "random", test: float = 0.2, seed: int = 0
) -> tuple[Interactions, Interactions]:
    """Return (train, test). Both keep every user and item, so their matrices have one shape.

    Args:
        data: a file, or anything that `fit` takes.
        by: "random" holds out a share of all interactions. "time" holds out the latest share, by
            one cut for everyone that parts no equal times. "last" holds out each user's one
            latest item, and ignores `test`.
        test: the share to hold out.
        seed: for "random", and for a user's latest items if they tie.
    """
    if by not in ("random", "time", "last"):
        raise ItemfairError(f"`by` must be 'random', 'time' or 'last', not {by!r}.")
    if by != "last" and not (isinstance(test, float | np.floating) and 0 < test < 1):
        raise ItemfairError(f"`test` must be a share between 0 and 1, such as 0.2, not {test!r}.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ItemfairError(f"`seed` must be a whole number of at least 0, not {seed!r}.")
    data, rng = read_any(data), stream(int(seed), "split")
    if by == "random":
        held = random_share(data.matrix.nnz, test, rng)
    elif data.times is None:
        problem = data.notes.get("time_problem") or "Give a table with a column named timestamp."
        raise ItemfairError(f"A split by {by!r} needs the time of each interaction. {problem}")
    elif by == "time":
        held = _latest_share(data.times, test)
    else:
        held = _latest_of_each(entry_rows(data.matrix), data.times, rng)
    if held.all() or not held.any():
        raise ItemfairError(
            f"A split by {by!r} of these {len(held):,} interactions leaves the "
            f"{'training' if held.any() else 'test'} part empty. Give more data, or split it in "
            "another way."
        )
    return data.keep(~held), data.keep(held)


def _latest_share(times: Array, share: float) -> Array:
    """Mark what follows the cut between two times that comes nearest to holding out this share."""
    moments, counts = np.unique(times, return_counts=True)
    if len(moments) < 2:
        raise ItemfairError("All interactions have the same time. Split them by 'random'.")
    after = len(times) - counts.cumsum()[:-1]
    return times > moments[np.abs(after - round(share * len(times), 6)).argmin()]


def _latest_of_each(rows: Array, times: Array, rng: np.random.Generator) -> Array:
    order = np.lexsort([rng.permutation(len(rows)), times, rows])
    held = np.zeros(len(rows), dtype=bool)
    held[order[np.diff(rows, append=-1) != 0]] = True  # `rows` is sorted, so it is rows[order]
    return held
