"""Compare the SDP's fits with the eigendecomposition, and fit LastFM under the error bound."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.solvers.fit import Fit
from itemfair.studies.pca import sdp_checks
from itemfair.studies.pca.cuts import Cut


def main(
    matrices: list[Path],
    sdp_fits: list[Path],
    gamma: float,
    bounds: list[dict[str, float]],
    agreement: Table,
    error_bound: Table,
) -> None:
    X = {cut.dataset: cut.matrix for cut in map(Cut.load, matrices)}
    fits = map(Fit.load, sdp_fits)
    agreement.write(
        pd.concat(sdp_checks.agreement(X[fit.certificate.dataset[0]], gamma, fit) for fit in fits),
        "dataset rank solver status objective objective_eigh relative_gap dual_bound eigengap auc "
        "auc_eigh rounding_distance distance positive_eigenvalues",
    )
    error_bound.write(
        sdp_checks.error_bounds(X["lastfm"], gamma, bounds).assign(dataset="lastfm"),
        "dataset rank slack objective dual_bound mu error error_limit eigengap",
    )


run(main)
