"""Scaled PCA."""

from numbers import Real
from typing import ClassVar

from itemfair.arrays import Sparse, binary, popularity, positive, with_values
from itemfair.data.interactions import Interactions
from itemfair.methods.arguments import Setting, check_numbers
from itemfair.methods.projection import Projection
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca


class ScaledPCA(Projection):
    """Vanilla PCA of X·D_i^−b, for binary X (EigenRec; Nikolakopoulos et al., 2019). Scores use X.

    Args:
        n_components: the rank; by default 64, or half the full rank if that is less.
        scaling: b. At 0 this is vanilla PCA, and at ½ column-normalized PCA.
        solver: as for `Projection`.
    """

    key = "scaled_pca"
    title = "Scaled PCA"
    look = "#332288", "v"
    grid: ClassVar = {
        "scaling": Setting((0.0, 0.125, 0.25, 0.375, 0.5), symbol="b", start=[0.25]),
        **Projection.grid,
    }

    def __init__(
        self, n_components: int | None = None, *, scaling: float = 0.25, solver: str = "auto"
    ) -> None:
        super().__init__(n_components, solver=solver)
        self.scaling = scaling

    def _default_rank(self, full: int) -> int:
        return min(64, max(full // 2, 1))

    def _view(self, X: Sparse) -> Sparse:
        return positive(X)

    def _solve(self, data: Interactions, rank: int) -> Fit:
        check_numbers(self, scaling=(Real, 0))
        X = binary(data.matrix)
        scaled = with_values(X, popularity(X)[X.indices] ** -float(self.scaling))
        return fit_pca(objective(scaled, "vanilla"), [rank], self.solver)
