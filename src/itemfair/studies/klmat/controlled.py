"""KL-Mat's `controlled` protocol: a disjoint split, and equal training for both methods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, entry_rows, keep_entries, popularity
from itemfair.data.splits import hold_out_per_user
from itemfair.datasets.records import Records
from itemfair.metrics.exposure import spread
from itemfair.metrics.lists import Outcome
from itemfair.seeds import stream
from itemfair.solvers.factorization import Factors, Training, fit_cosine, rating_scale
from itemfair.solvers.rank_lasso import fit_alpha
from itemfair.solvers.top_n import top_n
from itemfair.storage import load_arrays, save_arrays


@dataclass(frozen=True)
class ControlledSettings:
    factors: int
    step: float
    epochs: int
    test_share: float
    list_length: int
    relevant_from: float
    clip: Sequence[float]


class ControlledSplit:
    """One seed's split. The catalogue is the items with a training rating."""

    def __init__(
        self, X: Sparse, settings: ControlledSettings, seed: int, key: str, repeat: int
    ) -> None:
        rng = stream(seed, "controlled", key, repeat)
        train, test = hold_out_per_user(X, settings.test_share, rng)
        catalogue = popularity(train) > 0
        self.train, self.test = train[:, catalogue], test[:, catalogue]
        self.dropped = test.nnz - self.test.nnz
        self.settings = settings
        self.training = Training(
            settings.factors, settings.step, settings.epochs, int(rng.integers(2**63))
        )

    def evaluate_cosine(self, factors: Factors) -> dict[str, float]:
        return self.evaluate(factors.unit(), rating_scale(self.train))

    def evaluate(self, factors: Factors, scale: float = 1.0) -> dict[str, float]:
        predictions = scale * factors.at(entry_rows(self.test), self.test.indices)
        lists = top_n(factors.scores, self.train, self.settings.list_length)[0]
        return {"mae": self.mae(predictions), **self.evaluate_lists(lists)}

    def mae(self, predictions: Array | float) -> float:
        low, high = self.settings.clip
        return float(np.abs(np.clip(predictions, low, high) - self.test.data).mean())

    def evaluate_lists(self, lists: Array) -> dict[str, float]:
        relevant = keep_entries(self.test, self.test.data >= self.settings.relevant_from)
        outcome = Outcome(lists, relevant, popularity(self.train))
        return {"ndcg": outcome.each_user("ndcg").mean(), **spread(outcome.exposure)}


def save_baselines(path: Path, fits: Sequence[Factors]) -> None:
    """Keep each seed's cosine MF, with which every later experiment compares."""
    sides = {f"users{at}": fit.users for at, fit in enumerate(fits)}
    save_arrays(path, sides | {f"items{at}": fit.items for at, fit in enumerate(fits)}, len(fits))


def repeats(
    records: Path, baselines: Path, settings: ControlledSettings, seed: int
) -> Iterator[tuple[dict[str, Any], ControlledSplit, Factors]]:
    """Yield each seed's labels, its split, and the cosine MF that was kept for it."""
    X, (sides, seeds) = Records.load(records).interactions().matrix, load_arrays(baselines)
    for at in range(seeds):
        split = ControlledSplit(X, settings, seed, records.stem, at)
        cosine_mf = Factors(sides[f"users{at}"], sides[f"items{at}"])
        yield {"dataset": records.stem, "seed": at}, split, cosine_mf


def run(
    split: ControlledSplit,
    cosine_mf: Factors,
    *,
    betas: Sequence[float],
    unstable_from: float,
    lasso: dict[str, Any],
) -> tuple[pd.DataFrame, dict[str, Any], Array]:
    """Return KL-Mat at each beta beside the baseline (beta = 0), the Lasso's summary, and alpha."""
    length = split.settings.list_length
    plain, with_intercept = (
        fit_alpha(cosine_mf, split.train, list_length=length, intercept=intercept, **lasso)
        for intercept in (False, True)
    )
    baseline = split.evaluate_cosine(cosine_mf)
    rows = []
    for beta in betas:
        ours = baseline | {"skipped": 1.0}
        if beta:
            klmat = fit_cosine(split.train, split.training, beta=beta, alpha=plain.alpha)
            ours = split.evaluate_cosine(klmat) | {"skipped": 1 - klmat.penalised}
        rows.append({"method": "klmat", "beta": beta, **ours, "unstable": beta >= unstable_from})
        rows.append({"method": "vanilla_mf", "beta": beta, **baseline, "unstable": False})
    table = pd.DataFrame(rows).assign(protocol="controlled", dropped=split.dropped)
    summary = {
        "users": len(plain.alpha),
        "nonzero": (plain.alpha > 0).sum(),
        "r_squared": plain.r_squared,
        "nonzero_with_intercept": (with_intercept.alpha > 0).sum(),
        "r_squared_with_intercept": with_intercept.r_squared,
        "converged": plain.converged and with_intercept.converged,
        "penalised": 1 - table.skipped.min(),
    }
    return table, summary, plain.alpha
