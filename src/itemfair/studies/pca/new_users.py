"""Who gains on held-out users, at which rank, and whether the weights are the cause.

Each method's best rank is chosen on a further split of the fitted users.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.data.popularity import GROUPS
from itemfair.data.splits import split_users
from itemfair.metrics.auc import item_auc
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca.controls import paired_summary
from itemfair.studies.pca.curves import mean_auc
from itemfair.tuning.choosing import first_of_the_best

# "unweighted" is Item-Weighted PCA at gamma = 0: the signs in its objective, without the weights.
_METHODS = (*METHODS, "unweighted")


def study(
    X: Sparse,
    groups: Array,
    streams: Sequence[np.random.Generator],
    *,
    gamma: float,
    share: float,
    rank: int,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return Item AUC by group and rank, the same at each method's best rank, and the ablation."""
    ranks = np.unique([*np.geomspace(1, X.shape[1] - 1, 40).round().astype(int), rank])

    def auc(fitted: Sparse, scored: Sparse, method: str) -> Array:
        form = ("item_weighted", 0.0) if method == "unweighted" else (method, gamma)
        return item_auc(scored, fit_pca(objective(fitted, *form), ranks).components, ranks)

    held_out: dict[str, list[Array]] = {method: [] for method in _METHODS}
    best: dict[str, list[int]] = {method: [] for method in _METHODS}
    for rng in streams:
        train, test = split_users(X, share, rng)
        inner, validation = split_users(train, share, rng)
        for method in _METHODS:
            held_out[method].append(auc(train, test, method))
            best[method].append(first_of_the_best(mean_auc(auc(inner, validation, method))))

    by_rank, at_best = [], []
    for group in "all", *(name for name in GROUPS if name in groups):
        inside = (groups == group) | (group == "all")
        means = {m: np.array([mean_auc(a[:, inside]) for a in held_out[m]]) for m in _METHODS}
        chosen = {m: means[m][np.arange(len(streams)), best[m], None] for m in _METHODS}
        by_rank.append(paired_summary(means, ranks).assign(group=group))
        at_best.append(paired_summary(chosen).assign(group=group))
    curves, peaks = pd.concat(by_rank), pd.concat(at_best)
    peaks["rank"] = [np.median(ranks[best[method]]) for method in peaks.method]

    each_item = {method: auc(X, X, method).T for method in _METHODS}
    fitted = paired_summary({m: a[~np.isnan(a[:, 0])] for m, a in each_item.items()}, ranks)
    both = [fitted.assign(users="fitted"), curves[curves.group == "all"].assign(users="held_out")]
    return curves, peaks, pd.concat(both).query("method != 'column_normalized'")
