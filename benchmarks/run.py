"""Time itemfair beside its peers, one thread each, and print the ratios.

    .venv/bin/python benchmarks/run.py --data-dir DIR

Needs `scripts/setup dev` and an idle machine. Writes results/benchmarks/.
"""

import argparse
import os
import sys
from pathlib import Path

import filters
import growth

from itemfair.datasets.dataset import find_dataset
from itemfair.datasets.fetch import download
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.report import style
from itemfair.tables import write_table


def load(name: str, folder: Path | None, out: Path) -> Records:
    source = find_dataset(name)
    return source.read(source.find(folder) if folder else [download(source, out)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=os.environ.get("ITEMFAIR_DATA"))
    parser.add_argument("--out", type=Path, default=Path("results/benchmarks"))
    parser.add_argument("--skip-growth", action="store_true", help="leave out the large fits")
    parser.add_argument("--gowalla", type=Path, help="gowalla.zip, to time ChebyCF on")
    args = parser.parse_args()

    import peers  # here, so that the processes that measure memory do not load it
    import reranking

    lastfm, movielens = (load(name, args.data_dir, args.out) for name in ("lastfm", "movielens"))
    ratios = peers.compare(lastfm, movielens)
    print(ratios.to_string(index=False, float_format="{:.4g}".format), flush=True)
    write_table(args.out / "ratios.csv", ratios)
    if args.gowalla:
        times = filters.compare(args.gowalla)
        print(f"\nChebyCF on Gowalla\n{times.to_string(index=False, float_format='{:.3g}'.format)}")
        write_table(args.out / "filters.csv", times)
    for name, table in reranking.measure(lastfm, movielens, large=not args.skip_growth):
        print(f"\nRe-ranking: {name}\n{table.to_string(index=False, float_format='{:.4g}'.format)}")
        write_table(args.out / f"reranking_{name}.csv", table)
    if not args.skip_growth:
        sizes = growth.measure(args.out)
        print(f"\nGenerated data\n{sizes.to_string(index=False, float_format='{:.3g}'.format)}")
        write_table(args.out / "growth.csv", sizes)
        with style.applied():
            style.save(growth.plot(sizes), args.out / "growth.png", "png")


if __name__ == "__main__":
    try:
        main()
    except ItemfairError as error:
        sys.exit(f"error: {error}")
