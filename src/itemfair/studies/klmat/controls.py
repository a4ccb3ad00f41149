"""What KL-Mat's figures show without training, and with a penalty that acts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from itemfair.metrics.intervals import mean_interval
from itemfair.solvers.factorization import Factors, fit_cosines
from itemfair.solvers.rank_lasso import fit_alpha
from itemfair.studies.klmat.controlled import ControlledSplit

_MEASURES = ["mae", "matthew", "gini", "coverage"]


def rounds(runs: pd.DataFrame) -> pd.DataFrame:
    """Average each variant of the published experiment over the grid and the seeds."""
    rows: list[dict[str, Any]] = []
    for (dataset, method), table in runs.groupby(["dataset", "method"], sort=False):
        seeds = table.groupby("seed", dropna=False)  # a constant has none
        _, low, high = mean_interval(seeds.mae.mean().to_numpy())
        rows.append(
            {"dataset": dataset, "method": method, **table[_MEASURES].mean()}
            | {"mae_low": low, "mae_high": high}
            | {f"{name}_sd": seeds[name].std().mean() for name in ("mae", "matthew")}
        )
    return pd.DataFrame(rows)


def active_penalty(
    split: ControlledSplit,
    cosine_mf: Factors,
    *,
    lasso_penalty: float,
    alpha: float,
    betas: Sequence[float],
    further_betas: Sequence[float],
    constant: float | None,
) -> pd.DataFrame:
    """Tabulate KL-Mat with the author's Lasso penalty, and with an α that acts wherever U·V > 0.

    That α also gets the `further_betas`. A fit has `collapsed` if it predicts ratings worse
    than a constant does: the one given, or else the median rating.
    """
    train, training = split.train, split.training
    trivial = split.mae(float(np.median(train.data)) if constant is None else constant)
    baseline = {"beta": 0, "penalised": 0, **split.evaluate_cosine(cosine_mf)}
    lasso = fit_alpha(
        cosine_mf, train, list_length=split.settings.list_length, penalty=lasso_penalty
    )
    rows = []
    for name, weights, tried in (
        ("lasso", lasso.alpha, betas),
        ("constant", np.full(train.shape[0], alpha), sorted({*betas, *further_betas})),
    ):
        fits = fit_cosines(train, training, [(beta, weights) for beta in tried])
        each = [
            {"beta": beta, "penalised": fit.penalised, **split.evaluate_cosine(fit)}
            for beta, fit in zip(tried, fits, strict=True)
        ]
        rows += [{"alpha": name, **row} for row in (baseline, *each)]
    return pd.DataFrame(rows).assign(collapsed=lambda table: table.mae > trivial)
