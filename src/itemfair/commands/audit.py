"""Run the analyses on your own data."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from itemfair.commands.flags import add_reading_flags, given, reading_options


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="text, gzip or Parquet")
    add("--out", type=Path, metavar="DIR", required=True, help="where to write")
    add("--ranks", type=int, nargs="+", metavar="R", help="the ranks to try (default: 2 to 128)")
    add("--min-item-users", type=int, metavar="N", help="drop items with fewer")
    add("--min-user-items", type=int, metavar="N", help="then users with fewer")
    add("--cores", "-c", metavar="N", help="how many to use (default: all)")
    add("--configfile", type=Path, metavar="FILE", help="other `seed` or `comparison` settings")
    add("--workflow-profile", metavar="NAME", help="'slurm' to run on a cluster")
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.studies.audit.launch import audit

    dataset = reading_options(args) | given(args, "min_item_users", "min_user_items", "ranks")
    files = {"path": args.file, "names": args.names}
    dataset |= {key: str(Path(file).absolute()) for key, file in files.items() if file}
    audit(dataset, args.out, **given(args, "cores", "configfile", "workflow_profile"))
    print(f"The report is {args.out / 'report.html'}; its tables are beside it.")
