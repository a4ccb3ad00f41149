"""Solve one SDP, with a share alpha of the entries dropped."""

from pathlib import Path
from typing import Any

from itemfair.pipeline.job import Output, Table, run
from itemfair.solvers.objective import objective
from itemfair.solvers.sdp import fit_sdp
from itemfair.studies.pca.cuts import Cut
from itemfair.studies.pca.missing_data import thinned


def main(
    matrix: Path,
    seed: int,
    gamma: float,
    sdp: dict[str, Any],
    rank: int,
    shuffle: int,
    alpha: float,
    fit: Output,
    certificate: Table,
) -> None:
    cut = Cut.load(matrix)
    X = thinned(cut.matrix, seed, cut.key, shuffle, alpha)
    solved = fit_sdp(
        objective(X, "item_weighted", gamma), rank, trace_constraint=sdp.pop("trace"), **sdp
    )
    solved.labelled(dataset=cut.dataset, method="item_weighted", shuffle=shuffle, alpha=alpha).save(
        fit
    )
    certificate.write(solved.certificate)


run(main)
