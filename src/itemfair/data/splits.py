"""Ways to divide or disturb a matrix. Each split's parts are disjoint by construction."""

import numpy as np
from scipy import sparse

from itemfair.arrays import Array, Sparse, entry_rows, keep_entries


def random_share(count: int, share: float, rng: np.random.Generator) -> Array:
    """Mark a random share of some entries, rounded down."""
    return rng.permutation(count) < int(round(share * count, 6))


def hold_out_entries(X: Sparse, share: float, rng: np.random.Generator) -> tuple[Sparse, Sparse]:
    """Return (kept, held out), where a random share of all entries is held out.

    With equal generators, a larger share holds out a superset.
    """
    held = random_share(X.nnz, share, rng)
    return keep_entries(X, ~held), keep_entries(X, held)


def hold_out_per_user(X: Sparse, share: float, rng: np.random.Generator) -> tuple[Sparse, Sparse]:
    """Return (kept, held out), where a share of each user's entries, rounded down, is held out."""
    rows = entry_rows(X)
    place = np.empty(X.nnz, dtype=np.int64)
    place[np.argsort(rows + rng.random(X.nnz))] = np.arange(X.nnz) - X.indptr[rows]
    held = place < np.floor(np.round(share * np.diff(X.indptr), 6))[rows]
    return keep_entries(X, ~held), keep_entries(X, held)


def split_users(X: Sparse, share: float, rng: np.random.Generator) -> tuple[Sparse, Sparse]:
    """Return a random share of the rows, and the rest."""
    first = rng.permutation(X.shape[0]) < round(share * X.shape[0])
    return X[first], X[~first]


def shuffle_columns(X: Sparse, rng: np.random.Generator) -> Sparse:
    """Shuffle each column on its own: items keep their values and lose all relation."""
    return sparse.csr_array(rng.permuted(X.toarray(), axis=0))
