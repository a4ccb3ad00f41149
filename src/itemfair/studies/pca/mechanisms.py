"""PCA Figures 1A and 1B: how vanilla PCA serves each item as the rank grows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, column_sums
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.metrics.reconstruction import item_errors
from itemfair.studies.pca.cuts import PAPERS_CUT, Cut

OVERALL = "overall"


def windows(
    cut: Cut, *, steepest_after: Sequence[int], window: int, named: Sequence[str]
) -> dict[str, Any]:
    """Adapt the config's choice of artists to a cut. Its names are those of the paper's own."""
    if cut.name != PAPERS_CUT:
        window, named = cut.rank(window), []
        last = cut.matrix.shape[1] - window
        steepest_after = [min(cut.rank(start), last) for start in steepest_after]
    return {"steepest_after": steepest_after, "window": window, "named": named}


def error_curves(
    data: Interactions,
    components: Array,
    *,
    steepest_after: Sequence[int],
    window: int,
    named: Sequence[str],
) -> pd.DataFrame:
    """Tabulate the error of the steepest item in each window, of named items, and overall."""
    X, labels = data.matrix, data.labels()
    errors = _errors_to_full_rank(data, components)
    if missing := sorted(set(named) - set(labels)):
        raise ItemfairError(f"No kept artist is named {missing}. Change pca.artists.named.")
    if max(steepest_after, default=0) + window >= len(errors):
        raise ItemfairError(
            f"A window in pca.artists ends above the data's {X.shape[1]} items. Lower it."
        )
    steepest = [int(np.argmax(errors[at] - errors[at + window])) for at in steepest_after]
    items = dict.fromkeys([*steepest, *map(labels.index, named)])
    curves = {labels[item]: errors[:, item] for item in items}
    curves[OVERALL] = np.average(errors, axis=1, weights=column_sums(X, X.data**2))
    table = pd.DataFrame(curves).rename_axis("rank").reset_index()
    return table.melt("rank", var_name="item", value_name="error")


def half_ranks(data: Interactions, components: Array) -> pd.DataFrame:
    """Tabulate each item's column sum, and the first rank at which its error is below a half."""
    halved = _errors_to_full_rank(data, components) < 0.5
    return pd.DataFrame(
        {
            "item": data.labels(),
            "popularity": data.matrix.sum(axis=0),
            "half_rank": halved.argmax(axis=0),
        }
    )


def _errors_to_full_rank(data: Interactions, components: Array) -> Array:
    """A fit stops at items − 1 components; with the last one, P = I and no error is left."""
    return np.vstack([item_errors(data.matrix, components), np.zeros(len(data.items))])
