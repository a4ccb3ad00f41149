"""Tabulate Figures 5 and 7. Item-Weighted PCA's fits are the SDP's, if those are given."""

from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca import missing_data


def main(
    matrices: list[Path],
    sdp_fits: list[Path],
    seed: int,
    gamma: float,
    settings: dict[str, Any],
    fig5: Table,
    fig7: Table,
    certificate: Table,
) -> None:
    solved, by_alpha, by_rank, scores = list(map(Fit.load, sdp_fits)), [], [], []
    for matrix, method in product(matrices, METHODS):
        X, labels = Interactions.load(matrix).matrix, {"dataset": matrix.stem, "method": method}
        given = [fit for fit in solved if fit.has(**labels)]
        ranks = [fit.ranks[0] for fit in given] or range(1, X.shape[1], settings["rank_step"])
        fits = given or (
            fit_pca(
                objective(
                    missing_data.thinned(X, seed, matrix.stem, shuffle, alpha), method, gamma
                ),
                [*ranks, settings["rank"]],
            ).labelled(shuffle=shuffle, alpha=alpha, **labels)
            for shuffle, alpha in product(range(settings["shuffles"]), settings["alphas"])
        )
        scores.append(missing_data.score(X, fits))
        by_alpha.append(missing_data.by_alpha(scores[-1], settings["rank"]).assign(**labels))
        by_rank.append(missing_data.by_rank(scores[-1], ranks).assign(**labels))
    fig5.write(pd.concat(by_alpha), "dataset method alpha auc auc_min auc_max rank")
    fig7.write(pd.concat(by_rank), "dataset method rank auc auc_min auc_max")
    certificate.write(pd.concat(scores))


run(main, quiet=True)
