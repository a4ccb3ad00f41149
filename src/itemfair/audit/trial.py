"""The held-out task of an audit, on which the methods and their evener lists are tried."""

from typing import Any

import numpy as np

from itemfair.arrays import has_history, popularity
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError, explain
from itemfair.evaluation.holdout import split
from itemfair.methods.base import Recommender
from itemfair.pipeline.code import missing_packages
from itemfair.seeds import stream
from itemfair.tuning.leaderboard import BASELINES
from itemfair.tuning.task import Task, Tuned

ENOUGH_USERS = 200  # with fewer, a loss of a few per cent is lost in the noise


class Trial:
    """Training, validation and test data, split as the settings say.

    Every method gives the most popular items to a user with no history. Such users would only blur
    the differences, so they are counted and left out.

    Attributes:
        counts: for each part, its `users` with held-out entries, the `new` ones among them, those
            who are `judged`, and the number of `lists`.
        validation_split: as for test, or "random" where that would leave too few users to judge.
    """

    def __init__(self, data: Interactions, settings: dict[str, Any], seed: int) -> None:
        by, share = settings["split"], settings["test_share"]
        known, test = split(data, by, share, seed)
        share = settings["validation_share"] / (1 - share)
        ways: list[Any] = [by] if by == "random" else [by, "random"]
        for way in ways:
            train, validation = split(known, way, share, seed + 1)
            if np.sum(has_history(train.matrix) & has_history(validation.matrix)) >= ENOUGH_USERS:
                break
        self.validation_split = way
        order = stream(seed, "audit", "users").permutation(len(data.users))
        parts, self.counts = {}, {}
        for name, past, held in ("validation", train, validation), ("test", known, test):
            has_past, has_held = has_history(past.matrix), has_history(held.matrix)
            rows = order[has_past[order]]
            if name == "validation":  # a sample then holds as many users to judge as it can
                rows = rows[np.argsort(~has_held[rows], kind="stable")]
            parts[name] = past.matrix[rows], held.matrix[rows]
            judged = parts[name][1][: settings["max_users"]]
            if 10 * np.count_nonzero(popularity(past.matrix)[judged.indices]) < max(judged.nnz, 1):
                raise ItemfairError(
                    f"With --split {by}, too few {name} interactions are of users and items that "
                    f"have a history, among {data.matrix.nnz:,} in all. Give more data, loosen the "
                    "filters, or choose another --split."
                )
            self.counts[name] = {
                "users": int(has_held.sum()),
                "new": int((has_held & ~has_past).sum()),
                "judged": int(np.count_nonzero(np.diff(judged.indptr))),
                "lists": judged.shape[0],
            }
        self.task = Task(data.matrix, settings, seed, parts)
        self.data, self.settings = data, settings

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
