"""KL-Mat's α: a positive Lasso from the dot products U_i·V_j to each item's exposure rank."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso

from itemfair.arrays import Array, Sparse
from itemfair.metrics.exposure import exposure
from itemfair.solvers.factorization import Factors
from itemfair.solvers.top_n import top_n


@dataclass(frozen=True, eq=False)
class RankFit:
    alpha: Array
    r_squared: float
    converged: bool


def fit_alpha(
    cosine_mf: Factors,
    seen: Sparse,
    *,
    list_length: int = 10,
    penalty: float = 0.1,
    max_iterations: int = 10_000,
    intercept: bool = False,
) -> RankFit:
    """Fit one α for each user. Rank 1 is the item most exposed in cosine MF's lists; ties average.

    The items × users features V·Uᵀ have the rank of the factors. With V = QR, the Lasso on R·Uᵀ
    and Qᵀy has the same minimiser, and a row for each factor rather than for each item.
    """
    lists = top_n(cosine_mf.unit().scores, seen, list_length)[0]
    ranks = rankdata(-exposure(lists, seen.shape[1]))
    U, V = cosine_mf.users.astype(np.float64), cosine_mf.items.astype(np.float64)
    target, V = (ranks - ranks.mean(), V - V.mean(axis=0)) if intercept else (ranks, V)
    Q, R = np.linalg.qr(V)
    lasso = Lasso(
        penalty * len(V) / len(R), fit_intercept=False, positive=True, max_iter=max_iterations
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # see `converged`
        alpha = lasso.fit(R @ U.T, Q.T @ target).coef_
    unexplained = np.mean((target - V @ (U.T @ alpha)) ** 2)
    r_squared = 1 - unexplained / ranks.var() if ranks.var() else np.nan
    # Keep five digits: the last ones differ between CPUs, and training would magnify that.
    alpha = np.array([float(f"{value:.5g}") for value in alpha])
    return RankFit(alpha, r_squared, lasso.n_iter_ < max_iterations)
