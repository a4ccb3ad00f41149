"""Figures 4 and 6 to 8: top-N lists against the held-out entries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.data.interactions import Interactions
from itemfair.methods.als import ImplicitALS
from itemfair.methods.base import Recommender
from itemfair.methods.ease import EASE
from itemfair.methods.most_popular import MostPopular
from itemfair.metrics.intervals import mean_interval
from itemfair.metrics.ranking import ndcg
from itemfair.studies.pca2025.matrices import ranks_below
from itemfair.studies.pca2025.methods import AUTHORS, FURTHER, SCALED_BACK, fitted
from itemfair.studies.pca2025.metrics import item_metrics, list_metrics


@dataclass(frozen=True)
class HeldOut:
    """One split, and the length of the lists."""

    train: Interactions
    test: Interactions
    length: int

    def closed_forms(
        self, ranks: Sequence[int], gamma: float, ridges: Sequence[float]
    ) -> pd.DataFrame:
        """Score every PCA at each rank, EASE at each ridge, and the most popular items."""
        tables = [self._scored(MostPopular().fit(self.train), method="most_popular")]
        tables += [
            self._scored(model, method=method, rank=model.n_components)
            for method in (*AUTHORS, SCALED_BACK, *FURTHER)
            for model in fitted(method, self.train, ranks, gamma)
        ]
        tables += [self._scored(EASE(r).fit(self.train), method="ease", ridge=r) for r in ridges]
        return pd.concat(tables)

    def weighted_mf(self, ranks: Sequence[int], seed: int, **options: Any) -> pd.DataFrame:
        """Score implicit ALS with the confidence 1 + X."""
        options |= {"confidence": 1, "use_values": True, "random_state": seed}
        return pd.concat(
            self._scored(ImplicitALS(r, **options).fit(self.train), method="weighted_mf", rank=r)
            for r in ranks_below(ranks, self.train.matrix)
        )

    def by_gamma(self, rank: int, gammas: Sequence[float]) -> pd.DataFrame:
        """Score Item-Weighted PCA at each gamma, and the baselines. The AUC keeps P's diagonal."""
        tried = [(method, np.nan) for method in (*AUTHORS[:2], SCALED_BACK)]
        tables = []
        for method, gamma in tried + [("item_weighted", gamma) for gamma in sorted(gammas)]:
            (model,) = fitted(method, self.train, [rank], gamma)
            values = {"recall": self._metrics(model)["recall"]}
            if method != SCALED_BACK:  # which orders an item's users as the authors' form does
                X, components = model.interactions_.matrix, model.components_
                each = item_metrics(X, components, self.length, keep_diagonal=True)
                values["item_auc"] = float(np.nanmean(each["item_auc"]))
            tables.append(_rows(values, method=method, gamma=gamma, rank=rank))
        return pd.concat(tables)

    def leads(self, ranks: Mapping[str, float], gamma: float) -> pd.DataFrame:
        """Tabulate Item-Weighted PCA's lead in NDCG over each baseline, paired by user."""
        test, each_user = self.test.matrix, {}
        for method in *AUTHORS, SCALED_BACK:
            (model,) = fitted(method, self.train, [int(ranks[method])], gamma)
            each_user[method] = np.zeros(test.shape[0])  # one with no test item scores 0
            each_user[method][np.diff(test.indptr) > 0] = ndcg(self._lists(model), test)
        ours = each_user.pop("item_weighted")
        return pd.DataFrame(
            [(key, ranks[key], *mean_interval(ours - own)) for key, own in each_user.items()],
            columns=["method", "rank", "lead", "lead_low", "lead_high"],
        )

    def _scored(self, model: Recommender, **labels: Any) -> pd.DataFrame:
        return _rows(self._metrics(model), **labels)

    def _metrics(self, model: Recommender) -> dict[str, float]:
        return list_metrics(self._lists(model), self.test.matrix, self.length)

    def _lists(self, model: Recommender) -> Array:
        return model.top_n(np.arange(len(self.train.users)), self.length)[0]


def _rows(values: dict[str, float], **labels: Any) -> pd.DataFrame:
    return pd.DataFrame(labels | {"metric": list(values), "value": list(values.values())})
