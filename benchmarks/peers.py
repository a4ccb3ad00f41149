"""Each of our kernels beside a peer, on the real data."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import cornac
import numpy as np
import pandas as pd
from numba import njit
from scipy.sparse.linalg import LinearOperator, eigsh, svds
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from itemfair.arrays import Array, Sparse, entry_rows
from itemfair.data.splits import hold_out_per_user
from itemfair.datasets.records import Records
from itemfair.metrics.auc import item_auc
from itemfair.solvers.factorization import Training, fit_cosine
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.solvers.rank_lasso import fit_alpha
from itemfair.solvers.sdp import fit_sdp
from itemfair.studies.pca import matrices as preprocess

Row: TypeAlias = tuple[str, str, float, float]  # the work, the peer, our seconds, and the peer's


def compare(lastfm: Records, movielens: Records) -> pd.DataFrame:
    X = preprocess.lastfm(lastfm, listeners_above=50, artists_above=20).matrix
    whole = {"LastFM": lastfm.interactions().matrix, "MovieLens": movielens.interactions().matrix}
    with threadpool_limits(1):
        rows = [*_fitting(X), *_auc(X), *_sgd(whole["MovieLens"])]
        for name, matrix in whole.items():
            rows += _rank_64(f"{name}, values", matrix) + _rank_64(f"{name}, binary", matrix.sign())
    table = pd.DataFrame(rows, columns=["work", "peer", "ours_ms", "peer_ms"])
    table[["ours_ms", "peer_ms"]] *= 1000
    return table.assign(speed_up=table.peer_ms / table.ours_ms)


def _best(*works: Callable[[], Any], repeats: int = 7) -> list[float]:
    return _times(*works, repeats=repeats).min(axis=0).tolist()


def _times(*works: Callable[[], Any], repeats: int) -> Array:
    """Return repeats × works. They take turns, so that all meet the same noise."""
    times = np.empty((repeats, len(works)))
    for repeat, at in np.ndindex(times.shape):
        start = time.perf_counter()
        works[at]()
        times[repeat, at] = time.perf_counter() - start
    return times


def _fitting(X: Sparse) -> Iterator[Row]:
    weighted = objective(X, "item_weighted")
    C = weighted.dense()
    ours, eigh = _best(
        lambda: fit_pca(objective(X, "item_weighted")), lambda: np.linalg.eigh(C), repeats=30
    )
    (scs,) = _best(lambda: fit_sdp(weighted, 106), repeats=2)
    yield "Item-Weighted fit, all ranks", "SCS, rank 106 alone", ours, scs
    yield "Item-Weighted fit, all ranks", "eigh alone", ours, eigh


def _auc(X: Sparse) -> Iterator[Row]:
    fit = fit_pca(objective(X, "item_weighted"))
    P = fit.components[:106].T @ fit.components[:106]
    scores = np.ascontiguousarray((X @ (P - np.diag(np.diag(P)))).T)
    labels = X.toarray().T > 0
    works = {
        "np.sort of the scores": lambda: np.sort(scores),
        "rankdata": lambda: rankdata(scores, axis=1),
        "scikit-learn loop": lambda: list(map(roc_auc_score, labels, scores)),
    }
    sweep, *times = _best(lambda: item_auc(X, fit.components, fit.ranks), *works.values())
    for peer, seconds in zip(works, times, strict=True):
        yield "Item AUC, for each rank", peer, sweep / len(fit.ranks), seconds


def _sgd(X: Sparse, epochs: int = 20) -> Iterator[Row]:
    """Time epochs as the difference between a long and a short fit, which cancels the set-up."""
    train = hold_out_per_user(X, 0.2, np.random.default_rng(0))[0]
    alpha = fit_alpha(fit_cosine(train, Training()), train).alpha
    triples = entry_rows(train), train.indices, train.data
    dataset = cornac.data.Dataset.from_uir(list(zip(*triples, strict=True)), seed=0)
    order = np.random.default_rng(0).permutation(train.nnz)
    shuffled = triples[0][order], triples[1][order], (train.data[order] / 5).astype(np.float32)
    U, V = (np.random.default_rng(0).random((rows, 30), np.float32) for rows in train.shape)

    def cornac_mf(count: int, bias: bool) -> None:
        cornac.models.MF(k=30, max_iter=count, use_bias=bias, num_threads=1).fit(dataset)

    fits: dict[str, Callable[[int], Any]] = {
        "ours": lambda count: fit_cosine(train, Training(epochs=count), beta=1, alpha=alpha),
        "Cornac MF": lambda count: cornac_mf(count, True),
        "Cornac MF, no biases": lambda count: cornac_mf(count, False),
        "plain Numba loop": lambda count: [_plain_epoch(*shuffled, U, V) for _ in range(count)],
    }
    works = [partial(fit, count) for fit in fits.values() for count in (1, 1 + epochs)]
    ours, *times = np.diff(np.reshape(_best(*works), (-1, 2))).ravel() / epochs
    for peer, seconds in zip(list(fits)[1:], times, strict=True):
        yield "KL-Mat epoch, with its shuffle", peer, ours, seconds


@njit(fastmath=True)
def _plain_epoch(users: Array, items: Array, values: Array, U: Array, V: Array) -> None:
    for at in range(len(values)):
        u, v = U[users[at]], V[items[at]]
        d = uu = vv = np.float32(0)
        for k in range(len(u)):
            d, uu, vv = d + u[k] * v[k], uu + u[k] * u[k], vv + v[k] * v[k]
        norms = np.sqrt(uu * vv)
        pull = np.float32(2) * (values[at] - d / norms) / norms
        for k in range(len(u)):
            u[k], v[k] = u[k] + pull * (v[k] - d * u[k] / uu), v[k] + pull * (u[k] - d * v[k] / vv)


def _rank_64(name: str, X: Sparse) -> list[Row]:
    right = objective(X, "item_weighted").right
    C = LinearOperator(
        (X.shape[1],) * 2, lambda v: (X.T @ (right @ v) + right.T @ (X @ v)) / 2, dtype=float
    )
    results: dict[str, Any] = {}
    times = _times(
        lambda: results.update(ours=fit_pca(objective(X, "item_weighted"), [64])),
        lambda: svds(X, 64, rng=0),
        repeats=5,
    )
    ours, singular = np.median(times, axis=0)
    (plain,) = _best(lambda: results.update(plain=eigsh(C, 64, which="LA", rng=0)), repeats=2)
    np.testing.assert_allclose(results["ours"].certificate.objective, results["plain"][0].sum())
    work = f"Rank 64, whole {name}, median of five"
    return [(work, "svds", ours, singular), (work, "plain eigsh", ours, plain)]
