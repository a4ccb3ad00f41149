"""A control: the last places of the plain lists are filled at random."""

import numpy as np

from itemfair.arrays import Array
from itemfair.reranking.base import Problem, RerankMethod
from itemfair.seeds import stream


class RandomFiller(RerankMethod):
    """Draw unseen items evenly from the whole catalogue. That lowers Gini, and serves no one.

    Its knob is the mean number of places that it fills in a list.
    """

    key, title, look = "filler", "Random filler (control)", ("#777777", "x")
    knob, values = "places", (0.25, 0.5, 1, 2, 3, 4, 6, 9)

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def choose(self, problem: Problem, value: float) -> Array:
        candidates, n = problem.candidates, problem.n
        places, seen, rng = value, problem.trained("The filler")[0], stream(self.seed, "filler")
        lists = candidates.top(n).copy()
        counts = np.minimum(np.floor(places + rng.random(len(lists))).astype(int), n)
        for user in np.flatnonzero(counts):
            kept = lists[user, : n - counts[user]]
            kept = kept[kept >= 0]
            free = np.ones(seen.shape[1], bool)
            free[kept] = free[seen.indices[seen.indptr[user] : seen.indptr[user + 1]]] = False
            drawn = rng.choice(np.flatnonzero(free), min(counts[user], free.sum()), replace=False)
            lists[user, len(kept) :] = -1
            lists[user, len(kept) : len(kept) + len(drawn)] = drawn
        return lists
