"""Fit the controlled protocol's baseline on each split, and KL-Mat's alpha from it."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.pipeline.job import Output, Table, run
from itemfair.solvers.factorization import fit_cosine
from itemfair.solvers.rank_lasso import fit_alpha
from itemfair.studies.klmat.controlled import save_baselines, splits


def main(
    dataset: str,
    records: Path,
    seed: int,
    seeds: int,
    settings: dict[str, Any],
    options: dict[str, Any],
    baselines: Output,
    lasso: Table,
) -> None:
    fits, rows, options = [], [], options | {"list_length": settings["list_length"]}
    for at, split in enumerate(splits(records, settings, seed, seeds)):
        cosine_mf = fit_cosine(split.train, split.training)
        plain = fit_alpha(cosine_mf, split.train, **options)
        with_intercept = fit_alpha(cosine_mf, split.train, intercept=True, **options)
        fits.append((cosine_mf, plain.alpha))
        rows.append(
            {
                "dataset": dataset,
                "seed": at,
                "users": len(plain.alpha),
                "nonzero": (plain.alpha > 0).sum(),
                "r_squared": plain.r_squared,
                "nonzero_with_intercept": (with_intercept.alpha > 0).sum(),
                "r_squared_with_intercept": with_intercept.r_squared,
                "converged": plain.converged and with_intercept.converged,
            }
        )
    save_baselines(baselines, dataset, fits)
    lasso.write(pd.DataFrame(rows))


run(main)
