"""Thick-restart Lanczos for the algebraically largest eigenvalues (Wu and Simon, 2000).

SciPy's `eigsh` lacks two things that are needed here: an inner product given only by its action,
which lets the iteration run among the users, and a search for missed copies of an eigenvalue.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from itemfair.arrays import Array

LinearMap: TypeAlias = Callable[[Array], Array]

_TOLERANCE = 1e-10
_PROBE_STEPS = 20
_MAX_RESTARTS = 300


class NoConvergence(ArithmeticError):
    pass


def basis_size(count: int) -> int:
    """Return the number of vectors held in memory to find `count` eigenpairs."""
    return 5 * count + 40 + _PROBE_STEPS


def fits(count: int, dimension: int) -> bool:
    """Say whether a space is roomy enough for the iteration."""
    return dimension > 2 * count + 2 * _PROBE_STEPS


def largest_eigenpairs(
    operator: LinearMap, dimension: int, count: int, metric: LinearMap | None = None
) -> tuple[Array, Array]:
    """Return the largest eigenvalues, descending, and their vectors as rows.

    With a positive semi-definite `metric` G, the problem is operator(G·y) = λ·y, and the vectors
    are orthonormal under G.
    """
    size = min(basis_size(count), dimension - 1) - _PROBE_STEPS
    space = _Krylov(operator, metric, dimension, size + _PROBE_STEPS)
    filled = 0
    for _ in range(_MAX_RESTARTS):
        for stop in np.linspace(filled + 0.6 * (size - filled), size, 5).astype(int):
            space.extend(filled, stop)
            filled = stop
            values, rotation = space.ritz(0, filled)
            tolerance = _TOLERANCE * np.abs(values).max()
            residuals = np.abs(space.projected[filled, :filled] @ rotation[:, :count])
            if converged := residuals.max() <= tolerance:
                break
        if converged:
            missed = space.probe(filled, above=values[count - 1] + tolerance)
            if missed is None:
                return values[:count], rotation[:, :count].T @ space.basis[:filled]
            keep, successor = count, missed
        else:
            keep, successor = (count + size) // 3, space.basis[filled].copy()
        space.restart(values[:keep], rotation[:, :keep], successor)
        filled = keep
    raise NoConvergence


class _Krylov:
    """An orthonormal basis, and the lower triangle of the operator projected on it."""

    def __init__(
        self, operator: LinearMap, metric: LinearMap | None, dimension: int, size: int
    ) -> None:
        self.operator, self.metric = operator, metric
        self.basis = np.empty((size + 1, dimension))
        self.images = self.basis if metric is None else np.empty_like(self.basis)
        self.projected = np.zeros((size + 1, size + 1))
        self.rng = np.random.default_rng(0)
        self._place_random(0)

    def extend(self, start: int, stop: int) -> None:
        for at in range(start, stop):
            overlaps, norm = self._place(at + 1, self.operator(self.images[at]))
            self.projected[at, : at + 1] = overlaps
            self.projected[at + 1, : at + 1] = 0
            self.projected[at + 1, at] = norm
            if norm == 0:  # an invariant subspace: carry on outside it
                self._place_random(at + 1)

    def ritz(self, start: int, stop: int) -> tuple[Array, Array]:
        values, vectors = np.linalg.eigh(self.projected[start:stop, start:stop], UPLO="L")
        return values[::-1], np.ascontiguousarray(vectors[:, ::-1])

    def probe(self, filled: int, above: float) -> Array | None:
        """Look outside the basis for a large eigenvalue: one start sees each value only once."""
        self._place_random(filled)
        self.extend(filled, filled + _PROBE_STEPS)
        values, rotation = self.ritz(filled, filled + _PROBE_STEPS)
        if values[0] <= above:
            return None
        return rotation[:, 0] @ self.basis[filled : filled + _PROBE_STEPS]

    def restart(self, values: Array, rotation: Array, successor: Array) -> None:
        filled, keep = rotation.shape
        self.basis[:keep] = rotation.T @ self.basis[:filled]
        if self.metric is not None:
            self.images[:keep] = rotation.T @ self.images[:filled]
        self.projected[:keep, :keep] = np.diag(values)
        self._place(keep, successor)

    def _place_random(self, at: int) -> None:
        if self._place(at, self.rng.standard_normal(self.basis.shape[1]))[1] == 0:
            raise NoConvergence

    def _place(self, at: int, vector: Array) -> tuple[Array, float]:
        """Store the vector's part that is new; return its overlaps and that part's norm."""
        overlaps = np.zeros(at)
        for start in max(at - 2, 0), 0, 0, 0:  # its neighbours first, so that one pass will do
            overlap = self.images[start:at] @ vector
            vector = vector - overlap @ self.basis[start:at]
            overlaps[start:] += overlap
            if start > 0:
                continue
            image = vector if self.metric is None else self.metric(vector)
            square = vector @ image
            if square <= 1e-24 * (overlaps @ overlaps):
                break
            if square**2 < 1e-14 * (vector @ vector) * (image @ image):
                raise NoConvergence  # the metric's null space has swamped the vector
            if square > overlap @ overlap:
                norm = np.sqrt(square)
                self.basis[at], self.images[at] = vector / norm, image / norm
                return overlaps, norm
        return overlaps, 0.0
