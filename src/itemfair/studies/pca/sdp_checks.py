"""The SDP beside the eigendecomposition, and the optional error bound on real data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from itemfair.arrays import Sparse
from itemfair.errors import ItemfairError
from itemfair.solvers.bounded import fit_bounded
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca.curves import fit_auc, mean_auc

MAX_RELATIVE_GAP = 1e-4
MAX_AUC_GAP = 1e-3


def agreement(X: Sparse, gamma: float, sdp: Fit) -> pd.DataFrame:
    """Compare one SDP fit with the eigendecomposition at its rank; raise if they disagree."""
    exact = fit_pca(weighted := objective(X, "item_weighted", gamma), sdp.ranks)
    values = np.linalg.eigvalsh(weighted.dense())
    table = sdp.certificate.assign(
        objective_eigh=exact.certificate.objective,
        positive_eigenvalues=np.count_nonzero(values > 1e-9 * values.max()),
        relative_gap=lambda t: (t.relaxed_objective / t.objective_eigh - 1).abs(),
        auc=mean_auc(fit_auc(X, sdp)),
        auc_eigh=mean_auc(fit_auc(X, exact)),
        distance=np.linalg.norm(
            sdp.components.T @ sdp.components - exact.components.T @ exact.components
        ),
    )
    row = table.iloc[0]
    gap = max(row.relative_gap, abs(row.objective / row.objective_eigh - 1))
    if not (gap <= MAX_RELATIVE_GAP and abs(row.auc - row.auc_eigh) <= MAX_AUC_GAP):
        raise ItemfairError(
            f"At rank {row['rank']}, {row.solver} and the eigendecomposition differ by {gap:.1e} "
            f"in relative objective and {abs(row.auc - row.auc_eigh):.1e} in Item AUC (eigengap "
            f"{row.eigengap:.1e}). Tighten the solver's tolerance in sdp.options."
        )
    return table


def error_bounds(X: Sparse, gamma: float, cases: Sequence[dict[str, float]]) -> pd.DataFrame:
    """Tabulate the certificate of each bounded fit, given as {rank, slack}."""
    weighted = objective(X, "item_weighted", gamma)
    return pd.concat(
        fit_bounded(weighted, int(case["rank"]), case["slack"]).certificate.assign(**case)
        for case in cases
    )
