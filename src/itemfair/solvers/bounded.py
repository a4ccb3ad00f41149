"""The paper's optional bound ‖X − XP‖² ≤ (1 + slack)·E_r, without an SDP.

With G = XᵀX the bound is tr(GP) ≥ floor. For any mu ≥ 0 the r largest eigenvalues of C + mu·G, less
mu·floor, bound the optimum from above. Bisection finds the mu at which their eigenvectors meet it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import brentq

from itemfair.arrays import Array
from itemfair.errors import ItemfairError
from itemfair.solvers.fit import Fit, certify, check_rank
from itemfair.solvers.objective import TraceObjective

_BISECTIONS = 44


@dataclass(frozen=True, eq=False)
class ErrorBound:
    """The constraint tr(gram·P) ≥ floor."""

    gram: Array
    floor: float

    @classmethod
    def of(cls, objective: TraceObjective, rank: int, slack: float) -> Self:
        if not 0 <= slack < np.inf:
            raise ItemfairError(f"slack must be a finite number of at least 0, not {slack}.")
        gram = TraceObjective(objective.left, objective.left).dense()
        least_error = np.linalg.eigvalsh(gram)[:-rank].sum()
        return cls(gram, np.trace(gram) - (1 + slack) * max(least_error, 0))

    def surplus(self, components: Array) -> float:
        """Return how far below the limit the error is; negative where the bound is broken."""
        return trace(self.gram, components) - self.floor

    def report(self, components: Array, mu: float) -> dict[str, float]:
        limit = np.trace(self.gram) - self.floor
        return {"mu": mu, "error": limit - self.surplus(components), "error_limit": limit}


def trace(matrix: Array, components: Array) -> float:
    """Return tr(matrix·P) for the projection on the components."""
    return float(np.vdot(components @ matrix, components))


def best_first(C: Array, components: Array) -> Array:
    """Rotate components within their span so that their shares of the objective descend."""
    return leading(components @ C @ components.T, len(components))[1] @ components


def leading(matrix: Array, rank: int) -> tuple[Array, Array]:
    """Return all eigenvalues, descending, and the first `rank` eigenvectors as rows."""
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors.T[::-1][:rank].copy()


def fit_bounded(objective: TraceObjective, rank: int, slack: float) -> Fit:
    """Solve one rank under the bound. Unlike unbounded solutions, these are not nested."""
    check_rank(rank, objective.items)
    C, bound = objective.dense(), ErrorBound.of(objective, rank, slack)
    components, mu = maximise_within(C, bound, rank)
    values = np.linalg.eigvalsh(C + mu * bound.gram)[::-1]
    dual = values[:rank].sum() - mu * bound.floor
    report = bound.report(components, mu)
    return certify(best_first(C, components), rank, values, trace(C, components), dual, **report)


def maximise_within(C: Array, bound: ErrorBound, rank: int) -> tuple[Array, float]:
    """Return the best components that meet the bound, and its multiplier mu."""
    outside = leading(C, rank)[1]
    if bound.surplus(outside) >= -1e-13 * np.trace(bound.gram):
        return outside, 0.0
    unit = (np.linalg.norm(C) or 1.0) / np.linalg.norm(bound.gram)
    inside = leading(bound.gram, rank)[1]
    low, high = 0.0, 1.0 - 1e-8  # mu = unit·t / (1 − t); beyond this, round-off hides C
    for _ in range(_BISECTIONS):
        t = (low + high) / 2
        components = leading((1 - t) * C + t * unit * bound.gram, rank)[1]
        if bound.surplus(components) >= 0:
            high, inside = t, components
        else:
            low, outside = t, components
    return _rotate_until_tight(inside, outside, bound), unit * high / (1 - high)


def _rotate_until_tight(inside: Array, outside: Array, bound: ErrorBound) -> Array:
    """Turn one subspace toward the other along their principal angles, until the bound is tight.

    The two differ only where eigenvalues cross at mu, so the path stays in the tied eigenspace.
    """
    left, _, right = np.linalg.svd(inside @ outside.T)
    start, end = left.T @ inside, right @ outside

    def between(share: float) -> Array:
        rows = (1 - share) * start + share * end
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    if not bound.surplus(between(0)) > 0 > bound.surplus(between(1)):
        return inside  # tight already, up to round-off
    return between(brentq(lambda share: bound.surplus(between(share)), 0, 1, xtol=1e-15))
