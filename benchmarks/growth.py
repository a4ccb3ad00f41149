"""Time and memory of a rank-64 fit on generated long-tailed data, against its size."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from itemfair import Interactions, ItemWeightedPCA
from itemfair.datasets.synthetic import long_tailed
from itemfair.report import style

USERS, ITEMS, ENTRIES = 200_000, 100_000, 20_000_000


def measure(folder: Path) -> pd.DataFrame:
    rows = []
    for share in 0.1, 0.2, 0.5, 1.0:
        in_new_process(_generate, share, folder / "generated.npz")
        rows.append(in_new_process(_fit, folder / "generated.npz"))
        (folder / "generated.npz").unlink()
    return pd.DataFrame(rows)


def plot(table: pd.DataFrame) -> Figure:
    figure, row = style.panels(1, 2)
    millions = table.entries / 1e6
    for axes, column, label in (row[0], "seconds", "Seconds"), (row[1], "gigabytes", "Peak GB"):
        axes.plot(
            millions,
            table[column],
            "o-",
            color=style.look("item_weighted").colour,
            label="Measured",
        )
        ends = [0, millions.iloc[-1]], [0, table[column].iloc[-1]]
        axes.plot(*ends, ":", color=style.GREY, label="Proportional")
        axes.set(title="Rank 64, synthetic data", xlabel="Entries (millions)", ylabel=label)
    return style.legend_below(figure, 2)


def in_new_process(work: Callable[..., Any], *arguments: Any) -> Any:
    """A process's peak memory never falls, so each measurement needs its own."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(work, *arguments).result()


def _generate(share: float, path: Path) -> None:
    users, items, entries = (round(share * full) for full in (USERS, ITEMS, ENTRIES))
    rng = np.random.default_rng(0)
    table = long_tailed(users, items, int(1.5 * entries), rng).sample(entries, random_state=rng)
    Interactions.from_columns(table.user, table["item"], table.value).save(path)


def _fit(path: Path) -> dict[str, float]:
    X = Interactions.load(path).matrix
    with threadpool_limits(1):
        start = time.perf_counter()
        ItemWeightedPCA(64).fit(X)
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    users, items = X.shape
    return {
        "users": users,
        "items": items,
        "entries": X.nnz,
        "seconds": seconds,
        "gigabytes": peak / 1e9,
    }
