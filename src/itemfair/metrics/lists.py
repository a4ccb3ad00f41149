"""The metrics of top-N lists. One entry here puts a metric in every table and page."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from itemfair.arrays import Array, Sparse
from itemfair.metrics import exposure, ranking


@dataclass(frozen=True, eq=False)
class Outcome:
    """Lists, and what they are judged against. Users and items are positions.

    Attributes:
        lists: users × N, best first, padded with −1.
        relevant: users × catalogue; its stored entries are the hits to be had.
        popularity: each item's number of training users.
    """

    lists: Array
    relevant: Sparse
    popularity: Array

    @cached_property
    def exposure(self) -> Array:
        return exposure.exposure(self.lists, len(self.popularity))

    def each_user(self, key: str) -> Array:
        """Return a metric of accuracy for each user who has a relevant item."""
        return METRICS[key].measure(self)

    def scores(self) -> dict[str, float]:
        return {key: float(np.mean(metric.measure(self))) for key, metric in METRICS.items()}


@dataclass(frozen=True)
class Metric:
    """A metric.

    Attributes:
        measure: gives one number, or one for each user, which are then averaged.
        tolerance: how far two machines may differ.
        form: how pages print it.
    """

    title: str
    measure: Callable[[Outcome], Any]
    tolerance: float
    form: str = ".3f"


METRICS = {
    "ndcg": Metric("NDCG", lambda o: ranking.ndcg(o.lists, o.relevant), 0.005),
    "recall": Metric("Recall", lambda o: ranking.recall(o.lists, o.relevant), 0.005),
    "gini": Metric("Gini", lambda o: exposure.gini(o.exposure), 0.01),
    "coverage": Metric("Coverage", lambda o: exposure.coverage(o.exposure), 0.015),
    "average_popularity": Metric(
        "Average popularity",
        lambda o: exposure.average_popularity(o.exposure, o.popularity),
        10,
        ",.1f",
    ),
    "long_tail_share": Metric(
        "Long-tail share", lambda o: exposure.long_tail_share(o.exposure, o.popularity), 0.015
    ),
}
