"""KL-Mat's `published` protocol: the experiment that its author's code runs."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from numba import njit

from itemfair.arrays import Array
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.metrics.exposure import spread
from itemfair.seeds import stream
from itemfair.solvers import sgd
from itemfair.solvers.factorization import Factors
from itemfair.studies.klmat.draws import Draws, PublishedSettings, Sampler

AUTHORS_RUN = 0  # the `seed` of the run that takes the very draws of the author's program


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
        self.test = table[from_end < settings.test_ratings]
        self.train = table[from_end >= settings.withheld_ratings]
        self.sampler = Sampler(self.train, user_ids, item_ids, settings)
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

    def constant_mae(self, prediction: float) -> float:
        return float((self.test.value - prediction).abs().mean())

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
        users, items, values = (self.test[c].to_numpy() for c in ("user", "item", "value"))
        touched = factors.users[users].any(axis=1) & factors.items[items].any(axis=1)
        users, items = users[touched], items[touched]
        pairs = Factors(factors.users[users], factors.items[items]).unit()
        cosines = np.einsum("ij,ij->i", pairs.users, pairs.items)
        return {
            "mae": np.abs(self.scale * cosines - values[touched]).mean(),
            **spread(np.bincount(items, minlength=self.shape[1])),
            "skipped": 1 - factors.penalised,
        }


class _Side:
    """The users' or the items' vectors, with a row of its own for each that a round draws.

    No round sees another's vectors, so one pass over all the samples runs all the rounds.
    """

    def __init__(self, codes: Array, vectors: Array, size: int) -> None:
        in_round = (codes + size * np.arange(len(codes))[:, None]).ravel()
        last = np.full(size * len(codes), -1)
        np.maximum.at(last, in_round, np.arange(codes.size))
        self.codes, self.rows = codes.ravel(), last[in_round]
        self.kept = last.reshape(-1, size).max(axis=0)  # the row of its last round, or −1
        self.vectors = vectors.reshape(codes.size, -1)

    def start(self) -> Array:
        padded = sgd.zero_factors(*self.vectors.shape)
        padded[:, : self.vectors.shape[1]] = self.vectors
        return padded

    def end(self, vectors: Array) -> Array:
        """Each user or item keeps its last vector. One that was never drawn gets zeros."""
        return vectors[self.kept].astype(np.float32) * (self.kept >= 0)[:, None]


class _Rounds:
    """Some rounds, each of which starts from fresh vectors and takes one step on each sample."""

    def __init__(self, draws: Draws, train: pd.DataFrame, shape: tuple[int, int]) -> None:
        users, items, values = (train[c].to_numpy()[draws.rows] for c in ("user", "item", "value"))
        self.users = _Side(users, draws.user_vectors, shape[0])
        self.items = _Side(items, draws.item_vectors, shape[1])
        self.values, self.catalogue = values.ravel(), shape[1]

    def untrained(self) -> Factors:
        return self._end(self.users.vectors, self.items.vectors)

    def klmat(self, step: float, beta: float, alpha: Array, scale: float) -> Factors:
        U, V, alpha = self.users.start(), self.items.start(), alpha[self.users.codes]
        samples = sgd.pack(self.users.rows, self.items.rows, self.values / scale)
        penalised = sgd.cosine_pass(samples, U, V, step, beta, alpha, self.catalogue)
        return self._end(U, V, penalised / len(samples))

    def baseline(self, step: float) -> Factors:
        U, V = self.users.start(), self.items.start()
        _baseline_pass(self.users.rows, self.items.rows, self.values, U, V, step)
        return self._end(U, V)

    def _end(self, U: Array, V: Array, penalised: float = 0.0) -> Factors:
        return Factors(self.users.end(U), self.items.end(V), penalised)


@njit(cache=True)
def _baseline_pass(
    users: Array, items: Array, values: Array, U: Array, V: Array, step: float
) -> None:
    """Apply u += 2·step·(value − u·v)·v, and then the same to v with the new u."""
    for at, value in enumerate(values):
        u, v = U[users[at]], V[items[at]]
        for moved, other in (u, v), (v, u):
            error = value
            for k in range(len(moved)):
                error -= moved[k] * other[k]
            for k in range(len(moved)):
                moved[k] += 2 * step * error * other[k]
