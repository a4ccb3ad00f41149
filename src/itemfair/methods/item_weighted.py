"""Item-Weighted PCA."""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.methods.arguments import Setting, check_numbers
from itemfair.methods.base import Recommender
from itemfair.methods.projection import Projection
from itemfair.solvers.bounded import fit_bounded
from itemfair.solvers.fit import SDP_SOLVERS, Fit
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import SOLVERS, fit_pca


class ItemWeightedPCA(Projection):
    """The projection that maximises Σ_j w_j·⟨sign(X)_j, (XP)_j⟩ (Liu, Baek and Eliassi-Rad).

    Args:
        n_components: the rank.
        gamma: the exponent in w_j = ‖sign(X)_j‖^gamma. Lower favours unpopular items more.
        weights: non-negative weights in place of those: one for each column, or a mapping by id.
        slack: if set, keep the squared error within 1 + slack times vanilla PCA's.
        solver: "auto", "dense" or "sparse" for the eigendecomposition; "scs", "mosek" or
            "clarabel" for the paper's SDP.
        trace: for the SDP, tr(P) "equal" to the rank or "at_most" the rank.
        objective: "signs", as above and in the paper of 2023; or "values", as in its revision of
            2025, which has X for sign(X) throughout. They agree on binary data.
    """

    key = "item_weighted"
    title = "Item-Weighted PCA"
    look = "#D55E00", "^"
    grid: ClassVar = {
        "gamma": Setting((0.0, -0.5, -1.0, -1.5, -2.0), symbol="γ", start=[-1.0]),
        **Projection.grid,
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        gamma: float = -1.0,
        weights: Any = None,
        slack: float | None = None,
        solver: str = "auto",
        trace: str = "equal",
        objective: str = "signs",
    ) -> None:
        super().__init__(n_components, solver=solver)
        self.gamma = gamma
        self.weights = weights
        self.slack = slack
        self.trace = trace
        self.objective = objective

    def sweep(self, data: Interactions, settings: Sequence[Mapping[str, Any]]) -> Iterator[Self]:
        nested = self.slack is None and self.solver not in SDP_SOLVERS
        return super().sweep(data, settings) if nested else Recommender.sweep(self, data, settings)

    def _solve(self, data: Interactions, rank: int) -> Fit:
        check_numbers(
            self, gamma=(Real, -np.inf), **{} if self.slack is None else {"slack": (Real, 0)}
        )
        if self.solver not in (solvers := (*SOLVERS, *SDP_SOLVERS)):
            raise ItemfairError(
                f"Unknown solver {self.solver!r}. Choose from {', '.join(solvers)}."
            )
        weights = self.weights
        if isinstance(weights, Mapping | pd.Series):
            if missing := [item for item in data.items.tolist() if item not in weights]:
                raise ItemfairError(
                    f"The weights lack {len(missing)} items, such as {missing[0]!r}."
                )
            weights = [weights[item] for item in data.items]
        weighted = objective(data.matrix, "item_weighted", self.gamma, weights, self.objective)
        if self.solver in SDP_SOLVERS:
            from itemfair.solvers.sdp import fit_sdp  # cvxpy is slow to import

            return fit_sdp(
                weighted, rank, solver=self.solver, trace_constraint=self.trace, slack=self.slack
            )
        if self.trace != "equal":
            raise ItemfairError(f"trace={self.trace!r} is for the SDP. Choose solver='scs'.")
        if self.slack is None:
            return fit_pca(weighted, [rank], self.solver)
        if self.solver == "sparse":
            raise ItemfairError("The error bound needs the dense solver. Choose solver='auto'.")
        return fit_bounded(weighted, rank, self.slack)
