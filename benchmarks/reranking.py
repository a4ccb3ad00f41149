"""The speed of re-ranking: kl beside HiGHS, takers beside kl, and a million users."""

import resource
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np
import pandas as pd
from flow_program import optimum
from scipy.special import xlogy
from threadpoolctl import threadpool_limits
from timing import best_time

from itemfair import EASE, Interactions, Reranker, rerank
from itemfair.arrays import row_blocks
from itemfair.datasets.records import Records

N = 20
RIDGES = {"lastfm": 50, "movielens": 500}
Row = dict[str, Any]


def measure(lastfm: Records, movielens: Records, large: bool) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the name and rows of each table. The large one takes minutes."""
    datasets = {"lastfm": lastfm.interactions(), "movielens": movielens.interactions()}
    with threadpool_limits(1):
        rows = [
            {"dataset": k} | beside_peers(EASE(RIDGES[k]), each) for k, each in datasets.items()
        ]
    yield "peers", pd.DataFrame(rows)
    if large:  # each in a process, to have a peak of its own
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            yield "generated", pd.DataFrame(pool.map(generated, ["kl", "takers"]))


def beside_peers(model: EASE, data: Interactions, users: int = 1500, depth: int = 200) -> Row:
    """Solve one problem by kl and by HiGHS, and the same candidates by takers.

    The two strengths cost about the same accuracy.
    """
    ids, scores = model.fit(data).top_n(np.arange(users), depth)
    arrays, sizes = (ids, scores / scores[:, :N].mean()), np.ones(len(data.items))
    table = rerank(arrays, N, 0.1, "none")
    ours = best_time(7, rerank, arrays, N, 0.1, "none")
    takers = best_time(7, rerank, arrays, N, 2, objective="takers")
    problem, found = (np.arange(users).repeat(depth), ids.ravel(), arrays[1].ravel(), sizes), []
    peer = best_time(1, lambda: found.append(optimum(*problem, N, 0.1)))
    exposure = np.bincount(table["item"])
    value = table.score.sum() - 0.1 * xlogy(exposure, exposure).sum()
    return {
        "kl_s": ours,
        "takers_s": takers,
        "highs_s": peer,
        "speed_up": peer / ours,
        "true_gap": (found[0] - value) / (users * N),
        "certified_gap": table.attrs["gap"],
    }


def generated(objective: str, users: int = 10**6, depth: int = 200, items: int = 50_000) -> Row:
    """Time `rerank` on synthetic arrays, in which popular items are offered more and score more."""
    rng = np.random.default_rng(0)
    ids, scores = np.empty((users, depth), np.int32), np.empty((users, depth), np.float32)
    edges = np.arange(depth + 1) + np.geomspace(1, items - depth, depth + 1).astype(int) - 1
    names = rng.permutation(items)
    for block in row_blocks(users, depth):
        drawn = rng.integers(edges[:-1], edges[1:], ids[block].shape)  # one from each stratum
        worth = rng.lognormal(0, 0.4, drawn.shape) * (drawn + 10.0) ** -0.25
        order = np.argsort(-worth)
        ids[block] = names[np.take_along_axis(drawn, order, 1)]
        scores[block] = np.take_along_axis(worth, order, 1)
    model = Reranker(objective=objective).fit((ids[:100], scores[:100]))
    seconds = best_time(1, model.fit, (ids, scores))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return {"objective": objective, "seconds": seconds, "peak_gb": peak, "gap": model.gap_}
