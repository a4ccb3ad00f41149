"""Controls for the PCA paper's Figure 3 on the fitted users, with paired 95% intervals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.data.splits import shuffle_columns, split_users
from itemfair.datasets.records import Records
from itemfair.metrics.auc import item_auc
from itemfair.metrics.intervals import mean_interval
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca import matrices as preprocess
from itemfair.studies.pca.curves import mean_auc
from itemfair.studies.pca.cuts import highlighted

# "_sign" fits on sign(X) and, like the others, scores XP′; "_binary" also scores sign(X)P′.
WITH_SIGNS = (*METHODS, "vanilla_sign", "vanilla_binary", "item_weighted_binary")
# Item-Weighted PCA at gamma = 0: the signs in its objective, without the weights.
UNWEIGHTED = "unweighted"
COMPARED = (*METHODS, UNWEIGHTED, "vanilla_sign")
COLUMNS = "method rank auc auc_low auc_high lead lead_low lead_high"
Streams: TypeAlias = Sequence[np.random.Generator]
Samples: TypeAlias = dict[str, Array]  # for each method, its AUC as repeats × ranks


@dataclass(frozen=True, eq=False)
class Scoring:
    """The exponent of the weights, and the ranks at which a control is scored."""

    gamma: float
    ranks: Array
    highlighted: Array

    @classmethod
    def for_items(cls, items: int, gamma: float, rank: int) -> "Scoring":
        """Take the ranks up to 20, where curves bend, then every fifth, and the one given."""
        named = highlighted(items)
        ranks = np.unique([*range(1, 20), *range(20, items, 5), *named, rank, items - 1])
        return cls(gamma, ranks[ranks < items], named)

    def components(self, X: Sparse, method: str) -> Array:
        gamma = self.gamma
        if method == UNWEIGHTED:
            method, gamma = "item_weighted", 0.0
        elif method not in METHODS:
            X, method = X.sign(), method.rpartition("_")[0]
        return fit_pca(objective(X, method, gamma), self.ranks).components

    def auc(self, fitted: Sparse, scored: Sparse, method: str) -> Array:
        """Return Item AUC as ranks × items."""
        scored = scored.sign() if method.endswith("_binary") else scored
        return item_auc(scored, self.components(fitted, method), self.ranks)

    def in_sample(self, matrices: Iterable[Sparse], methods: Sequence[str] = METHODS) -> Samples:
        """Fit and score some methods on each matrix."""
        runs = [[mean_auc(self.auc(X, X, method)) for method in methods] for X in matrices]
        return dict(zip(methods, np.swapaxes(runs, 0, 1), strict=True))

    def by_rank(self, samples: Samples) -> pd.DataFrame:
        return paired_summary(samples, self.ranks)

    def over_highlighted(self, samples: Samples) -> pd.DataFrame:
        """Average each repeat over the highlighted ranks."""
        inside = np.isin(self.ranks, self.highlighted)
        means = {method: mean_auc(auc[:, inside])[:, None] for method, auc in samples.items()}
        return paired_summary(means, np.nan)

    def at_chosen(self, samples: Samples, chosen: Mapping[str, Any]) -> pd.DataFrame:
        """Take each method at a place in `ranks`, or at one for each repeat. Show their median."""
        taken = {m: samples[m][np.arange(len(samples[m])), at, None] for m, at in chosen.items()}
        medians = [np.median(self.ranks[at]) for at in chosen.values()]
        return paired_summary(taken, np.nan).assign(rank=medians)


def shuffled(X: Sparse, scoring: Scoring, streams: Streams) -> Samples:
    """The paper's in-sample metric, on data in which no item says anything of another."""
    return scoring.in_sample((shuffle_columns(X, rng) for rng in streams), COMPARED)


def each_item(X: Sparse, scoring: Scoring) -> Samples:
    """The paper's metric for every variant. Nothing is random, so the items are the repeats."""
    auc = {method: scoring.auc(X, X, method).T for method in (*WITH_SIGNS, UNWEIGHTED)}
    return {method: each[~np.isnan(each[:, 0])] for method, each in auc.items()}


def sensitivity(
    records: Records,
    steps: dict[str, Any],
    streams: Streams,
    *,
    gamma: float,
    share: float,
    rank: int,
) -> pd.DataFrame:
    """MovieLens under other rules for a user's tied ratings, and on a sample of its users."""

    def matrix(tie_break: Array | None = None, ties: str = "higher_id") -> Sparse:
        rule = {"ties": ties, "tie_break": tie_break}
        return preprocess.preprocess("movielens", records, steps | rule).matrix

    ruled = {ties: matrix(ties=ties) for ties in ("classic", "higher_id")}
    variants = {
        **{ties: [X] for ties, X in ruled.items()},
        "lower_id": [matrix(-records.table["item"].to_numpy())],
        "random_ties": [matrix(rng.random(len(records.table))) for rng in streams],
        "user_sample": [split_users(ruled[steps["ties"]], share, rng)[0] for rng in streams],
    }
    tables = []
    for variant, matrices in variants.items():  # a tie rule can change the number of items
        scoring = Scoring.for_items(min(X.shape[1] for X in matrices), gamma, rank)
        tables.append(scoring.by_rank(scoring.in_sample(matrices)).assign(variant=variant))
    return pd.concat(tables)


def paired_summary(samples: Samples, ranks: Array | float) -> pd.DataFrame:
    """Tabulate each method's AUC, and Item-Weighted PCA's lead over it."""
    tables = []
    for method, auc in samples.items():
        values = *mean_interval(auc), *mean_interval(samples["item_weighted"] - auc)
        table = pd.DataFrame(dict(zip(COLUMNS.split()[2:], values, strict=True)))
        tables.append(table.assign(method=method, rank=ranks))
    return pd.concat(tables)
