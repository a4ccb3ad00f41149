"""Exposure-KL beside dot-product MF and two trivial predictions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.methods.most_popular import MostPopular
from itemfair.solvers.factorization import Factors, fit_cosine, fit_dot
from itemfair.studies.klmat.controlled import ControlledSplit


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
