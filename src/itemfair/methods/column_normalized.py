"""Column-normalized PCA."""

from typing import ClassVar

from itemfair.data.interactions import Interactions
from itemfair.methods.arguments import Setting
from itemfair.methods.projection import RANKS, Projection
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca


class ColumnNormalizedPCA(Projection):
    """Vanilla PCA of the columns scaled to unit norm. Scores use the unscaled data."""

    key = "column_normalized"
    title = "Column-normalized PCA"
    look = "#009E73", "s"
    grid: ClassVar = {"rank": Setting(RANKS, "n_components", start=(128, 256, 512, 1024))}

    def _solve(self, data: Interactions, rank: int) -> Fit:
        return fit_pca(objective(data.matrix, "column_normalized"), [rank], self.solver)
