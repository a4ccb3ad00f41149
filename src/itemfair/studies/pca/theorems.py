"""The PCA paper's theorems as experiments, each with its assumptions met and with one broken."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import cvxpy as cp
import numpy as np
import pandas as pd
from scipy import linalg, optimize, sparse

from itemfair.arrays import Array, Sparse, as_sparse
from itemfair.solvers.bounded import fit_bounded
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca

_POPULAR = 4
_FANS = 3  # the constant K of Assumption B


def theorem1(users: int, rng: np.random.Generator, broken: bool) -> tuple[float, float]:
    """Return ‖P − I_M‖ for vanilla PCA at rank M, and the proof's Davis-Kahan bound on it.

    There are √n unpopular items. Breaking Assumption B gives each a fixed share of the users.
    """
    popular = rng.random((users, _POPULAR)) < rng.uniform(0.3, 0.7, _POPULAR)
    fans, items = users // 20 if broken else _FANS, int(np.sqrt(users))
    rows = np.concatenate([rng.choice(users, fans, replace=False) for _ in range(items)])
    rest = sparse.csr_array(
        (np.ones(len(rows)), (rows, np.arange(items).repeat(fans))), shape=(users, items)
    )
    X = as_sparse(sparse.hstack([as_sparse(popular), rest]))
    inside = np.arange(X.shape[1]) < _POPULAR
    distance = np.linalg.norm(_projection(X, "vanilla", _POPULAR) - np.diag(inside))
    C = (X.T @ X).toarray()
    least = np.linalg.eigvalsh(C[:_POPULAR, :_POPULAR])[0]
    return float(distance), float(8**0.5 * np.linalg.norm(C * ~np.outer(inside, inside)) / least)


def theorem2(rng: np.random.Generator, slack: float = 0.05) -> dict[str, float]:
    """Return by what share the SDP's optimum exceeds the best projection's, in four forms.

    The matrix holds skewed counts. The trace is tried at the first rank that needs a negative
    eigenvalue, and the bound on the error at rank 3.
    """
    X = rng.lognormal(0, 2, (30, 10)) * (rng.random((30, 10)) < 0.6)
    X /= np.linalg.norm(X)  # a solver's tolerance is partly absolute
    problem, G = objective(as_sparse(X), "item_weighted"), X.T @ X
    values = np.linalg.eigvalsh(C := problem.dense())[::-1]
    rank, P = min(np.count_nonzero(values > 0) + 1, 10), cp.Variable((10, 10), PSD=True)
    limit = (1 + slack) * (np.linalg.svd(X, compute_uv=False)[3:] ** 2).sum()
    bounded = fit_bounded(problem, 3, slack).certificate.objective[0]
    forms = {
        "tr(P) = r": (values[:rank].sum(), [cp.trace(P) == rank]),
        "tr(P) ≤ r": (values[:rank].sum(), [cp.trace(P) <= rank]),
        "a linear bound": (bounded, [cp.trace(P) == 3, cp.trace(G - G @ P) <= limit]),
        "a quadratic bound": (bounded, [cp.trace(P) == 3, cp.norm(X - X @ P, "fro") <= limit**0.5]),
    }
    excess = {}
    for form, (best, constraints) in forms.items():
        relaxed = cp.Problem(
            cp.Maximize(cp.trace(C @ P) / best), [np.eye(10) - P >> 0, *constraints]
        )
        excess[form] = (
            relaxed.solve("CLARABEL", tol_gap_abs=1e-7, tol_gap_rel=1e-7, tol_feas=1e-7) - 1
        )
    return excess


def theorem3(rng: np.random.Generator, broken: bool, rank: int = 3) -> float:
    """Return how far a direct search gets below Item-Weighted PCA's popularity-adjusted loss.

    Breaking Assumption C lets users like both kinds of item.
    """
    X = linalg.block_diag(rng.random((40, 4)) < 0.6, rng.random((20, 5)) < 0.25).astype(float)
    if broken:
        X[:40, 4:] = X[:40, [0, 1, 2, 3, 0]] * (rng.random((40, 5)) < 0.3)
    weights = np.repeat([1 / X[:, :4].sum(), 1 / X[:, 4:].sum()], [4, 5])
    gram = X.T @ X

    def loss(flat: Array) -> float:
        basis = np.linalg.qr(flat.reshape(rank, -1).T)[0]
        residual = np.eye(len(basis)) - basis @ basis.T
        return float(np.diag(residual @ gram @ residual) @ weights)

    ours = fit_pca(objective(as_sparse(X), "item_weighted", weights=weights), [rank]).components
    starts = ours.ravel(), rng.standard_normal(ours.size)
    return loss(ours.ravel()) - float(min(optimize.minimize(loss, x).fun for x in starts))


def proposition4(rng: np.random.Generator, broken: bool, rank: int = 4) -> float:
    """Return the larger distance between a baseline and Item-Weighted PCA with the stated weights.

    Breaking Assumption D lets popularity vary within each class.
    """
    blocks = []
    for users, items, fans in (90, 5, 40), (60, 7, 12):
        counts = fans + broken * np.linspace(-fans / 2, fans / 2, items).round()
        blocks.append(rng.permuted(np.arange(users)[:, None] < counts, axis=0))
    X = as_sparse(linalg.block_diag(*blocks))
    stated = {"vanilla": np.ones(12), "column_normalized": np.repeat([1 / 40, 1 / 12], [5, 7])}
    return max(
        float(np.linalg.norm(_projection(X, name, rank) - _projection(X, "item_weighted", rank, w)))
        for name, w in stated.items()
    )


def theorem5(
    rank: int, beta: int, ratio: int, fans: int = 1, gamma: float = -1
) -> dict[str, float]:
    """Return the number of components that each method puts on the popular items.

    The matrix is block-diagonal in all-ones blocks whose eigenvalues fall by `beta`, with
    n_p / n_u = ratio² and d_u / d_p = ratio. The theorem assumes ratio > beta^(rank − 1).
    The weights of its proof are those of gamma = −1, and those of its statement of gamma = 1.
    """
    widths = beta ** np.arange(rank)[::-1]
    popular = [np.ones((fans * ratio**2, width)) for width in widths]
    unpopular = [np.ones((fans, width * ratio)) for width in widths]
    X = as_sparse(sparse.block_diag([as_sparse(block) for block in popular + unpopular]))
    weights = {"item_weighted": X.sum(axis=0) ** (gamma / 2)}
    projections = {m: _projection(X, m, rank, weights.get(m)) for m in METHODS}
    return {m: float(np.diag(P)[: widths.sum()].sum()) for m, P in projections.items()}


def theorem5_deviation(rank: int, beta: int, ratio: int, fans: int = 1, gamma: float = -1) -> float:
    stated = {"vanilla": rank, "column_normalized": 0, "item_weighted": rank / 2}
    found = theorem5(rank, beta, ratio, fans, gamma)
    return max(abs(count - stated[method]) for method, count in found.items())


def theorem8(rng: np.random.Generator, broken: bool) -> float:
    """Return the largest gap between a component's cut in error and σ², relative to σ₁².

    The counterpart uses Item-Weighted components, which are not the principal components.
    """
    X = rng.lognormal(size=(30, 8)) * (rng.random((30, 8)) < np.linspace(0.9, 0.3, 8))
    V = fit_pca(objective(as_sparse(X), "item_weighted" if broken else "vanilla"), [8]).components
    errors = [np.linalg.norm(X - X @ V[:r].T @ V[:r]) ** 2 for r in range(9)]
    squares = np.linalg.svd(X, compute_uv=False) ** 2
    return float(np.abs(-np.diff(errors) - squares).max() / squares[0])


def convergence(rng: np.random.Generator, users: Sequence[int], draws: int) -> pd.DataFrame:
    """Tabulate Theorem 1's distance and bound against the number of users."""
    rows = []
    for assumptions in "met", "broken":
        for n in users:
            runs = np.array([theorem1(n, rng, assumptions == "broken") for _ in range(draws)])
            rows.append((assumptions, n, *runs.mean(axis=0), runs[:, 0].min(), runs[:, 0].max()))
    columns = ["assumptions", "users", "distance", "bound", "distance_min", "distance_max"]
    return pd.DataFrame(rows, columns=columns)


