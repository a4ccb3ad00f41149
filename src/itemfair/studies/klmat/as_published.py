"""KL-Mat's `published` protocol: the experiment that its author's code runs."""

from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.metrics.exposure import spread
from itemfair.seeds import stream
from itemfair.solvers import sgd
from itemfair.solvers.factorization import Factors
from itemfair.studies.klmat.draws import Draws, PublishedSettings, Sampler
from itemfair.studies.klmat.published_points import AUTHORS_RUN


class _Ratings(NamedTuple):
    users: Array
    items: Array
    values: Array

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        return cls(*(table[column].to_numpy() for column in ("user", "item", "value")))


class Experiment:
    """Each user's last ratings are the test set; training withholds fewer, so the rest leak."""

    def __init__(self, records: Records, alpha: Array, settings: PublishedSettings) -> None:
        table = records.table
        (user_ids, users), (item_ids, items) = (
            np.unique(table[role], return_inverse=True) for role in ("user", "item")
        )
        by_user = np.argsort(pd.factorize(users)[0], kind="stable")
        table = table.assign(user=users, item=items).iloc[by_user]
        from_end = table.groupby("user").cumcount(ascending=False)
        train = table[from_end >= settings.withheld_ratings]
        self.train, self.test = map(_Ratings.of, (train, table[from_end < settings.test_ratings]))
        self.sampler = Sampler(train, user_ids, item_ids, settings)
        self.shape, self.scale = (len(user_ids), len(item_ids)), table.value.max()
        self.alpha, self.settings = alpha, settings

    def run(self, seed: int, key: str) -> pd.DataFrame:
        """Tabulate the paper's two methods and two controls, for each seed and x.

        The x value is KL-Mat's beta, and the baseline's step. The controls share KL-Mat's draws.
        """
        rows: list[dict[str, Any]] = []
        for repeat in range(self.settings.seeds):
            draws = self._draws(seed, key, repeat)
            for x, drawn in zip(self.settings.grid, draws, strict=False):
                many, few = (_Rounds(each, self.train, self.shape) for each in drawn)
                fits = {
                    "klmat": many.klmat(self.settings.step, x, self.alpha, self.scale),
                    "klmat_untrained": many.untrained(),
                    "vanilla_mf": few.baseline(x),
                    "vanilla_mf_equal_rounds": many.baseline(x),
                }
                rows += [
                    {"method": method, "beta": x, "seed": repeat, **self._evaluate(factors)}
                    for method, factors in fits.items()
                ]
        return pd.DataFrame(rows).sort_values("method", kind="stable")

    def constant_mae(self, prediction: float | None) -> float:
        """Return the error of one prediction for all: the one given, or else the median rating."""
        prediction = float(np.median(self.train.values)) if prediction is None else prediction
        return float(np.abs(self.test.values - prediction).mean())

    def _draws(self, seed: int, key: str, repeat: int) -> Iterator[tuple[Draws, Draws]]:
        if repeat == AUTHORS_RUN:
            return self.sampler.authors()
        own, settings = self.sampler.own, self.settings
        rngs = (stream(seed, "published", key, repeat, at) for at in count())
        return ((own(rng, settings.rounds), own(rng, settings.baseline_rounds)) for rng in rngs)

    def _evaluate(self, factors: Factors) -> dict[str, float]:
        """Score the test pairs whose user and item were drawn; an item's exposure is its pairs."""
        if not (np.isfinite(factors.users).all() and np.isfinite(factors.items).all()):
            raise ItemfairError("SGD diverged. Lower klmat.published.step or its grid.")
        touched = factors.users.any(axis=1).take(self.test.users)
        touched &= factors.items.any(axis=1).take(self.test.items)
        users, items, values = (column[touched] for column in self.test)
        with np.errstate(invalid="ignore"):  # a vector that was never drawn has no direction
            cosines = factors.unit().at(users, items)
        return {
            "mae": np.abs(self.scale * cosines - values).mean(),
            **spread(np.bincount(items, minlength=self.shape[1])),
            "skipped": 1 - factors.penalised,
        }


class _Side:
    """The users' or the items' vectors, with a row of its own for each that a round draws.

    No round sees another's vectors, so one pass over all the samples runs all the rounds.
    """

    def __init__(self, codes: Array, vectors: Array, size: int) -> None:
        in_round = (codes + size * np.arange(len(codes))[:, None]).ravel()
        last = np.full(size * len(codes), -1, np.int32)
        np.maximum.at(last, in_round, np.arange(codes.size, dtype=np.int32))
        used = last[last >= 0]  # of the vectors that a round draws for one code, the last counts
        last[in_round[used]] = np.arange(len(used))
        self.codes, self.rows = codes.ravel()[used], last[in_round]
        self.kept = last.reshape(-1, size).max(axis=0)  # the row of its last round, or −1
        self.vectors = vectors.reshape(codes.size, -1).take(used, axis=0)

    def end(self, vectors: Array) -> Array:
        """Each user or item keeps its last vector. One that was never drawn gets zeros."""
        ends = vectors.take(self.kept, axis=0).astype(np.float32, copy=False)
        ends[self.kept < 0] = 0
        return ends


class _Rounds:
    """Some rounds, each of which starts from fresh vectors and takes one step on each sample."""

    def __init__(self, draws: Draws, train: _Ratings, shape: tuple[int, int]) -> None:
        users, items, values = (column[draws.rows] for column in train)
        self.users = _Side(users, draws.user_vectors, shape[0])
        self.items = _Side(items, draws.item_vectors, shape[1])
        self.values, self.catalogue = values.ravel(), shape[1]

    def untrained(self) -> Factors:
        return self._end(self.users.vectors, self.items.vectors)

    def klmat(self, step: float, beta: float, alpha: Array, scale: float) -> Factors:
        samples, U, V = self._start(scale)
        alpha = alpha[self.users.codes]
        penalised = sgd.cosine_pass(samples, U, V, step, beta, alpha, self.catalogue)
        return self._end(U, V, penalised / len(samples))

    def baseline(self, step: float) -> Factors:
        samples, U, V = self._start()
        sgd.alternating_pass(samples, U, V, float(step))
        return self._end(U, V)

    def _start(self, scale: float = 1.0) -> tuple[Array, Array, Array]:
        samples = sgd.pack(self.users.rows, self.items.rows, self.values / scale)
        return samples, sgd.padded(self.users.vectors), sgd.padded(self.items.vectors)

    def _end(self, U: Array, V: Array, penalised: float = 0.0) -> Factors:
        return Factors(self.users.end(U), self.items.end(V), penalised)
