"""What the PCAs share. None centres the data: a missing value is 0, and stays 0."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import groupby
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils.validation import check_array, check_is_fitted

from itemfair.arrays import Array, Sparse, keep_entries
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.methods import inputs
from itemfair.methods.arguments import Setting
from itemfair.methods.base import Recommender
from itemfair.methods.list_rank import choose_list_rank
from itemfair.solvers.fit import Fit, check_rank
from itemfair.solvers.top_n import Scorer

RANKS = 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048


class Projection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Recommender):
    """A projection of the items.

    At the default, full rank it only copies its input. Lists then come from a second projection of
    the same kind, fitted to the values' signs at a rank that is chosen on held-out entries.

    Args:
        n_components: the rank; by default the smaller of the numbers of users and items.
        solver: "dense", "sparse" (matrix-free), or "auto". That takes "sparse" for over 1,000
            items and a rank below an eighth of them, or below a quarter for over 3,000.

    Attributes:
        components_: rank × items, orthonormal, best first.
        certificate_: the objective, the dual bound and the eigengap at this rank.
        list_components_: the second projection's components, or None if there is none.
    """

    grid: ClassVar[Mapping[str, Setting]] = {
        "rank": Setting(RANKS, "n_components", start=RANKS[:7])
    }
    threaded = True

    def __init__(self, n_components: int | None = None, *, solver: str = "auto") -> None:
        self.n_components = n_components
        self.solver = solver

    def transform(self, X: Any) -> Any:
        """Return each user's coordinates on the components.

        A list of interactions has no row for each user, so it gives a DataFrame indexed by user.
        """
        check_is_fitted(self)
        data = inputs.to_transform(self, X)
        coordinates = self._view(data.matrix) @ self.components_.T
        if inputs.is_by_interaction(X):
            return pd.DataFrame(coordinates, data.users, self.get_feature_names_out())
        return coordinates

    def inverse_transform(self, X: Any) -> Array:
        """Return the scores for all items that belong to such coordinates."""
        check_is_fitted(self)
        return check_array(X) @ self.components_

    def matrix_of(self, X: Any) -> Sparse:
        """Return any input as the model sees it, with a column for each of `item_ids_`."""
        check_is_fitted(self)
        return self._view(inputs.by_id(self, X).matrix)

    def sweep(self, data: Interactions, settings: Sequence[Mapping[str, Any]]) -> Iterator[Self]:
        """The solutions are nested, so one fit serves all ranks. The certificate is that fit's."""
        for others, same in groupby(settings, lambda each: {**each, "n_components": None}):
            ranks = [each["n_components"] for each in same]
            fitted = clone(self).set_params(**others | {"n_components": max(ranks)}).fit(data)
            for rank in ranks:
                model = copy(fitted)
                model.n_components, model.components_ = rank, fitted.components_[:rank]
                yield model

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _fit(self, data: Interactions) -> None:
        users, items = data.matrix.shape
        rank = (
            self._default_rank(min(users, items))
            if self.n_components is None
            else self.n_components
        )
        if isinstance(rank, Integral) and rank > min(users, items):
            raise ItemfairError(
                f"Rank {rank:,} is above the data's: there are {users} users (n_samples={users}) "
                f"and {items} items (n_features={items}). "
                f"Lower n_components to {min(users, items)}."
            )
        check_rank(rank, items)
        if (
            size := np.abs(self._view(data.matrix).data).max(initial=0)
        ) and not 1e-60 < size < 1e60:
            raise ItemfairError(
                f"The largest value, {size:g}, is too far from 1 for a PCA. Rescale the values."
            )
        fit = self._solve(data, rank)
        self.components_ = fit.components
        self.certificate_ = fit.certificate.to_dict("records")[0]
        copies = self.n_components is None and rank == min(users, items)
        self.list_components_ = self._fit_for_lists(data) if copies else None

    def _fit_for_lists(self, data: Interactions) -> Array:
        """Signs serve about as well as ratings, and far better than counts."""

        def fits(train: Interactions, ranks: Sequence[int]) -> Iterator[Self]:
            return self.sweep(train, [{"n_components": rank} for rank in ranks])

        X = keep_entries(data.matrix, data.matrix.data != 0).sign()
        signs = Interactions(X, data.users, data.items)
        with warnings.catch_warnings(action="ignore", category=ItemfairWarning):  # of tied ranks
            return self._solve(signs, choose_list_rank(signs, fits)).components

    def _check_state(self) -> None:
        self._check_arrays(components_=(None, self.n_features_in_))

    def _solve(self, data: Interactions, rank: int) -> Fit:
        raise NotImplementedError

    def _default_rank(self, full: int) -> int:
        return full

    def _view(self, X: Sparse) -> Sparse:
        """Return the values that the model works on."""
        return X

    def _scorer_for(self, X: Sparse) -> Scorer:
        """Score XP. The diagonal of P reaches only items that the user has seen."""
        X, components = self._view(X), self.components_
        if self.list_components_ is not None:
            X, components = X.sign(), self.list_components_
        factors = X @ components.T
        # A user whose items no component reaches has only the solver's noise, which is no score.
        factors[np.linalg.norm(factors, axis=1) <= 1e-6 * np.sqrt(X.power(2).sum(axis=1))] = 0
        return lambda users: factors[users] @ components
