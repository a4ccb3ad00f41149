"""Fit the three PCAs at every rank."""

from pathlib import Path

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, Table, run
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca


def main(matrix: Path, gamma: float, fits: list[Output], certificate: Table) -> None:
    X, rows = Interactions.load(matrix).matrix, []
    for method, path in zip(METHODS, fits, strict=True):
        fit = fit_pca(objective(X, method, gamma)).labelled(dataset=matrix.stem, method=method)
        fit.save(path)
        rows.append(fit.certificate)
    certificate.write(pd.concat(rows))


run(main)
