"""Find whether the long tail of your own data is served, and what to deploy."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from itemfair.commands.flags import (
    add_reading_flags,
    check_group_flags,
    given,
    reading_options,
    share,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="text, gzip or Parquet")
    add("--out", type=Path, metavar="DIR", required=True, help="where to write")
    add("--max-loss", type=share, metavar="2%", help="the share of NDCG to give up (default: 2%%)")
    add("--split", choices=("random", "time", "last"), help="what to hold out (default: random)")
    add("--groups", type=Path, metavar="FILE", help="each item's sellers, authors or genres")
    add("--group", metavar="COLUMN", help="the column of groups in that file")
    add("--ranks", type=int, nargs="+", metavar="R", help="the ranks to try (default: 2 to 128)")
    add("--min-item-users", type=int, metavar="N", help="drop items with fewer")
    add("--min-user-items", type=int, metavar="N", help="then users with fewer")
    add("--cores", "-c", metavar="N", help="how many to use (default: all)")
    add("--configfile", type=Path, metavar="FILE", help="other `seed` or `audit` settings")
    add("--workflow-profile", metavar="NAME", help="'slurm' to run on a cluster")
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.audit.launch import audit

    check_group_flags(args)
    dataset = given(args, "min_item_users", "min_user_items", "ranks", "group")
    dataset |= reading_options(args)
    files = {"path": args.file, "names": args.names, "groups": args.groups}
    dataset |= {key: str(Path(file).absolute()) for key, file in files.items() if file}
    choices = given(args, "split", "max_loss")
    audit(dataset, args.out, choices, **given(args, "cores", "configfile", "workflow_profile"))
    print(f"The report is {args.out / 'report.html'}; the model, lists and tables are beside it.")
