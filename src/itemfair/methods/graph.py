"""What the graph filters share. They see the data as binary, and R̃ is D_u^−½·X·D_i^−½."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from numbers import Integral
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.base import clone

from itemfair.arrays import Array, Sparse, binary, positive
from itemfair.data.interactions import Interactions
from itemfair.methods.arguments import check_numbers
from itemfair.methods.base import Recommender
from itemfair.solvers.graph_filter import Graph, degree_power, low_pass, singular_vectors
from itemfair.solvers.top_n import Scorer

_SWEPT: WeakKeyDictionary[Interactions, Any] = WeakKeyDictionary()  # the fit of the highest rank
_GRAPHS: WeakKeyDictionary[Interactions, Graph] = WeakKeyDictionary()  # quick to make; not saved


class GraphFilter(Recommender):
    """A polynomial in R̃ᵀR̃, plus a multiple of the projection on R̃'s leading singular vectors.

    Attributes:
        vectors_: V, items × rank. The rank is lower than asked for where the data's is.
        series_: the polynomial, as a Chebyshev series in I − 2R̃ᵀR̃.
        weight_: the multiple.
        powers_: each of the two parts stands between D_i^−power and D_i^power.
    """

    n_components: int
    threaded = True

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        return "it filters over 2 billion pairs" if users * items > 2 * 10**9 else None

    def sweep(self, data: Interactions, settings: Sequence[Mapping[str, Any]]) -> Iterator[Self]:
        """One decomposition serves all settings, and later sweeps of the same data."""
        highest = max(each.get("n_components", self.n_components) for each in settings)
        fitted = _SWEPT.get(data)
        if type(fitted) is not type(self) or fitted.n_components < highest:
            fitted = _SWEPT[data] = clone(self).set_params(n_components=highest).fit(data)
        for each in settings:
            model = copy(fitted).set_params(**{**self.get_params(), **each})
            model._shape()
            model.vectors_ = np.ascontiguousarray(fitted.vectors_[:, : model.n_components])
            yield model

    def _design(self) -> tuple[Any, float, tuple[float, float]]:
        """Check the arguments, and return the series, the weight and the powers."""
        raise NotImplementedError

    def _shape(self) -> None:
        check_numbers(self, n_components=(Integral, 1))
        series, self.weight_, powers = self._design()
        self.series_, self.powers_ = np.array(series, float), np.array(powers, float)

    def _fit(self, data: Interactions) -> None:
        self._shape()
        self.vectors_ = singular_vectors(binary(data.matrix), self.n_components)

    def _check_state(self) -> None:
        items = self.n_features_in_
        self._check_arrays(vectors_=(items, None), series_=(None,), powers_=(2,), weight_=())
        if len(self.series_) < 2:
            raise ValueError("the polynomial has no degree")

    def _scorer_for(self, X: Sparse) -> Scorer:
        if (graph := _GRAPHS.get(self.interactions_)) is None:
            graph = _GRAPHS[self.interactions_] = Graph(positive(self.interactions_.matrix))
        around_series, (before, after) = (
            (degree_power(graph.degrees, -power), degree_power(graph.degrees, power))
            for power in self.powers_
        )

        def scores(block: slice) -> Array:
            rows = positive(X[block])
            found = low_pass(rows, self.vectors_, self.weight_ * before, after)
            graph.add_polynomial(found, rows, self.series_, *around_series)
            return found

        return scores
