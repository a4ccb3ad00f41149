"""The held-out task of an audit, on which the methods and their evener lists are tried."""

from typing import Any

import numpy as np

from itemfair.arrays import entry_rows, has_history, popularity, with_values
from itemfair.audit.preparing import passing
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError, explain
from itemfair.evaluation.holdout import split
from itemfair.methods.base import Recommender
from itemfair.pipeline.code import missing_packages
from itemfair.seeds import stream
from itemfair.tuning.leaderboard import BASELINES
from itemfair.tuning.task import Task, Tuned

ENOUGH_USERS = 200  # with fewer, a loss of a few per cent is lost in the noise

Halves = dict[str, tuple[Interactions, Interactions]]


def divide(data: Interactions, settings: dict[str, Any], seed: int) -> tuple[str, Halves]:
    """Return how the data is split, and for validation and for test: (the past, what is held out).

    Validation is split off in the same way as test, so that it imitates how the lists are used.
    """
    share, at = settings["test_share"], settings.get("at")
    if settings["split"] is None and (problem := data.notes.get("time_problem")):
        raise ItemfairError(
            f"An audit splits by time, but the times cannot be read. {problem} Or give --split "
            "random, which tends to understate the cost."
        )
    by: Any = settings["split"] or ("time" if at is not None or data.is_dated else "random")
    known, test = split(data, by, share, seed, at=at)
    try:
        earlier = split(known, by, settings["validation_share"] / (1 - share), seed + 1)
    except ItemfairError as error:
        raise ItemfairError(
            f"No validation part can be split off what precedes the test part. {error}"
        ) from None
    return by, {"validation": earlier, "test": (known, test)}


class Trial:
    """Training, validation and test data, split as the settings say.

    Every method gives the most popular items to a user with no history. Such users would only blur
    the differences, so they are counted and left out.

    Attributes:
        split: "time", "last" or "random".
        counts: for each part, its `users` with held-out entries, the `new` ones among them, those
            who are `judged`, and the number of `lists`; and any `cut` and `later_repeats`.
    """

    def __init__(self, data: Interactions, settings: dict[str, Any], seed: int) -> None:
        by, halves = divide(data, settings, seed)
        order = stream(seed, "audit", "users").permutation(len(data.users))
        parts, times, self.counts = {}, {}, {}
        for name, (before, after) in halves.items():
            before, after = (part.keep(part.matrix.data > 0) for part in (before, after))
            if by == "time":  # what passes the filters only by later rows was not there to learn
                users, items = passing(before.matrix, *data.notes.get("filters", (1, 1)))
                before = before.keep(
                    users[entry_rows(before.matrix)] & items[before.matrix.indices]
                )
            past, held = before.matrix, after.matrix
            has_past, has_held = has_history(past), has_history(held)
            rows = order[has_past[order]]
            if name == "validation":  # a sample then holds as many users to judge as it can
                rows = rows[np.argsort(~has_held[rows], kind="stable")]
            parts[name] = past[rows], held[rows]
            if by == "time":
                times[name] = with_values(past, before.choice_times())[rows].data
            judged = parts[name][1][: settings["max_users"]]
            if 10 * np.count_nonzero(popularity(past)[judged.indices]) < max(judged.nnz, 1):
                raise ItemfairError(
                    f"In a split by {by!r}, too few {name} interactions are of users and items "
                    f"with a history, among {data.matrix.nnz:,} in all. Give more data, loosen the "
                    "filters, or choose another --split."
                )
            self.counts[name] = {
                "users": int(has_held.sum()),
                "new": int((has_held & ~has_past).sum()),
                "judged": int(np.count_nonzero(np.diff(judged.indptr))),
                "lists": judged.shape[0],
            } | {key: after.notes.get(key) for key in ("cut", "later_repeats")}
        self.task = Task(data.matrix, settings, seed, parts, times=times)
        self.data, self.settings, self.split = data, settings, by

    def tune(self, method: type[Recommender], shape: tuple[int, int]) -> Tuned:
        """Tune a method, or leave it out if it cannot be fitted.

        `shape` is that of all the data, on which an advised method must fit as well.
        """
        if missing := missing_packages(method.key):
            return Tuned.left_out(method, f"it needs the package {missing[0]}")
        if reason := method.too_large(*shape):
            return Tuned.left_out(method, reason)
        try:
            return self.task.tune(method)
        except (ItemfairError, MemoryError) as error:
            if method.key in BASELINES:
                raise
            return Tuned.left_out(method, str(explain(error)))
