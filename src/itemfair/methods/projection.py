"""The three PCAs. None centres the data: a missing value is 0, and stays 0."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted

from itemfair.arrays import Array
from itemfair.errors import ItemfairError
from itemfair.interactions import Interactions
from itemfair.methods.base import Recommender, check_numbers
from itemfair.reading.frames import from_wide_frame, is_long
from itemfair.solvers import scorers
from itemfair.solvers.bounded import fit_bounded
from itemfair.solvers.fit import SDP_SOLVERS, Fit, check_rank
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import SOLVERS, fit_pca
from itemfair.solvers.top_n import Scorer


class _PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Recommender):
    """A projection of the items.

    Args:
        n_components: the rank; by default the smaller of the numbers of users and items.
        solver: "dense", "sparse" (matrix-free), or "auto" to choose by size.

    Attributes:
        components_: rank × items, orthonormal, best first.
        certificate_: the objective, the dual bound and the eigengap at this rank.
    """

    _fitted = ("components_", "certificate_")
    _method: str

    def __init__(self, n_components: int | None = None, *, solver: str = "auto") -> None:
        self.n_components = n_components
        self.solver = solver

    def transform(self, X: Any) -> Any:
        """Return each user's coordinates on the components.

        A list of interactions has no row for each user, so it gives a DataFrame indexed by user.
        """
        check_is_fitted(self)
        data = self._interactions(X, fitting=False)
        coordinates = data.matrix @ self.components_.T
        if isinstance(X, Interactions) or is_long(X):
            return pd.DataFrame(coordinates, data.users, self.get_feature_names_out())
        return coordinates

    def inverse_transform(self, X: Any) -> Array:
        """Return the scores for all items that belong to such coordinates."""
        check_is_fitted(self)
        return check_array(X) @ self.components_

    def recommend(self, users: Any = None, n: int = 10, *, X: Any = None) -> pd.DataFrame:
        """Return the n best unseen items of fitted `users`, or of new users with interactions `X`.

        The columns are user, item, score and rank.
        """
        if X is None:
            return super().recommend(users, n)
        if users is not None:
            raise ItemfairError("Give either fitted users or new users' interactions X, not both.")
        check_is_fitted(self)
        if isinstance(X, pd.DataFrame) and not is_long(X) and hasattr(self, "feature_names_in_"):
            X = from_wide_frame(X)
        new = self._interactions(X, fitting=False)
        return self._lists(
            scorers.projection(new.matrix, self.components_), new.matrix, new.users, n
        )

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _fit(self, data: Interactions) -> None:
        users, items = data.matrix.shape
        rank = min(users, items) if self.n_components is None else self.n_components
        if isinstance(rank, Integral) and rank > min(users, items):
            raise ItemfairError(
                f"Rank {rank:,} is above the data's: there are {users} users (n_samples={users}) "
                f"and {items} items (n_features={items}). "
                f"Lower n_components to {min(users, items)}."
            )
        check_rank(rank, items)
        fit = self._solve(data, rank)
        self.components_ = fit.components
        self.certificate_ = fit.certificate.to_dict("records")[0]

    def _solve(self, data: Interactions, rank: int) -> Fit:
        return fit_pca(objective(data.matrix, self._method), [rank], self.solver)

    def _scorer(self, rows: Any) -> Scorer:
        return scorers.projection(self.interactions_.matrix[rows], self.components_)


class VanillaPCA(_PCA):
    """The projection with the least squared error: a truncated SVD."""

    _method = "vanilla"


class ColumnNormalizedPCA(_PCA):
    """Vanilla PCA of the columns scaled to unit norm. Scores use the unscaled data."""

    _method = "column_normalized"


class ItemWeightedPCA(_PCA):
    """The projection that maximises Σ_j w_j·⟨sign(X)_j, (XP)_j⟩ (Liu, Baek and Eliassi-Rad).

    Args:
        n_components: the rank.
        gamma: the exponent in w_j = ‖sign(X)_j‖^gamma. Lower favours unpopular items more.
        weights: non-negative weights in place of those: one for each column, or a mapping by id.
        slack: if set, keep the squared error within 1 + slack times vanilla PCA's.
        solver: "auto", "dense" or "sparse" for the eigendecomposition; "scs", "mosek" or
            "clarabel" for the paper's SDP.
        trace: for the SDP, tr(P) "equal" to the rank or "at_most" the rank.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        gamma: float = -1.0,
        weights: Any = None,
        slack: float | None = None,
        solver: str = "auto",
        trace: str = "equal",
    ) -> None:
        super().__init__(n_components, solver=solver)
        self.gamma = gamma
        self.weights = weights
        self.slack = slack
        self.trace = trace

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
        weighted = objective(data.matrix, "item_weighted", self.gamma, weights)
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
