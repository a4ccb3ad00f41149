"""max tr(CP) over rank-r projections: the r algebraically largest eigenvectors of C (Ky Fan)."""

from collections.abc import Sequence

import numpy as np

from itemfair.arrays import Array, column_sums
from itemfair.errors import ItemfairError
from itemfair.solvers import lanczos
from itemfair.solvers.fit import Fit, certify, check_rank
from itemfair.solvers.matrix_free import leading_eigenpairs
from itemfair.solvers.objective import TraceObjective

SOLVERS = ("auto", "dense", "sparse")
_FEW_ITEMS, _MANY_ITEMS = 1000, 3000


def fit_pca(
    objective: TraceObjective, ranks: Sequence[int] | Array | None = None, solver: str = "auto"
) -> Fit:
    """Solve for the given ranks at once, by default 1 to items − 1. The solutions are nested."""
    items = objective.items
    wanted = np.arange(1, items) if ranks is None else np.unique(ranks)
    check_rank(wanted[0].item(), items)
    check_rank(rank := wanted[-1].item(), items)
    if solver not in SOLVERS:
        raise ItemfairError(f"Unknown solver {solver!r}. Choose from {', '.join(SOLVERS)}.")

    # Empty columns are solved by hand, so that no round-off leaks into their null vectors.
    used = column_sums(objective.left, objective.left.data != 0) > 0
    if not used.any():
        raise ItemfairError("Every value is 0, so there is nothing to fit.")
    values, vectors, gains = _eigenpairs(objective.on_columns(used), rank + 1, solver)
    if not used.all():
        values, vectors, gains = _with_empty_columns(values, vectors, gains, used, rank + 1)
    return certify(
        vectors[:rank], wanted, values, gains.cumsum()[wanted - 1], values.cumsum()[wanted - 1]
    )


def _eigenpairs(objective: TraceObjective, count: int, solver: str) -> tuple[Array, Array, Array]:
    """Return eigenvalues, eigenvectors as rows, and vᵀCv for each, computed afresh."""
    items = objective.items
    if solver == "auto":
        few = items / (4 if items > _MANY_ITEMS else 8)  # a dense solve grows as items³
        solver = "sparse" if items > _FEW_ITEMS and count < few else "dense"
    if solver == "sparse" and lanczos.fits(count, items):
        values, vectors, images = leading_eigenpairs(objective, count)
    else:
        C = objective.dense()
        values, columns = np.linalg.eigh(C)
        values, vectors = values[::-1], _untied(values[::-1], columns.T[::-1].copy())
        values, vectors = values[:count], vectors[:count]
        images = vectors @ C
    return values, vectors, np.einsum("ij,ij->i", vectors, images)


def _untied(values: Array, vectors: Array) -> Array:
    """Give each repeated eigenvalue the basis that favours earlier items, and not round-off's."""
    distinct = np.flatnonzero(-np.diff(values) > 1e-12 * np.abs(values).max()) + 1
    for tied in np.split(vectors, distinct):
        if len(tied) > 1:
            tied[:] = np.linalg.eigh(tied * np.sqrt(np.arange(tied.shape[1])) @ tied.T)[1].T @ tied
    return vectors


def _with_empty_columns(
    values: Array, vectors: Array, gains: Array, used: Array, count: int
) -> tuple[Array, Array, Array]:
    """Insert the empty columns' unit vectors at eigenvalue 0, after any other null vector."""
    empty = np.flatnonzero(~used)[:count]
    at = np.full(len(empty), np.sum(values >= -1e-12 * np.abs(values).max()))
    full = np.zeros((len(values), len(used)))
    full[:, used] = vectors
    full = np.insert(full, at, 0, axis=0)
    full[at + np.arange(len(empty)), empty] = 1
    return np.insert(values, at, 0)[:count], full[:count], np.insert(gains, at, 0)[:count]
