"""PCA Figures 5 and 7: fit with a share alpha of the entries dropped, and score on them all."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from itemfair.arrays import Sparse, keep_entries
from itemfair.data.splits import hold_out_entries
from itemfair.seeds import stream
from itemfair.solvers.fit import Fit
from itemfair.studies.pca.curves import fit_auc, mean_auc

_AUTHORS_SEED = 1024


def thinned(X: Sparse, seed: int, dataset: str, shuffle: int, alpha: float) -> Sparse:
    """Drop the first alpha of one shuffle of the entries. Shuffle 0 is the authors' own."""
    if shuffle:
        return hold_out_entries(X, alpha, stream(seed, "robustness", dataset, shuffle))[0]
    order = np.random.default_rng(_AUTHORS_SEED).permutation(X.nnz)
    return keep_entries(X, np.argsort(order) >= int(alpha * X.nnz))


def score(X: Sparse, fits: Iterable[Fit]) -> pd.DataFrame:
    """Tabulate each fit's certificate and Item AUC. Its labels give the shuffle and alpha."""
    return pd.concat(fit.certificate.assign(auc=mean_auc(fit_auc(X, fit))) for fit in fits)


def by_alpha(scores: pd.DataFrame, rank: int) -> pd.DataFrame:
    return _over_shuffles(scores[scores["rank"] == rank], "alpha").assign(rank=rank)


def by_rank(scores: pd.DataFrame, ranks: Sequence[int]) -> pd.DataFrame:
    return _over_shuffles(scores[scores["rank"].isin(ranks)], "rank")


def _over_shuffles(scores: pd.DataFrame, axis: str) -> pd.DataFrame:
    """Return the authors' shuffle as `auc`, and the range of all shuffles."""
    each = scores.groupby([axis, "shuffle"]).auc.mean()
    return each.groupby(axis).agg(auc="first", auc_min="min", auc_max="max").reset_index()
