"""Fit the three PCAs at every rank."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Output, Table, run
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca.cuts import Cut


def main(matrix: Path, gamma: float, fits: list[Output], certificate: Table) -> None:
    cut, rows = Cut.load(matrix), []
    for method, path in zip(METHODS, fits, strict=True):
        fit = fit_pca(objective(cut.matrix, method, gamma))
        fit = fit.labelled(dataset=cut.dataset, method=method)
        fit.save(path)
        rows.append(fit.certificate)
    certificate.write(pd.concat(rows))


run(main, quiet=True)
