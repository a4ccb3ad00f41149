"""Re-ranking: its speed beside HiGHS and on a million users, and what it does for EASE's lists."""

import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np
import pandas as pd
from flow_program import optimum
from scipy.special import xlogy
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from itemfair import EASE, Balanced, Interactions, rerank, split
from itemfair.arrays import Array, popularity, row_blocks
from itemfair.datasets.records import Records
from itemfair.metrics.lists import Outcome
from itemfair.reranking.balancing import Penalty, at_prices, balance
from itemfair.reranking.candidates import as_candidates, candidates_from, scaled

N = 20
RIDGES = {"lastfm": 50, "movielens": 500}
Row = dict[str, Any]


def measure(lastfm: Records, movielens: Records, large: bool) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the name and rows of each table in docs/reranking.md. The large ones take minutes."""
    datasets = {"lastfm": lastfm.interactions(), "movielens": movielens.interactions()}
    works: list[Callable[[EASE, Interactions], Iterator[Row]]] = [beside_highs, new_users]
    if large:
        works += [ten_splits]
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # to have a peak of its own
            yield "generated", pd.DataFrame([pool.submit(generated).result()])
    for work in works:
        with threadpool_limits(1):
            tables = {
                name: pd.DataFrame(work(EASE(RIDGES[name]), data))
                for name, data in datasets.items()
            }
        yield work.__name__, pd.concat(tables, names=["dataset"]).reset_index("dataset")


def beside_highs(model: EASE, data: Interactions, users: int = 1500) -> Iterator[Row]:
    """Solve one problem both ways, with 200 candidates for each of the first users."""
    lists, scores = clone(model).fit(data).top_n(np.arange(users), 200)
    candidates = as_candidates(lists, scores, len(data.items))
    assert candidates.scores is not None
    weights = scaled(candidates.indptr, candidates.scores, N, "all", 1)[0].astype(float)
    sizes, unit = np.ones(len(data.items)), scores[:, :N].mean()
    table = rerank((lists, scores), N, 0.1, "all")
    ours = min(_timed(lambda: rerank((lists, scores), N, 0.1, "all"))[0] for _ in range(5))
    peer, best = _timed(
        lambda: optimum(candidates.rows, candidates.columns, weights, sizes, N, 0.1)
    )
    exposure = np.bincount(table["item"])
    value = table.score.sum() / unit - 0.1 * xlogy(exposure, exposure).sum()
    yield {
        "ours_s": ours,
        "highs_s": peer,
        "speed_up": peer / ours,
        "true_gap": (best - value) / (users * N),
        "certified_gap": table.attrs["gap"],
    }


def generated(users: int = 10**6, depth: int = 200, items: int = 50_000) -> Row:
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
    rerank((ids[:100], scores[:100]))
    seconds, table = _timed(lambda: rerank((ids, scores)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return {"users": users, "seconds": seconds, "peak_gb": peak, "gap": table.attrs["gap"]}


def new_users(model: EASE, data: Interactions) -> Iterator[Row]:
    """Serve half of the users at the prices that the other half set, and beside it at their own."""
    train, test = split(data)
    fitted = clone(model).fit(train)
    order = np.random.default_rng(0).permutation(len(data.users))
    old, new = (
        candidates_from(fitted.top_n, order[half::2], 1000, len(data.items)) for half in (0, 1)
    )
    penalty = Penalty(0.1, "all")
    own = balance(new, N, penalty)
    ways = {
        "plain": new.top(N),
        "solved together": own.lists,
        "their own prices": at_prices(new, N, penalty, own.prices, N)[0],
        "the others' prices": at_prices(new, N, penalty, balance(old, N, penalty).prices, N)[0],
    }
    for way, lists in ways.items():
        found = Outcome(lists, test.matrix[order[1::2]], popularity(train.matrix)).scores()
        yield {"lists": way} | {key: found[key] for key in ("ndcg", "gini", "items_hit")}


def ten_splits(model: EASE, data: Interactions, splits: int = 10) -> Iterator[Row]:
    """Give `Balanced` a budget of 2%, and see what it costs on test data."""
    for seed in range(splits):
        train, test = split(data, seed=seed)
        start = time.process_time()
        balanced = Balanced(model, max_loss=0.02).fit(train)
        row = {"seed": seed, "seconds": time.process_time() - start, "gap": balanced.gap_}
        row |= {key: getattr(balanced, f"{key}_") for key in ("strength", "scale", "power")}
        plain, even = (
            _scores(each.top_n(np.arange(len(data.users)), N)[0], train, test)
            for each in (balanced.estimator_, balanced)
        )
        row |= {f"{key}_loss": 1 - even[key] / plain[key] for key in ("ndcg", "recall")}
        for key in "gini", "items_hit", "tail_recall":
            row |= {f"plain_{key}": plain[key], key: even[key]}
        yield row


def _scores(lists: Array, train: Interactions, test: Interactions) -> dict[str, float]:
    return Outcome(lists, test.matrix, popularity(train.matrix)).scores()


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result
