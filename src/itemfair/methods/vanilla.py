"""Vanilla PCA."""

from itemfair.data.interactions import Interactions
from itemfair.methods.projection import Projection
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca


class VanillaPCA(Projection):
    """The projection with the least squared error: a truncated SVD."""

    key = "vanilla"
    title = "Vanilla PCA"
    look = "#0072B2", "o"

    def _solve(self, data: Interactions, rank: int) -> Fit:
        return fit_pca(objective(data.matrix, "vanilla"), [rank], self.solver)
