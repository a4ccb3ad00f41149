"""A control: the last places of the plain lists are filled at random."""

import numpy as np

from itemfair.arrays import Array
from itemfair.reranking.base import Problem, RerankMethod
from itemfair.reranking.candidates import by_score
from itemfair.seeds import stream


class RandomFiller(RerankMethod):
    key, title = "filler", "Random filler (control)"

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def choose(self, problem: Problem, value: float) -> Array:
        candidates, n = problem.candidates, problem.n
        places, seen, rng = value, problem.history, stream(self.seed, "filler")
        lists = by_score(candidates).top(n).copy()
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
