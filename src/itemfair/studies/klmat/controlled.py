"""KL-Mat's `controlled` protocol: a disjoint split, and equal training for both methods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, entry_rows, keep_entries, popularity
from itemfair.data.splits import hold_out_per_user
from itemfair.datasets.records import Records
from itemfair.metrics.exposure import spread
from itemfair.metrics.lists import Outcome
from itemfair.seeds import stream
from itemfair.solvers.factorization import Factors, Training, fit_cosines, rating_scale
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


class Baseline(NamedTuple):
    """One split, its cosine MF, with which every experiment compares, and the alpha from that."""

    labels: dict[str, Any]
    split: ControlledSplit
    cosine_mf: Factors
    alpha: Array


def splits(
    records: Path, settings: dict[str, Any], seed: int, count: int
) -> Iterator[ControlledSplit]:
    X, protocol = Records.load(records).interactions().matrix, ControlledSettings(**settings)
    return (ControlledSplit(X, protocol, seed, records.stem, repeat) for repeat in range(count))


def save_baselines(path: Path, dataset: str, fits: Sequence[tuple[Factors, Array]]) -> None:
    arrays = {
        f"{name}{at}": array
        for at, (fit, alpha) in enumerate(fits)
        for name, array in (("users", fit.users), ("items", fit.items), ("alpha", alpha))
    }
    save_arrays(path, arrays, {"dataset": dataset, "seeds": len(fits)})


def load_baselines(
    records: Path, baselines: Path, settings: dict[str, Any], seed: int
) -> Iterator[Baseline]:
    kept, about = load_arrays(baselines)
    for at, split in enumerate(splits(records, settings, seed, about["seeds"])):
        labels = {"dataset": about["dataset"], "seed": at}
        cosine_mf = Factors(kept[f"users{at}"], kept[f"items{at}"])
        yield Baseline(labels, split, cosine_mf, kept[f"alpha{at}"])


def run(baseline: Baseline, *, betas: Sequence[float], unstable_from: float) -> pd.DataFrame:
    """Tabulate KL-Mat at each beta beside the baseline, which is KL-Mat at beta = 0."""
    labels, split, cosine_mf, alpha = baseline
    plain = split.evaluate_cosine(cosine_mf)
    fits = iter(fit_cosines(split.train, split.training, [(b, alpha) for b in betas if b]))
    rows = []
    for beta in betas:
        ours = plain | {"skipped": 1.0}
        if beta:
            klmat = next(fits)
            ours = split.evaluate_cosine(klmat) | {"skipped": 1 - klmat.penalised}
        rows.append({"method": "klmat", "beta": beta, **ours, "unstable": beta >= unstable_from})
        rows.append({"method": "vanilla_mf", "beta": beta, **plain, "unstable": False})
    return pd.DataFrame(rows).assign(protocol="controlled", dropped=split.dropped, **labels)
