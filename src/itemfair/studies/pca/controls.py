"""Controls for the PCA paper's Figure 3, at every rank, with paired 95% intervals."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.data.splits import shuffle_columns, split_users
from itemfair.datasets.records import Records
from itemfair.metrics.intervals import mean_interval
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca import matrices as preprocess
from itemfair.studies.pca.curves import fit_auc, mean_auc

# "_sign" fits on sign(X) and, like the others, scores XP′; "_binary" also scores sign(X)P′.
WITH_SIGNS = (*METHODS, "vanilla_sign", "vanilla_binary", "item_weighted_binary")
COLUMNS = "method rank auc auc_low auc_high lead lead_low lead_high"
Streams = Sequence[np.random.Generator]


def shuffled(X: Sparse, gamma: float, streams: Streams) -> pd.DataFrame:
    """The paper's in-sample metric, on data in which no item says anything of another."""
    nulls = (shuffle_columns(X, rng) for rng in streams)
    return _over_seeds(((null, null) for null in nulls), METHODS, gamma)


def held_out(
    X: Sparse, gamma: float, streams: Streams, share: float, methods: Sequence[str] = WITH_SIGNS
) -> pd.DataFrame:
    """Fit on a share of the users, and score the rest."""
    return _over_seeds((split_users(X, share, rng) for rng in streams), methods, gamma)


def signs(X: Sparse, gamma: float) -> pd.DataFrame:
    """The paper's metric, with vanilla PCA on sign(X). Nothing is random: items are the pairs."""
    auc = {method: _auc(X, X, method, gamma).T for method in WITH_SIGNS}
    return paired_summary({method: each[~np.isnan(each[:, 0])] for method, each in auc.items()})


def sensitivity(
    records: Records, steps: dict[str, Any], gamma: float, streams: Streams, share: float
) -> pd.DataFrame:
    """MovieLens under other rules for a user's tied ratings, and on a sample of its users."""

    def matrix(tie_break: Array | None = None, ties: str = "higher_id") -> Sparse:
        rule = {"ties": ties, "tie_break": tie_break}
        return preprocess.preprocess("movielens", records, steps | rule).matrix

    X = matrix(ties=steps["ties"])
    variants = {
        "classic": [matrix(ties="classic")],
        "higher_id": [matrix()],
        "lower_id": [matrix(-records.table["item"].to_numpy())],
        "random_ties": [matrix(rng.random(len(records.table))) for rng in streams],
        "user_sample": [split_users(X, share, rng)[0] for rng in streams],
    }
    return pd.concat(
        _over_seeds(((each, each) for each in matrices), METHODS, gamma).assign(variant=variant)
        for variant, matrices in variants.items()
    )


def _auc(train: Sparse, test: Sparse, method: str, gamma: float) -> Array:
    if method.endswith("_binary"):
        test = test.sign()
    if method not in METHODS:
        train, method = train.sign(), method.rpartition("_")[0]
    return fit_auc(test, fit_pca(objective(train, method, gamma)))


def _over_seeds(
    pairs: Iterable[tuple[Sparse, Sparse]], methods: Sequence[str], gamma: float
) -> pd.DataFrame:
    runs = [[mean_auc(_auc(*pair, method, gamma)) for method in methods] for pair in pairs]
    ranks = min(len(run[0]) for run in runs)  # a tie rule can change the number of items
    return paired_summary(
        {method: np.array([run[at][:ranks] for run in runs]) for at, method in enumerate(methods)}
    )


def paired_summary(samples: dict[str, Array], ranks: Array | None = None) -> pd.DataFrame:
    """From samples × ranks for each method: its AUC, and Item-Weighted PCA's lead over it."""
    tables = []
    for method, auc in samples.items():
        values = *mean_interval(auc), *mean_interval(samples["item_weighted"] - auc)
        table = pd.DataFrame(dict(zip(COLUMNS.split()[2:], values, strict=True)))
        tables.append(table.assign(method=method, rank=table.index + 1 if ranks is None else ranks))
    return pd.concat(tables)
