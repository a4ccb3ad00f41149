"""A control: the last places of the plain lists are filled at random."""

import numpy as np

from itemfair.arrays import Array
from itemfair.metrics.ranking import held
from itemfair.reranking.base import RerankMethod
from itemfair.reranking.problem import Problem
from itemfair.seeds import stream


class RandomFiller(RerankMethod):
    """Draw unseen items evenly from the whole catalogue. That lowers Gini, and serves no one.

    Its knob is the mean number of places that it fills in a list.
    """

    key, title, look = "filler", "Random filler (control)", ("#777777", "x")
    knob, values = "places", (0.5, 1, 1.5, 2, 3, 4, 6, 9)

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def choose(self, problem: Problem, value: float) -> Array:
        seen, rng, n = problem.trained("The filler")[0], stream(self.seed, "filler"), problem.n
        lists, items = problem.candidates.top(n).copy(), seen.shape[1]
        counts = np.minimum(np.floor(value + rng.random(len(lists))).astype(int), n)
        lists[np.arange(n) >= n - counts[:, None]] = -1
        lengths = np.count_nonzero(lists >= 0, axis=1)
        ends = lengths + np.minimum(counts, items - np.diff(seen.indptr) - lengths)
        while len(users := np.flatnonzero(lengths < ends)):  # draw again until the item is new
            drawn = rng.integers(items, size=(len(users), 1))
            new = ~held(drawn, seen[users])[:, 0] & (lists[users] != drawn).all(axis=1)
            lists[users[new], lengths[users[new]]] = drawn[new, 0]
            lengths[users[new]] += 1
        return lists
