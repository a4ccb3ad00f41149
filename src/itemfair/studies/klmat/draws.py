"""The random part of the `published` protocol: the ratings and fresh vectors of each round."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.studies.klmat.twister import as_floats, sample_rows

_AUTHORS_SEED = 0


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


class Draws(NamedTuple):
    """Training rows as rounds × samples, and with each a fresh vector for its user and item."""

    rows: Array
    user_vectors: Array
    item_vectors: Array


class Sampler:
    """Draws from a training table, in which each user's rows stand together and in file order.

    Its columns `user` and `item` are places in `user_ids` and `item_ids`, which ascend.
    """

    def __init__(
        self, train: pd.DataFrame, user_ids: Array, item_ids: Array, settings: PublishedSettings
    ) -> None:
        self.users, self.items = train.user.to_numpy(), train["item"].to_numpy()
        self.starts = np.flatnonzero(np.diff(self.users, prepend=-1))
        self.counts = np.diff(self.starts, append=len(train))
        self.ids, self.settings = (user_ids, item_ids), settings
        self.samples = settings.users_per_round * settings.ratings_per_user

    def own(self, rng: np.random.Generator, rounds: int) -> Draws:
        """Draw as the author's program does, but only the vectors that will be used."""
        users = rng.random((rounds, self.settings.users_per_round))
        rows = self._rows(users, rng.random((rounds, self.samples)))
        return Draws(rows, *rng.random((2, *rows.shape, self.settings.factors), np.float32))

    def authors(self) -> Iterator[tuple[Draws, Draws]]:
        """Yield KL-Mat's and the baseline's draws for each x, as the seeded program takes them."""
        random, settings = np.random.RandomState(_AUTHORS_SEED), self.settings
        while True:
            # Its fit of α draws vectors, one round of samples, and a seed for the Lasso.
            random.random_sample((self.ids[0][-1] + 1 + len(self.ids[1]), settings.factors))
            random.random_sample(settings.users_per_round + self.samples)
            random.randint(2**31 - 1)
            yield (
                self._authors_rounds(random, settings.rounds, users_first=True),
                self._authors_rounds(random, settings.baseline_rounds, users_first=False),
            )

    def _authors_rounds(
        self, random: np.random.RandomState, rounds: int, *, users_first: bool
    ) -> Draws:
        """The program draws a vector for every id up to the largest, whether it occurs or not."""
        count, factors, drawn = self.settings.users_per_round, self.settings.factors, []
        for _ in range(rounds):
            users = random.random_sample(count) if users_first else None
            U, V = (sample_rows(random, (ids[-1] + 1, factors), ids) for ids in self.ids)
            users = random.random_sample(count) if users is None else users
            rows = self._rows(users, random.random_sample(self.samples))
            drawn.append((rows, as_floats(U[self.users[rows]]), as_floats(V[self.items[rows]])))
        return Draws(*map(np.array, zip(*drawn, strict=True)))

    def _rows(self, users: Array, ratings: Array) -> Array:
        """Turn uniform numbers into rows: r picks the element ⌊r × length⌋."""
        picked = (users * len(self.starts)).astype(int).repeat(self.settings.ratings_per_user, -1)
        return self.starts[picked] + (ratings * self.counts[picked]).astype(int)
