"""PCA Figures 1C to 4: Item AUC and the diagonal of P against rank, by popularity group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.data.popularity import GROUPS
from itemfair.metrics.auc import item_auc
from itemfair.metrics.reconstruction import diagonals
from itemfair.solvers.fit import Fit


def fit_auc(X: Sparse, fit: Fit) -> Array:
    """Return Item AUC at each of a fit's ranks, as ranks × items."""
    return item_auc(X, fit.components, _kept(fit))


def mean_auc(auc: Array) -> Array:
    """Average over the items that have an AUC."""
    return pd.DataFrame(auc).mean(axis=1).to_numpy()


def item_curves(X: Sparse, fits: Sequence[Fit]) -> tuple[Array, Array, Array]:
    """Return the fits' ranks, and Item AUC and the diagonal of P as ranks × items."""
    return (
        np.concatenate([fit.ranks for fit in fits]),
        np.vstack([fit_auc(X, fit) for fit in fits]),
        np.vstack([diagonals(fit.components)[_kept(fit)] for fit in fits]),
    )


def group_curves(ranks: Array, auc: Array, diagonal: Array, groups: Array) -> pd.DataFrame:
    """Tabulate the means for all items and for each group. `undefined` counts one-class items."""
    members = {"all": np.full(len(groups), True)} | {name: groups == name for name in GROUPS}
    return pd.concat(
        pd.DataFrame(
            {
                "group": name,
                "rank": ranks,
                "auc": mean_auc(auc[:, inside]),
                "diagonal": diagonal[:, inside].mean(axis=1),
                "items": inside.sum(),
                "undefined": np.isnan(auc[:, inside]).sum(axis=1),
            }
        )
        for name, inside in members.items()
        if inside.any()
    )


def _kept(fit: Fit) -> Array:
    """The SDP with tr(P) ≤ r may keep fewer than r components."""
    return np.minimum(fit.ranks, len(fit.components))
