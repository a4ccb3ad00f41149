"""Most popular."""

from itemfair.arrays import Array, Sparse, binary, popularity
from itemfair.data.interactions import Interactions
from itemfair.methods.base import Recommender
from itemfair.solvers.top_n import Scorer, same_for_all


class MostPopular(Recommender):
    """Give everyone the items that have the most users.

    Attributes:
        popularity_: each item's number of users.
    """

    key = "most_popular"
    title = "Most popular"
    look = "#777777", "h"

    def _fit(self, data: Interactions) -> None:
        self.popularity_ = popularity(binary(data.matrix))

    def _check_state(self) -> None:
        self._check_arrays(popularity_=(self.n_features_in_,))

    def _scorer_for(self, X: Sparse) -> Scorer:
        return same_for_all(self.popularity_)

    def _popular(self, users: Array) -> Scorer:
        return same_for_all(self.popularity_)
