"""Most popular."""

import numpy as np

from itemfair.arrays import Array, popularity
from itemfair.interactions import Interactions
from itemfair.methods.base import Recommender, binary
from itemfair.solvers.top_n import Scorer


class MostPopular(Recommender):
    """Give everyone the items that have the most users.

    Attributes:
        popularity_: each item's number of users.
    """

    title = "Most popular"
    look = "#777777", "h"

    def _fit(self, data: Interactions) -> None:
        self.popularity_ = popularity(binary(data.matrix))

    def _scorer(self, rows: Array) -> Scorer:
        return lambda block: np.tile(self.popularity_.astype(float), (len(rows[block]), 1))
