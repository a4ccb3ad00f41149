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
        history: each user's number of training items. Without it, `ndcg_light` is NaN.
    """

    lists: Array
    relevant: Sparse
    popularity: Array
    history: Array | None = None

    @cached_property
    def exposure(self) -> Array:
        return exposure.exposure(self.lists, len(self.popularity))

    @cached_property
    def weighted_exposure(self) -> Array:
        return exposure.weighted_exposure(self.lists, len(self.popularity))

    @cached_property
    def hits(self) -> Array:
        """users × N: whether each place holds a relevant item."""
        return ranking.held(self.lists, self.relevant)

    @cached_property
    def item_hits(self) -> Array:
        return np.bincount(self.lists[self.hits], minlength=len(self.popularity))

    @cached_property
    def wanted(self) -> Array:
        """The number of users to whom each item is relevant."""
        return np.bincount(self.relevant.indices, minlength=len(self.popularity))

    @cached_property
    def tested(self) -> Array:
        """Whether each user has a relevant item."""
        return np.diff(self.relevant.indptr) > 0

    @cached_property
    def ndcg(self) -> Array:
        return ranking.ndcg(self.lists, self.relevant, self.hits)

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
    "ndcg": Metric("NDCG", lambda o: o.ndcg, 0.005),
    "recall": Metric("Recall", lambda o: ranking.recall(o.lists, o.relevant, o.hits), 0.005),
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
    "gini_weighted": Metric("Weighted Gini", lambda o: exposure.gini(o.weighted_exposure), 0.01),
    "gini_normalised": Metric(
        "Normalised Gini",
        lambda o: exposure.normalised_gini(o.exposure, (o.lists >= 0).sum(axis=1)),
        0.01,
    ),
    "items_hit": Metric("Items hit", lambda o: np.count_nonzero(o.item_hits), 50, ",.0f"),
    "tail_recall": Metric(
        "Tail recall", lambda o: exposure.tail_recall(o.item_hits, o.wanted, o.popularity), 0.005
    ),
    "hits": Metric("Hits", lambda o: np.count_nonzero(o.hits), 500, ",.0f"),
    "ndcg_light": Metric(
        "NDCG of light users",
        lambda o: np.nan if o.history is None else ranking.light_mean(o.ndcg, o.history[o.tested]),
        0.01,
    ),
}
