"""Rank by score / popularity^exponent. An item with no users counts as having one."""

from dataclasses import replace

import numpy as np

from itemfair.arrays import Array
from itemfair.reranking.base import Problem, RerankMethod
from itemfair.reranking.candidates import by_score, scaled


class PopularityDiscount(RerankMethod):
    key, title = "discount", "Popularity discount"

    def choose(self, problem: Problem, value: float) -> Array:
        candidates, n = problem.candidates, problem.n
        popularity, exponent = problem.popularity, value
        candidates = by_score(candidates)
        assert candidates.scores is not None
        scores, _ = scaled(candidates.indptr, candidates.scores, n, "user", 1)
        discounts = (np.maximum(popularity, 1.0) ** -exponent).astype(np.float32)
        return by_score(replace(candidates, scores=scores * discounts[candidates.columns])).top(n)
