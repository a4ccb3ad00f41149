"""ChebyCF on Gowalla, fit and 500 candidates for every user, beside the same filter in SciPy."""

import os
import resource
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from growth import in_new_process
from scipy import sparse
from scipy.sparse.linalg import svds
from threadpoolctl import threadpool_limits

from itemfair import ChebyCF, Interactions
from itemfair.arrays import Array, Sparse, row_blocks

DEPTH = 500


def compare(archive: Path, users: int | None = None) -> pd.DataFrame:
    """Time lists for the first `users`, by default all. `speed_up` is over SciPy on one thread."""
    with zipfile.ZipFile(archive) as files:
        lines = [line.split() for line in files.read("gowalla/train.txt").splitlines()]
    pairs = np.array([(user, item) for user, *items in lines for item in items]).astype(int)
    X = Interactions.from_columns(pairs[:, 0], pairs[:, 1], np.ones(len(pairs))).matrix
    rows = np.arange(X.shape[0])[:users]
    _ours(X[:50], rows[:1])  # compiles
    runs = [("SciPy", _scipy, 1), ("itemfair", _ours, 1), ("itemfair", _ours, 2)]
    results = [in_new_process(_timed, work, threads, X, rows) for _, work, threads in runs]
    for result in results[1:]:
        np.testing.assert_allclose(result["scores"], results[0]["scores"], atol=1e-3)
    table = pd.DataFrame(results).drop(columns="scores")
    table.insert(0, "by", [name for name, *_ in runs])
    return table.assign(speed_up=table.seconds[0] / table.seconds)


def _timed(work: Callable[..., Array], threads: int, X: Sparse, rows: Array) -> dict[str, Any]:
    os.environ["OMP_NUM_THREADS"] = str(threads)
    with threadpool_limits(threads):
        start = time.perf_counter()
        scores = work(X, rows)
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return {"threads": threads, "seconds": seconds, "gigabytes": peak / 1e9, "scores": scores}


def _ours(X: Sparse, rows: Array) -> Array:
    return ChebyCF().fit(X).recommend(rows, DEPTH).score.to_numpy().reshape(-1, DEPTH)


def _scipy(X: Sparse, rows: Array) -> Array:
    """Work in single precision, as we do, on 1,024 users at a time."""
    design, X = ChebyCF().fit(np.ones((1, 1))), X.astype(np.float32)
    series, scale = design.series_.tolist(), X.sum(axis=0)[:, None] ** design.power
    by_user, by_item = (sparse.diags_array(X.sum(axis=axis) ** -0.5) for axis in (1, 0))
    R = (by_user @ X @ by_item).tocsr()
    transposed, V = R.T.tocsr(), svds(R, design.n_components, rng=0)[2]
    best = []
    for block in row_blocks(len(rows), 1, cells=1024):
        seen = X[rows[block]]
        old = seen.T.toarray(order="C") / scale
        now = old - 2 * (transposed @ (R @ old))
        total = series[0] * old + series[1] * now + design.weight * (V.T @ (V @ old))
        for coefficient in series[2:]:
            old, now = now, 2 * now - 4 * (transposed @ (R @ now)) - old
            total += coefficient * now
        costs = np.ascontiguousarray((total * -scale).T)
        costs[seen.nonzero()] = np.inf
        lists = np.argpartition(costs, DEPTH)[:, :DEPTH]
        best.append(-np.sort(np.take_along_axis(costs, lists, axis=1)))
    return np.vstack(best)
