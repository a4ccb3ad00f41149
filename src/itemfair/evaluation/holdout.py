"""Dividing a user's data into a training and a test part."""

from dataclasses import replace
from datetime import date
from typing import Any, Literal

import numpy as np

from itemfair.arrays import Array, entry_rows
from itemfair.data.dates import as_date
from itemfair.data.ids import ranks
from itemfair.data.interactions import Interactions
from itemfair.data.log import Log
from itemfair.data.splits import random_share
from itemfair.errors import ItemfairError
from itemfair.reading.cells.times import as_seconds
from itemfair.reading.interactions import as_interactions
from itemfair.seeds import stream


def split(
    data: Any,
    by: Literal["random", "time", "last"] | None = None,
    test: float = 0.2,
    seed: int = 0,
    *,
    at: str | date | np.datetime64 | float | None = None,
    keep_repeats: bool = False,
) -> tuple[Interactions, Interactions]:
    """Return (train, test). Both keep every user and item, so their matrices have one shape.

    By "time" or "last", the training part is made from the rows before the cut alone, and the test
    part holds what users first chose after it. `test.notes["later_repeats"]` counts the pairs that
    were chosen both before and after. By "time", `test.notes["cut"]` is the date of the cut.

    Args:
        data: a file, or anything that `fit` takes.
        by: "random", the default, holds out a share of all interactions. "time" holds out the
            latest share, by one cut for everyone that parts no equal times. "last" holds out each
            user's latest new item, and ignores `test`.
        test: the share to hold out.
        seed: for "random", and for a user's latest items if they tie.
        at: the date of the cut, such as "2024-01-31". What is before it trains. It implies
            by="time", and takes the place of `test`.
        keep_repeats: whether the test part also holds what users chose again after the cut. It
            implies by="time", unless that is "last". The cut and the training part stay the same.
    """
    if by is None:
        by = "random" if at is None and not keep_repeats else "time"
    if by not in ("random", "time", "last"):
        raise ItemfairError(f"`by` must be 'random', 'time' or 'last', not {by!r}.")
    if at is not None and by != "time":
        raise ItemfairError(f"A date to cut at goes with a split by 'time', not by {by!r}.")
    if keep_repeats and by == "random":
        raise ItemfairError(
            "Repeats follow a cut, so keep_repeats needs a split by 'time' or 'last'."
        )
    if by != "last" and at is None and not (isinstance(test, float | np.floating) and 0 < test < 1):
        raise ItemfairError(f"`test` must be a share between 0 and 1, such as 0.2, not {test!r}.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ItemfairError(f"`seed` must be a whole number of at least 0, not {seed!r}.")
    cut = None if at is None else as_seconds(at)
    data, rng = as_interactions(data), stream(int(seed), "split")
    if by == "random":
        held = random_share(data.matrix.nnz, test, rng)[_places(data)]
        parts = data.keep(~held), data.keep(held)
    elif by == "time":
        parts = _by_time(data, test, cut, keep_repeats)
    else:
        parts = _by_last(data, rng, keep_repeats)
    for name, part in zip(("training", "test"), parts, strict=True):
        if not part.matrix.nnz:
            raise ItemfairError(
                f"A split by {by!r} of these {data.matrix.nnz:,} interactions leaves the {name} "
                "part empty. Give more data, or split it in another way."
            )
    return parts


def _places(data: Interactions) -> Array:
    """Number the entries in order of user and item, whether the ids are numbers or their text."""
    X = data.matrix
    cells = ranks(data.users)[entry_rows(X)] * X.shape[1] + ranks(data.items)[X.indices]
    places = np.empty(X.nnz, dtype=np.int64)
    places[np.argsort(cells, kind="stable")] = np.arange(X.nnz)
    return places


def _by_time(
    data: Interactions, share: float, cut: float | None, keep_repeats: bool
) -> tuple[Interactions, Interactions]:
    log = data.log()
    first = log.merged().times
    last = (log.times if keep_repeats else first).max()
    if cut is None:
        cut = _nearest_cut(first, share)
    elif not log.times.min() < cut <= last:
        raise ItemfairError(
            f"A cut at {as_date(cut)} leaves one part empty. Choose a date after "
            f"{as_date(log.times.min())}, and no later than {as_date(last)}."
        )
    return _parts(data, log, log.times >= cut, first >= cut, keep_repeats, cut=as_date(cut))


def _nearest_cut(times: Array, share: float) -> float:
    """Return the time from which on the entries come nearest to this share of all."""
    moments, counts = np.unique(times, return_counts=True)
    if len(moments) < 2:
        raise ItemfairError("All interactions have the same time. Split them by 'random'.")
    after, wanted = len(times) - counts.cumsum()[:-1], round(share * len(times), 6)
    best = np.abs(after - wanted).argmin()
    if abs(after[best] - wanted) > max(1, min(wanted, len(times) - wanted) / 2):
        raise ItemfairError(
            f"So many interactions have the same time that no cut holds out about "
            f"{100 * share:.3g}%. The nearest, at {as_date(moments[best + 1])}, holds out "
            f"{100 * after[best] / len(times):.3g}%. Give a date to cut at (`at=` or --at), ask "
            "for another share, or split by 'random'."
        )
    return float(moments[best + 1])


def _by_last(
    data: Interactions, rng: np.random.Generator, keep_repeats: bool
) -> tuple[Interactions, Interactions]:
    """Cut each user's rows at their latest new choice. Other rows of that moment train."""
    log, users = data.log(), entry_rows(data.matrix)
    _, values, first = log.merged()
    order = np.lexsort([rng.permutation(len(users))[_places(data)], first, values > 0, users])
    latest = order[np.diff(users, append=-1) != 0]  # `users` is sorted, so it is users[order]
    latest = latest[values[latest] > 0]
    cuts = np.full(len(data.users), np.inf)
    cuts[users[latest]] = first[latest]
    held = first > cuts[users]
    held[latest] = True
    cut = cuts[users[log.entries]]
    later = np.where(held[log.entries], log.times >= cut, log.times > cut)
    return _parts(data, log, later, held, keep_repeats)


def _parts(
    data: Interactions, log: Log, later: Array, held: Array, keep_repeats: bool, **notes: Any
) -> tuple[Interactions, Interactions]:
    """Make the parts, given which rows follow the cut, and which entries are new after it."""
    new = held[log.entries]
    again = later & ~new & (log.values > 0)
    notes["later_repeats"] = len(np.unique(log.entries[again]))
    if keep_repeats:
        new, notes["keeps_repeats"] = new | again, True
    train, test = data.of_rows(log.where(~later)), data.of_rows(log.where(later & new))
    return train, replace(test, notes=test.notes | notes)
