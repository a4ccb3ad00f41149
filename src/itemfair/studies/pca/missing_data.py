"""PCA Figures 5 and 7: fit with a share alpha of the entries dropped, and score on them all."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from itemfair.arrays import Sparse, keep_entries
from itemfair.data.splits import hold_out_entries
from itemfair.seeds import stream
from itemfair.solvers.fit import Fit
from itemfair.studies.pca.curves import fit_auc, mean_auc

_AUTHORS_SEED = 1024


def thinned(X: Sparse, seed: int, key: str, shuffle: int, alpha: float) -> Sparse:
    """Drop the first alpha of one shuffle of the entries. Shuffle 0 is the authors' own."""
    if shuffle:
        return hold_out_entries(X, alpha, stream(seed, "robustness", key, shuffle))[0]
    order = np.random.default_rng(_AUTHORS_SEED).permutation(X.nnz)
    return keep_entries(X, np.argsort(order) >= int(alpha * X.nnz))


def score(X: Sparse, fits: Iterable[Fit]) -> pd.DataFrame:
    """Tabulate each fit's certificate and Item AUC. Its labels give the shuffle and alpha."""
    return pd.concat(fit.certificate.assign(auc=mean_auc(fit_auc(X, fit))) for fit in fits)
