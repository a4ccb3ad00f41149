"""Time `read_interactions` beside `pandas.read_csv`, on a generated log with text ids and times.

python benchmarks/reading.py
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from csv import QUOTE_ALL
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from itemfair import read_interactions

FORMS: dict[str, dict[str, Any]] = {
    "commas": {},
    "tabs": {"sep": "\t"},
    "quoted": {"quoting": QUOTE_ALL},
}


def write(path: Path, rows: int, form: str) -> None:
    rng = np.random.default_rng(0)
    log = {
        "user": np.char.add("customer-", rng.integers(rows // 10, size=rows).astype(str)),
        "item": np.char.add("SKU-", (20_000 * rng.random(rows) ** 3).astype(int).astype(str)),
        "rating": rng.integers(1, 11, rows) / 2,
        "timestamp": np.datetime64("2024-01-01", "s") + rng.integers(3 * 10**7, size=rows),
    }
    pd.DataFrame(log).to_csv(path, index=False, **FORMS[form])


def read(path: Path, form: str, ours: bool) -> float:
    """Return the CPU seconds of one reading."""
    start = time.process_time()
    read_interactions(path) if ours else pd.read_csv(path, **FORMS[form])
    return time.process_time() - start


def peak(path: Path, form: str, ours: bool) -> float:
    """Return the MB that one reading adds to the most that this process has held."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    read(path, form, ours)
    added = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return added / (1e6 if sys.platform == "darwin" else 1e3)


def times(path: Path, form: str) -> list[float]:
    """Return the median seconds of each reader, over seven turns."""
    return list(np.median([[read(path, form, own) for own in (True, False)] for _ in range(7)], 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    pool = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
    with tempfile.TemporaryDirectory() as folder, pool:
        for form in FORMS:
            pool.apply(write, [path := Path(folder, "log"), rows, form])
            sizes = [pool.apply(peak, [path, form, own]) for own in (True, False)]
            ours, peer = pool.apply(times, [path, form])
            print(
                f"{form}: {ours:.2f} s and {sizes[0]:.0f} MB; pandas {peer:.2f} s and "
                f"{sizes[1]:.0f} MB; ratio {ours / peer:.1f}"
            )


if __name__ == "__main__":
    main()
