"""The PCAs of this study. Each is a projection P, and a way to score with it.

Z is X with each column divided by its norm, and D is the diagonal matrix of those norms.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from itemfair.arrays import Array, Sparse, positive, with_values
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.solvers.top_n import Scorer, top_n
from itemfair.studies.pca2025.matrices import column_norms, ranks_below


class Form(NamedTuple):
    objective: str
    scores: Literal["XP", "ZP", "ZPD"] = "XP"
    target: Literal["values", "signs"] = "values"
    binary: bool = False


AUTHORS = ("vanilla", "column_normalized", "item_weighted")
SCALED_BACK = "column_normalized_scaled_back"
FORMS = {
    "vanilla": Form("vanilla"),
    "column_normalized": Form("column_normalized", "ZP"),
    "item_weighted": Form("item_weighted"),
    SCALED_BACK: Form("column_normalized", "ZPD"),
    "item_weighted_normalized": Form("item_weighted", "ZP"),
    "item_weighted_scaled_back": Form("item_weighted", "ZPD"),
    "column_normalized_2023": Form("column_normalized"),
    "item_weighted_2023": Form("item_weighted", target="signs"),
    "vanilla_binary": Form("vanilla", binary=True),
    "item_weighted_binary": Form("item_weighted", binary=True),
}


def scorings(method: str) -> list[str]:
    """Return the methods that differ from this one at most in how they score."""
    own = FORMS[method]
    return [key for key, form in FORMS.items() if form._replace(scores=own.scores) == own]


class PCAs:
    """The methods on one training matrix. Those that coincide share their fit and their lists."""

    def __init__(self, X: Sparse, ranks: Sequence[int], gamma: float) -> None:
        self.X, self.ranks, self.gamma = X, ranks_below(ranks, X), gamma
        self._fits: dict[Form, Array] = {}
        self._lists: dict[tuple[Form, int, int], Array] = {}

    def components(self, method: str) -> Array:
        """Return those of the highest rank. A lower rank has the first of them."""
        form = self._form(method)._replace(scores="XP")
        if form not in self._fits:
            X = positive(self.X) if form.binary else self.X
            aim = objective(X, form.objective, self.gamma, target=form.target)
            self._fits[form] = fit_pca(aim, self.ranks[-1:]).components
        return self._fits[form]

    def rows(self, method: str) -> Sparse:
        """Return the matrix that a method multiplies by P."""
        form = self._form(method)
        X = positive(self.X) if form.binary else self.X
        return X if form.scores == "XP" else with_values(X, X.data / column_norms(X)[X.indices])

    def scorer(self, method: str, rank: int) -> Scorer:
        rows, components = self.rows(method), self.components(method)[:rank]
        factors = rows @ components.T
        # A user whose items no component reaches has only the solver's noise, which is no score.
        factors[np.linalg.norm(factors, axis=1) <= 1e-6 * np.sqrt(rows.power(2).sum(axis=1))] = 0
        columns = components * column_norms(self.X) if FORMS[method].scores == "ZPD" else components
        return lambda users: factors[users] @ columns

    def lists(self, method: str, rank: int, length: int) -> Array:
        if (key := (self._form(method), rank, length)) not in self._lists:
            self._lists[key] = top_n(self.scorer(method, rank), self.X, length)[0]
        return self._lists[key]

    def _form(self, method: str) -> Form:
        """On data that is binary already, signs and values are the same."""
        form = FORMS[method]
        return form._replace(target="values", binary=False) if (self.X.data == 1).all() else form
