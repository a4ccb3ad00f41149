"""Time whole runs on two cores: `paper` beside another checkout's, and `replicate` as data grows.

    .venv/bin/python benchmarks/runs.py paper --against CHECKOUT --data-dir DIR
    .venv/bin/python benchmarks/runs.py replicate --data-dir DIR

Needs an idle machine. Every run starts in an empty folder. Writes results/benchmarks/.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from run import load
from timing import children_time

from itemfair.pipeline.code import ROOT
from itemfair.studies.article.provenance import costs
from itemfair.tables import write_table

CORES, COPIES = 2, 10


def timed(name: str, command: list[Any], timings: Path, **env: str) -> dict[str, Any]:
    """Run a command. Each job has one thread, so the longest is compared with the CPU time."""
    start, before = time.perf_counter(), children_time()
    command = [*command, "--cores", str(CORES)]
    run = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    seconds, cpu, rules = time.perf_counter() - start, children_time() - before, costs(timings)
    return {
        "run": name,
        "seconds": seconds,
        "CPU seconds": cpu,
        "longest job's share": rules["longest job (s)"].max() / cpu,
        "peak memory (MB)": rules["peak memory (MB)"].max(),
    }


def reproduce(name: str, checkout: Path, folder: Path, *targets: str, **env: str) -> dict[str, Any]:
    command = [checkout / ".venv/bin/itemfair", "reproduce", *targets, "--directory", folder]
    return timed(name, command, folder / "results/timings", **env)


def paper(against: Path, scratch: Path) -> Iterator[dict[str, Any]]:
    """The two take turns. Their first runs compile the kernels, and their second need not."""
    for run in "first", "second":
        for side, checkout in ("other", against), ("ours", ROOT):
            cache = {"NUMBA_CACHE_DIR": str(scratch / side)}
            yield reproduce(f"{side}, {run} run", checkout, scratch / run / side, "paper", **cache)


def replicate(ratings: pd.DataFrame, scratch: Path) -> Iterator[dict[str, Any]]:
    """The larger file has copies of each user, which is synthetic data of the same density."""
    yield reproduce("default run", ROOT, scratch / "default")
    for name, count in ("MovieLens 1M", 1), (f"{COPIES} times its users", COPIES):
        copies = (ratings.assign(user=ratings.user * count + copy) for copy in range(count))
        file, out = scratch / f"{count}.csv", scratch / str(count)
        pd.concat(copies).rename(columns={"value": "rating"}).to_csv(file, index=False)
        command = [sys.executable, "-m", "itemfair", "replicate", file, "--out", out]
        yield timed(f"replicate, {name}", command, out / "work/results/timings")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("paper", "replicate"))
    parser.add_argument("--against", type=Path, help="a checkout with its own .venv")
    parser.add_argument("--data-dir", type=Path, default=os.environ.get("ITEMFAIR_DATA"))
    parser.add_argument("--out", type=Path, default=Path("results/benchmarks"))
    args = parser.parse_args()
    if not args.data_dir or (args.what == "paper" and not args.against):
        parser.error("give --data-dir, so that no download is timed; and for paper, --against")
    os.environ["ITEMFAIR_DATA"] = str(args.data_dir.absolute())

    with TemporaryDirectory(prefix="itemfair-") as folder:
        if args.what == "paper":
            rows = paper(args.against.absolute(), Path(folder))
        else:
            rows = replicate(load("movielens", args.data_dir, args.out).table, Path(folder))
        table = pd.DataFrame(rows)
    table["time / the row above's"] = table.seconds / table.seconds.shift()
    print(table.to_string(index=False, na_rep="", float_format="{:.2f}".format))
    write_table(args.out / f"{args.what}.csv", table)


if __name__ == "__main__":
    main()
