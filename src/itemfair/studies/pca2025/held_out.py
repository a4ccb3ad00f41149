"""Figures 4 and 6 to 8: top-N lists against the held-out entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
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
from itemfair.studies.pca2025.methods import AUTHORS, FORMS, SCALED_BACK, PCAs, scorings
from itemfair.studies.pca2025.metrics import item_metrics, list_metrics


@dataclass(frozen=True)
class HeldOut:
    """One split, and the length of the lists."""

    train: Interactions
    test: Interactions
    length: int

    def closed_forms(self, pcas: PCAs, ridges: Sequence[float]) -> pd.DataFrame:
        """Score every PCA at each rank, EASE at each ridge, and the most popular items."""
        tables = [self._scored(MostPopular().fit(self.train), method="most_popular")]
        tables += [
            _rows(self._metrics(pcas.lists(method, rank, self.length)), method=method, rank=rank)
            for method, rank in product(FORMS, pcas.ranks)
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
        X, tables = self.train.matrix, []
        baselines = PCAs(X, [rank], np.nan)
        tried = [(method, baselines) for method in (*AUTHORS[:2], SCALED_BACK)]
        tried += [("item_weighted", PCAs(X, [rank], gamma)) for gamma in sorted(gammas)]
        for method, pcas in tried:
            values = {"recall": self._metrics(pcas.lists(method, rank, self.length))["recall"]}
            if method != SCALED_BACK:  # which orders an item's users as the authors' form does
                rows, components = pcas.rows(method), pcas.components(method)
                each = item_metrics(rows, components, self.length, keep_diagonal=True)
                values["item_auc"] = float(np.nanmean(each["item_auc"]))
            tables.append(_rows(values, method=method, gamma=pcas.gamma, rank=rank))
        return pd.concat(tables)

    def leads(self, pcas: PCAs) -> pd.DataFrame:
        """Tabulate Item-Weighted PCA's lead in NDCG over each baseline, all at their best ranks."""
        ours = self._best(pcas, ["item_weighted"])
        rivals = (self._best(pcas, [method]) for method in (*AUTHORS[:2], SCALED_BACK))
        return pd.DataFrame(
            {"method": rival.method, "rank": rival.rank, **ours.lead_over(rival)}
            for rival in rivals
        )

    def best_scoring(self, pcas: PCAs) -> pd.DataFrame:
        """The same over the normalised baseline, when both may score in any of the three ways."""
        ours, rival = (self._best(pcas, scorings(m)) for m in ("item_weighted", SCALED_BACK))
        row = {
            f"{side}{name}": value
            for side, best in (("", ours), ("rival_", rival))
            for name, value in (("method", best.method), ("rank", best.rank), ("ndcg", best.mean))
        }
        return pd.DataFrame([row | ours.lead_over(rival)])

    def _best(self, pcas: PCAs, methods: Sequence[str]) -> "_Choice":
        """Choose on the test set, since the protocol has no other. A tie goes to the first."""
        test, choices = self.test.matrix, []
        for method, rank in product(methods, pcas.ranks):
            each = np.zeros(test.shape[0])  # a user with no test item scores 0
            each[np.diff(test.indptr) > 0] = ndcg(pcas.lists(method, rank, self.length), test)
            choices.append(_Choice(method, rank, each))
        return max(choices, key=lambda choice: round(choice.mean, 9))

    def _scored(self, model: Recommender, **labels: Any) -> pd.DataFrame:
        lists = model.top_n(np.arange(len(self.train.users)), self.length)[0]
        return _rows(self._metrics(lists), **labels)

    def _metrics(self, lists: Array) -> dict[str, float]:
        return list_metrics(lists, self.test.matrix, self.length)


@dataclass(frozen=True, eq=False)
class _Choice:
    """A method at one rank, and each user's NDCG."""

    method: str
    rank: int
    ndcg: Array

    @property
    def mean(self) -> float:
        return float(self.ndcg.mean())

    def lead_over(self, rival: "_Choice") -> dict[str, Any]:
        interval = mean_interval(self.ndcg - rival.ndcg)
        return dict(zip(("lead", "lead_low", "lead_high"), interval, strict=True))


def _rows(values: dict[str, float], **labels: Any) -> pd.DataFrame:
    return pd.DataFrame(labels | {"metric": list(values), "value": list(values.values())})
