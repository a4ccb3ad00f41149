"""Time `evaluate` beside RecTools' `calc_metrics` on generated lists, and measure its memory.

    python benchmarks/lists.py

RecTools needs NumPy 1, so run this in an environment of its own, with itemfair and rectools.
"""

import argparse
import multiprocessing
import resource
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from itemfair import ItemfairWarning, evaluate

LENGTH, ITEMS, TRAIN, TEST = 20, 50_000, 20, 5


def generate(users: int) -> list[pd.DataFrame]:
    """Return lists, test and train, with RecTools' columns and a long tail of items."""
    rng = np.random.default_rng(0)

    def draw(count: int) -> pd.DataFrame:
        steps = 1 + ITEMS // LENGTH * rng.random((users, count), np.float32) ** 12
        items = rng.permuted(steps.astype(np.int64).cumsum(axis=1), axis=1)  # distinct in each row
        columns = {"user_id": np.arange(users).repeat(count), "item_id": items.ravel()}
        return pd.DataFrame(columns, copy=False)

    lists = draw(LENGTH)
    lists["rank"] = np.tile(np.arange(1, LENGTH + 1), users)
    lists["score"] = 1 / lists["rank"]
    train = draw(TRAIN)
    rest = np.setdiff1d(lists.item_id.unique(), train.item_id.unique())  # so that all are known
    known = pd.DataFrame({"user_id": np.arange(len(rest)) % users, "item_id": rest})
    return [lists, draw(TEST), pd.concat([train, known])]


def ours(lists: pd.DataFrame, test: pd.DataFrame, train: pd.DataFrame) -> pd.Series:
    with warnings.catch_warnings(action="ignore", category=ItemfairWarning):
        return evaluate(lists, test, train=train, n=LENGTH).metrics.iloc[0]


def compare(users: int) -> tuple[float, float]:
    """Return the least seconds of `evaluate`, and of RecTools for the four metrics that it has."""
    from rectools import metrics

    lists, test, train = generate(users)
    catalogue = np.union1d(train.item_id, test.item_id)
    shared = {
        "ndcg": metrics.NDCG(LENGTH, divide_by_achievable=True),
        "recall": metrics.Recall(LENGTH),
        "average_popularity": metrics.AvgRecPopularity(LENGTH),
        "coverage": metrics.CatalogCoverage(LENGTH, normalize=True),
    }
    works: list[Callable[[], Any]] = [
        lambda: ours(lists, test, train),
        lambda: metrics.calc_metrics(shared, lists, test, train, catalogue),
    ]
    times, found = np.empty((3, 2)), {}
    for repeat, at in np.ndindex(times.shape):
        start = time.process_time()
        found[at] = [*map(works[at]().get, shared)]
        times[repeat, at] = time.process_time() - start
    np.testing.assert_allclose(found[0], found[1])
    return times[:, 0].min(), times[:, 1].min()


def peak(users: int) -> tuple[float, int]:
    """Return the seconds of `evaluate`, and the most bytes that this process has held."""
    frames = generate(users)
    start = time.process_time()
    ours(*frames)
    unit = 1 if sys.platform == "darwin" else 1024
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timed", type=int, default=100_000, help="lists, beside RecTools")
    parser.add_argument("--large", type=int, default=1_000_000, help="lists, for the memory")
    args = parser.parse_args()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        seconds, size = pool.apply(peak, [args.large])
    print(f"{args.large:,} lists: {seconds:.1f} s, and {size / 1e9:.2f} GB with the input frames")
    with threadpool_limits(1):
        mine, theirs = compare(args.timed)
    print(f"{args.timed:,} lists: {mine:.2f} s, RecTools {theirs:.2f} s, ratio {theirs / mine:.1f}")


if __name__ == "__main__":
    main()
