"""The simplest baseline: a score counts for less, the more popular its item."""

import numpy as np

from itemfair.arrays import Array
from itemfair.reranking.base import RerankMethod
from itemfair.reranking.problem import Problem
from itemfair.reranking.scaling import Scaling


class PopularityDiscount(RerankMethod):
    """Choose by score / popularity^exponent, and show each list in order of score.

    An item with no users counts as having one.
    """

    key, title, look = "discount", "Popularity discount", ("#0077BB", "s")
    knob, values = "exponent", (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.85)

    def choose(self, problem: Problem, value: float) -> Array:
        candidates, popularity = problem.candidates, problem.trained("The discount")[1]
        scaling = Scaling.fit(candidates, problem.n, "user", 1, np.diff(candidates.indptr) > 0)
        discounts = (np.maximum(popularity, 1.0) ** -value).astype(np.float32)
        return problem.best(scaling.apply(candidates) * discounts[candidates.columns])
