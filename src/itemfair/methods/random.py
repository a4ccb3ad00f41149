"""Random lists."""

from copy import deepcopy
from typing import Any

import numpy as np

from itemfair.arrays import Sparse, binary
from itemfair.data.interactions import Interactions
from itemfair.methods.base import Recommender
from itemfair.solvers.top_n import Scorer


class Random(Recommender):
    """Give each user items at random: the evenest lists, and the floor of accuracy."""

    key = "random"
    title = "Random"
    look = "#BBBBBB", "p"

    def __init__(self, random_state: Any = 0) -> None:
        self.random_state = random_state

    def _fit(self, data: Interactions) -> None:
        binary(data.matrix)

    def _scorer_for(self, X: Sparse) -> Scorer:
        rng = np.random.default_rng(deepcopy(self.random_state))
        return lambda block: rng.random((block.stop - block.start, self.n_features_in_))
