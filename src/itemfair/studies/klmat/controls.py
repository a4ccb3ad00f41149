"""What KL-Mat's figures show without training, beside trivial baselines, and with exposure-KL."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.methods.most_popular import MostPopular
from itemfair.metrics.exposure import spread
from itemfair.metrics.intervals import mean_interval
from itemfair.solvers.factorization import Factors, fit_cosine, fit_dot
from itemfair.solvers.rank_lasso import fit_alpha
from itemfair.studies.klmat.as_published import Experiment
from itemfair.studies.klmat.controlled import ControlledSplit

_MEASURES = ["mae", "matthew", "gini", "coverage"]


def rounds(
    experiment: Experiment, figures: pd.DataFrame, constant: float, seed: int, key: str
) -> pd.DataFrame:
    """Average the published curves over the grid, beside the same with one thing changed."""
    count = experiment.settings.rounds
    variants = {
        "klmat": figures[figures.method == "klmat"],
        "klmat_untrained": experiment.run("klmat", count, 0.0, seed, key),
        "vanilla_mf": figures[figures.method == "vanilla_mf"],
        "vanilla_mf_equal_rounds": experiment.run("vanilla_mf", count, None, seed, key),
    }
    rows: list[dict[str, Any]] = []
    for method, table in variants.items():
        seeds = table.groupby("seed")
        _, low, high = mean_interval(seeds.mae.mean().to_numpy())
        rows.append(
            {"method": method, **table[_MEASURES].mean(), "mae_low": low, "mae_high": high}
            | {f"{name}_sd": seeds[name].std().mean() for name in ("mae", "matthew")}
        )
    return pd.DataFrame([*rows, {"method": "constant", "mae": experiment.constant_mae(constant)}])


def further_methods(
    split: ControlledSplit,
    cosine_mf: Factors,
    *,
    constant: float,
    strengths: Sequence[float],
    temperature: float,
    dot_product: dict[str, float],
) -> pd.DataFrame:
    """Tabulate exposure-KL at each strength, dot-product MF, most popular and a constant."""
    train, training = split.train, split.training
    rows: list[dict[str, Any]] = []
    for strength in strengths:
        factors = cosine_mf
        if strength:
            factors = fit_cosine(train, training, strength=strength, temperature=temperature)
        rows.append(
            {"method": "exposure_kl", "strength": strength, **split.evaluate_cosine(factors)}
        )
    dot = fit_dot(
        train,
        replace(training, step=dot_product["step"]),
        l2=dot_product["l2"],
        start_below=dot_product["start_below"],
    )
    popular = MostPopular().fit(train).top_n(np.arange(train.shape[0]), split.settings.list_length)
    return pd.DataFrame(
        [
            *rows,
            {"method": "dot_product_mf", **split.evaluate(dot)},
            {"method": "most_popular", **split.evaluate_lists(popular[0])},
            {"method": "constant", "mae": split.mae(constant)},
        ]
    )


def active_penalty(
    split: ControlledSplit,
    cosine_mf: Factors,
    *,
    lasso_penalty: float,
    alpha: float,
    betas: Sequence[float],
    constant: float,
) -> pd.DataFrame:
    """Tabulate KL-Mat with the author's Lasso penalty, and with an α that acts wherever U·V > 0.

    A fit has `collapsed` if it predicts ratings worse than a constant does.
    """
    train, training = split.train, split.training
    baseline = {"beta": 0, "penalised": 0, **split.evaluate_cosine(cosine_mf)}
    lasso = fit_alpha(
        cosine_mf, train, list_length=split.settings.list_length, penalty=lasso_penalty
    )
    rows = []
    for name, weights in ("lasso", lasso.alpha), ("constant", np.full(train.shape[0], alpha)):
        fits = {beta: fit_cosine(train, training, beta=beta, alpha=weights) for beta in betas}
        each = [
            {"beta": b, "penalised": f.penalised, **split.evaluate_cosine(f)}
            for b, f in fits.items()
        ]
        rows += [{"alpha": name, **row} for row in (baseline, *each)]
    return pd.DataFrame(rows).assign(collapsed=lambda table: table.mae > split.mae(constant))


def known_skew(*, items: Sequence[int], exponents: Sequence[float]) -> pd.DataFrame:
    """Measure exposures proportional to rank^−exponent, for catalogues of several sizes."""
    return pd.DataFrame(
        {"items": n, "exponent": exponent, **spread(np.arange(1.0, n + 1) ** -exponent)}
        for n in items
        for exponent in exponents
    )
