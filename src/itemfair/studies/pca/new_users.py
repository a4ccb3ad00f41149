"""The PCA paper's measures on held-out users, whom the projection was not fitted to.

Each method's best rank is chosen on a further split of the fitted users.
"""

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.data.popularity import GROUPS
from itemfair.data.splits import split_users
from itemfair.methods.choosing import first_of_the_best
from itemfair.metrics.auc import item_auc
from itemfair.metrics.reconstruction import item_errors
from itemfair.studies.pca.controls import COMPARED, Samples, Scoring, Streams
from itemfair.studies.pca.curves import mean_auc


class NewUsers:
    """Every method, fitted once on each split of the users.

    Attributes:
        best: for each method, the place in the ranks that each split chose.
        by_group: for "all" items and for each popularity group, the splits' Item AUC.
        half_ranks: for each split, Figure 1B's mean for the most popular fifth and for the rest.
    """

    def __init__(
        self, X: Sparse, groups: Array, scoring: Scoring, streams: Streams, share: float
    ) -> None:
        self.best: dict[str, list[int]] = {method: [] for method in COMPARED}
        auc: dict[str, list[Array]] = {method: [] for method in COMPARED}
        by_popularity, halves = np.argsort(-X.sum(axis=0), kind="stable"), []
        for rng in streams:
            train, test = split_users(X, share, rng)
            inner, validation = split_users(train, share, rng)
            fits = {method: scoring.components(train, method) for method in COMPARED}
            for method, components in fits.items():
                auc[method].append(item_auc(test, components, scoring.ranks))
                tried = mean_auc(scoring.auc(inner, validation, method))
                self.best[method].append(first_of_the_best(tried))
            each = _half_ranks(test, fits["vanilla"])[by_popularity]
            halves.append([pd.Series(part).mean() for part in np.split(each, [len(each) // 5])])
        self.half_ranks = pd.DataFrame(halves, columns=["top_fifth", "rest"])
        members = {name: (groups == name) | (name == "all") for name in ("all", *GROUPS)}
        self.by_group: dict[str, Samples] = {
            group: {m: np.array([mean_auc(each[:, inside]) for each in auc[m]]) for m in COMPARED}
            for group, inside in members.items()
            if inside.any()
        }


def _half_ranks(X: Sparse, components: Array) -> Array:
    """Return the first rank at which each item's error is below a half; NaN if it has no user."""
    errors = item_errors(X, components)
    halved = np.vstack([errors < 0.5, np.full(X.shape[1], True)])  # at the full rank, P = I
    return np.where(np.isnan(errors[0]), np.nan, halved.argmax(axis=0))
