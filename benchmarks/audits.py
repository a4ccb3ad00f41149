"""Time whole audits on two cores: Online Retail, MovieLens 1M, and 19 million synthetic ratings.

    .venv/bin/python benchmarks/audits.py --data-dir DIR [--against CHECKOUT]

Needs an idle machine. --against also times the code of another checkout, such as the last release.
Writes results/benchmarks/audits.csv, with a row for each job too.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
import pandas as pd
from growth import ITEMS, USERS, in_new_process
from run import load
from timing import children_time

from itemfair.datasets.synthetic import long_tailed
from itemfair.pipeline.code import ROOT
from itemfair.studies.article.provenance import costs
from itemfair.tables import write_table

NAMES = "online_retail", "movielens", "synthetic"
RATINGS = 19_000_000


def time_audit(file: Path, cores: int, checkout: Path) -> pd.DataFrame:
    """Return a row for the whole command, and one for each of its rules."""
    out, env = Path(mkdtemp(dir=file.parent)), os.environ | {"PYTHONPATH": str(checkout / "src")}
    command = [sys.executable, "-m", "itemfair", "audit", str(file), "--out", str(out)]
    start, before = time.perf_counter(), children_time()
    subprocess.run([*command, "--cores", str(cores)], check=True, env=env)
    whole = {"rule": "whole audit", "seconds in all": time.perf_counter() - start}
    whole["CPU seconds"] = children_time() - before
    table = pd.concat([pd.DataFrame([whole]), costs(out / "work/results/timings")])
    table.insert(0, "data", file.stem)
    table.insert(1, "code", checkout.name)
    return table


def _generate(users: int, items: int, ratings: int, file: Path) -> None:
    rng = np.random.default_rng(0)
    table = long_tailed(users, items, int(1.25 * ratings), rng).sample(ratings, random_state=rng)
    table.astype(int).to_csv(file, index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=os.environ.get("ITEMFAIR_DATA"))
    parser.add_argument("--out", type=Path, default=Path("results/benchmarks"))
    parser.add_argument("--share", type=float, default=1, help="of the synthetic users to keep")
    parser.add_argument("--only", choices=NAMES)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--against", type=lambda path: Path(path).resolve(), metavar="CHECKOUT")
    args = parser.parse_args()

    with TemporaryDirectory(prefix="itemfair-") as folder:
        files = [Path(folder, f"{name}.csv") for name in NAMES if args.only in (None, name)]
        for file in files:
            if file.stem == "synthetic":
                users, ratings = (round(args.share * full) for full in (USERS, RATINGS))
                in_new_process(_generate, users, ITEMS, ratings, file)
            else:
                data = load(file.stem, args.data_dir, args.out).interactions()
                data.to_frame(repeats=True).to_csv(file, index=False)
        codes = [*filter(None, [args.against, ROOT])]
        table = pd.concat(time_audit(file, args.cores, code) for file in files for code in codes)
    print(table.to_string(index=False, na_rep="", float_format="{:.0f}".format))
    write_table(args.out / "audits.csv", table)


if __name__ == "__main__":
    main()
