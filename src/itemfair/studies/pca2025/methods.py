"""The methods of this study. Each is an estimator, and the form of the data that it is given."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from itemfair.arrays import Sparse, positive, with_values
from itemfair.data.interactions import Interactions
from itemfair.methods.column_normalized import ColumnNormalizedPCA
from itemfair.methods.item_weighted import ItemWeightedPCA
from itemfair.methods.projection import Projection
from itemfair.methods.vanilla import VanillaPCA
from itemfair.solvers.top_n import Scorer
from itemfair.studies.pca2025.matrices import column_norms, ranks_below

AUTHORS = ("vanilla", "column_normalized", "item_weighted")
SCALED_BACK = "column_normalized_scaled_back"
FURTHER = (
    "column_normalized_2023",
    "item_weighted_2023",
    "vanilla_binary",
    "item_weighted_binary",
)


class _ScaledBack(ColumnNormalizedPCA):
    """Score ZP, as the authors do, and then return each column to the units of X."""

    def _scorer_for(self, X: Sparse) -> Scorer:
        norms = column_norms(self.interactions_.matrix)
        scorer = super()._scorer_for(with_values(X, X.data / norms[X.indices]))
        return lambda users: scorer(users) * norms


def fitted(
    method: str, train: Interactions, ranks: Sequence[int], gamma: float
) -> Iterator[Projection]:
    """Yield one of the PCAs at each of the ranks that the data can have."""
    X = train.matrix
    Z = with_values(X, X.data / column_norms(X)[X.indices])
    forms: dict[str, tuple[Any, Sparse]] = {
        "vanilla": (VanillaPCA(), X),
        "column_normalized": (VanillaPCA(), Z),
        "item_weighted": (ItemWeightedPCA(gamma=gamma, objective="values"), X),
        SCALED_BACK: (_ScaledBack(), X),
        "column_normalized_2023": (ColumnNormalizedPCA(), X),
        "item_weighted_2023": (ItemWeightedPCA(gamma=gamma), X),
        "vanilla_binary": (VanillaPCA(), positive(X)),
        "item_weighted_binary": (ItemWeightedPCA(gamma=gamma), positive(X)),
    }
    estimator, matrix = forms[method]
    settings = [{"n_components": rank} for rank in ranks_below(ranks, X)]
    return estimator.sweep(replace(train, matrix=matrix), settings)
