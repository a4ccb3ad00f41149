"""Regenerate the papers' figures, the verdicts and the report."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--demo", action="store_true", help="use synthetic data, offline")
    add("--data-dir", type=Path, metavar="DIR", help="local data, packed or not (or ITEMFAIR_DATA)")
    add("--directory", "-d", type=Path, default=Path(), metavar="DIR", help="where to work")
    parser.epilog = (
        "Targets: paper, pca, klmat, checks, report, audit; by default, all. Any other argument "
        "goes to Snakemake, such as --cores 2."
    )


def run(args: Namespace) -> None:
    from itemfair.pipeline.launch import reproduce

    reproduce(args.demo, args.data_dir, args.directory, args.rest)
