"""Score one method on one matrix, with entries dropped. Its fits are the SDP's, if given."""

from itertools import product
from pathlib import Path
from typing import Any

from itemfair.pipeline.job import Table, run
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca.cuts import Cut
from itemfair.studies.pca.missing_data import score, thinned


def main(
    method: str,
    matrix: Path,
    sdp_fits: list[Path],
    seed: int,
    gamma: float,
    settings: dict[str, Any],
    scores: Table,
) -> None:
    cut, given = Cut.load(matrix), list(map(Fit.load, sdp_fits))
    X, rank, step = cut.matrix, cut.rank(settings["rank"]), cut.rank(settings["rank_step"])
    ranks = [fit.ranks[0] for fit in given] or range(1, X.shape[1], step)
    fits = given or (
        fit_pca(
            objective(thinned(X, seed, cut.key, shuffle, alpha), method, gamma), [*ranks, rank]
        ).labelled(shuffle=shuffle, alpha=alpha, dataset=cut.dataset, method=method)
        for shuffle, alpha in product(range(settings["shuffles"]), settings["alphas"])
    )
    rows = score(X, fits)
    scores.write(rows.assign(fig5=rows["rank"] == rank, fig7=rows["rank"].isin(ranks)))


run(main, quiet=True)
