"""KL-Mat's `published` protocol: the experiment that its author's code runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.metrics.exposure import spread
from itemfair.seeds import stream
from itemfair.solvers import sgd
from itemfair.solvers.factorization import Factors


@dataclass(frozen=True)
class PublishedSettings:
    factors: int
    test_ratings: int
    withheld_ratings: int
    users_per_round: int
    ratings_per_user: int
    rounds: int
    baseline_rounds: int
    step: float
    grid: Sequence[float]
    seeds: int


class Experiment:
    """Each user's last ratings are the test set; training withholds fewer, so the rest leak."""

    def __init__(self, records: Records, alpha: Array, settings: PublishedSettings) -> None:
        table = records.table.assign(
            user=pd.factorize(records.table.user, sort=True)[0],
            item=pd.factorize(records.table["item"], sort=True)[0],
        ).sort_values("user", kind="stable")
        from_end = table.groupby("user").cumcount(ascending=False)
        self.test = table[from_end < settings.test_ratings]
        train = table[from_end >= settings.withheld_ratings]
        self.train = [train[column].to_numpy() for column in ("user", "item", "value")]
        _, self.starts, self.counts = np.unique(train.user, return_index=True, return_counts=True)
        self.shape = table.user.max() + 1, table["item"].max() + 1
        self.scale = table.value.max()
        self.alpha, self.settings = alpha, settings

    def run(
        self, method: str, rounds: int, step: float | None, seed: int, key: str
    ) -> pd.DataFrame:
        """Tabulate a method over the grid, which is beta, and also the step if none is given."""
        rows = []
        for repeat in range(self.settings.seeds):
            for at, x in enumerate(self.settings.grid):
                rng = stream(seed, "published", key, repeat, at)
                factors = self._train(method, rounds, x if step is None else step, x, rng)
                rows.append({"beta": x, "seed": repeat, **self._evaluate(factors)})
        return pd.DataFrame(rows).assign(protocol="published", method=method, unstable=False)

    def constant_mae(self, prediction: float) -> float:
        return float((self.test.value - prediction).abs().mean())

    def _train(
        self, method: str, rounds: int, step: float, beta: float, rng: np.random.Generator
    ) -> Factors:
        """Every round starts from fresh vectors; each user and item keeps its last."""
        settings = self.settings
        U, V = (sgd.zero_factors(rows, settings.factors) for rows in self.shape)
        penalised = 0
        for _ in range(rounds):
            drawn = rng.integers(len(self.starts), size=settings.users_per_round)
            drawn = drawn.repeat(settings.ratings_per_user)
            at = self.starts[drawn] + rng.integers(self.counts[drawn])
            users, items, values = (column[at] for column in self.train)
            for side, rows in (U, users), (V, items):
                side[rows, : settings.factors] = rng.random((len(rows), settings.factors), "f")
            if method == "klmat":
                samples = sgd.pack(users, items, values / self.scale)
                penalised += sgd.cosine_pass(samples, U, V, step, beta, self.alpha, len(V))
            else:
                sgd.dot_pass(sgd.pack(users, items, values), U, V, 2.0 * step, 0.0)
        if not (np.isfinite(U).all() and np.isfinite(V).all()):
            raise ItemfairError("SGD diverged. Lower klmat.published.step or its grid.")
        return Factors(U, V, penalised / (rounds * len(at)))

    def _evaluate(self, factors: Factors) -> dict[str, float]:
        """Score the test pairs whose user and item were drawn; an item's exposure is its pairs."""
        users, items, values = (self.test[c].to_numpy() for c in ("user", "item", "value"))
        touched = factors.users[users].any(axis=1) & factors.items[items].any(axis=1)
        users, items = users[touched], items[touched]
        pairs = Factors(factors.users[users], factors.items[items]).unit()
        cosines = np.einsum("ij,ij->i", pairs.users, pairs.items, dtype=np.float64)
        return {
            "mae": np.abs(self.scale * cosines - values[touched]).mean(),
            **spread(np.bincount(items, minlength=self.shape[1])),
            "skipped": 1 - factors.penalised,
        }


def figures(experiment: Experiment, seed: int, key: str) -> pd.DataFrame:
    """The two curves of the paper's figures."""
    settings = experiment.settings
    return pd.concat(
        [
            experiment.run("klmat", settings.rounds, settings.step, seed, key),
            experiment.run("vanilla_mf", settings.baseline_rounds, None, seed, key),
        ]
    )