def relaxation(rng: np.random.Generator, draws: int) -> pd.DataFrame:
    """Tabulate Theorem 2's excess, to the five digits that the solver can be trusted with."""
    table = pd.DataFrame([theorem2(rng) for _ in range(draws)]).round(5) + 0.0
    return (
        table.rename_axis("draw").reset_index().melt("draw", var_name="form", value_name="excess")
    )


def split(rank: int = 4, beta: int = 2) -> pd.DataFrame:
    """Tabulate Theorem 5's split as the gap in popularity grows through its threshold."""
    return pd.DataFrame(
        {
            "method": method,
            "popularity_ratio": ratio**2,
            "rank": rank,
            "on_popular": round(count, 9),
            "assumptions": "met" if ratio > beta ** (rank - 1) else "broken",
        }
        for ratio in (3, 5, 7, 9, 11, 13)
        for method, count in theorem5(rank, beta, ratio).items()
    )


def summary(rng: np.random.Generator, draws: int) -> pd.DataFrame:
    """Tabulate the least and largest deviation from each exact conclusion; 0 if it holds."""

    def halves(rng: np.random.Generator, broken: bool, gamma: float = -1) -> float:
        ratio = int(rng.choice([3, 5, 7] if broken else [9, 10, 11]))
        return theorem5_deviation(4, 2, ratio, int(rng.integers(1, 4)), gamma)

    experiments: dict[str, Callable[[np.random.Generator, bool], float]] = {
        "Theorem 3": theorem3,
        "Proposition 4": proposition4,
        "Theorem 5": halves,
        "Theorem 8": theorem8,
        "Theorem 5 as stated": partial(halves, gamma=1),
    }
    rows = []
    for name, experiment in experiments.items():
        for assumptions in "met", "broken":
            gaps = np.round([experiment(rng, assumptions == "broken") for _ in range(draws)], 9)
            rows.append((name, assumptions, draws, gaps.min(), gaps.max(), not gaps.any()))
    return pd.DataFrame(rows, columns=["result", "assumptions", "draws", "least", "most", "holds"])


def _projection(X: Sparse, method: str, rank: int, weights: Any = None) -> Array:
    components = fit_pca(objective(X, method, weights=weights), [rank], "dense").components
    return components.T @ components
