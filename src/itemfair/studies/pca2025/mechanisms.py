"""Figure 1: how vanilla PCA serves each item as the rank grows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.metrics.reconstruction import diagonals
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca.mechanisms import error_curves, half_ranks
from itemfair.studies.pca2025.matrices import column_norms, groups


def panels(
    data: Interactions, *, steepest_after: Sequence[int], window: int
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Tabulate panels A, B and C. A window that ends above the full rank is left out."""
    X = data.matrix
    components = fit_pca(objective(X, "vanilla")).components
    starts = [start for start in steepest_after if start + window <= X.shape[1]]
    window = min(window, X.shape[1])
    diagonal, ranks = diagonals(components)[1:], np.arange(1, X.shape[1])
    by_group = (
        pd.DataFrame({"group": group, "rank": ranks, "diagonal": diagonal[:, inside].mean(axis=1)})
        for group, inside in groups(X).items()
    )
    return (
        error_curves(data, components, steepest_after=starts, window=window, named=[]),
        half_ranks(data, components).assign(popularity=column_norms(X)),
        pd.concat(by_group),
    )
