"""Regenerate the papers' figures, the verdicts and the article."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--demo", action="store_true", help="use synthetic data, offline")
    add("--data-dir", type=Path, metavar="DIR", help="local data, packed or not (or ITEMFAIR_DATA)")
    add("--directory", "-d", type=Path, default=Path(), metavar="DIR", help="where to work")
    add("--check", action="store_true", help="fail if a result differs from the committed one")
    add("--accept", action="store_true", help="replace the committed figures even if they differ")
    # Snakemake's own flags. It keeps only the last of each, so ours are joined to them here.
    many: dict[str, Any] = {"nargs": "*", "action": "extend", "default": []}
    add("--configfile", "--configfiles", type=Path, metavar="FILE", help="other settings", **many)
    add("--config", "-C", metavar="KEY=VALUE", help="single settings", **many)
    add("--workflow-profile", metavar="NAME", help="'slurm' to run on a cluster")
    parser.epilog = (
        "docs/tables.md lists the targets, such as paper; by default, the replication and its "
        "article are built. Any other argument goes to Snakemake, such as --cores 2."
    )


def run(args: Namespace) -> None:
    from itemfair.pipeline.code import ROOT
    from itemfair.pipeline.launch import require_own_checkout, snakemake

    require_own_checkout(args.directory)
    if folder := args.data_dir or os.environ.get("ITEMFAIR_DATA"):
        os.environ["ITEMFAIR_DATA"] = str(Path(folder).expanduser().absolute())
    files = [ROOT / "config/demo.yaml"] * args.demo + args.configfile
    values = args.config + [f"{key}=True" for key in ("check", "accept") if getattr(args, key)]
    command = [*snakemake(args.directory, args.workflow_profile, files, values), *args.rest]
    os.execv(command[0], command)  # so that a signal to this process reaches the run
