"""Find how many more of your items and sellers could find a buyer, and what to deploy."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from itemfair.commands import catalogue_flags
from itemfair.commands.flags import (
    RUNNING,
    add_reading_flags,
    add_running_flags,
    given,
    reading_options,
    share,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="what users chose: text, packed or not, or Parquet")
    add("--out", type=Path, metavar="DIR", required=True, help="where to write")
    add("--sold-since", metavar="DATE", help="exclude the items whose last sale was earlier")
    add_running_flags(parser, "other `seed` or `audit` settings")
    add = parser.add_argument_group("the aim").add_argument
    add("--max-loss", type=share, metavar="2%", help="the share of NDCG to give up (default: 2%%)")
    add("--objective", choices=("takers", "kl", "gini"), help="default: takers")
    add("--across", choices=("groups", "items"), help="what to balance (default: both are tried)")
    add("--shares", metavar="TARGET", help="items, equal, demand, or a file of group and share")
    catalogue_flags.add(parser)
    add = parser.add_argument_group("the trial").add_argument
    add("--split", choices=("random", "time", "last"), help="default: time, if there are times")
    add("--at", metavar="DATE", help="hold out what follows this date (default: the latest fifth)")
    add("--ranks", type=int, nargs="+", metavar="R", help="the ranks to try (default: 2 to 128)")
    add("--min-item-users", type=int, metavar="N", help="drop items with fewer")
    add("--min-user-items", type=int, metavar="N", help="then users with fewer")
    add("--not-lists", action="store_true", default=None, help="if the file only looks like lists")
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.audit.launch import audit
    from itemfair.audit.settings import FILTERS, SHOP, input_files

    catalogue_flags.check(args)
    dataset = given(args, *FILTERS, *SHOP, "ranks", "at", "not_lists") | reading_options(args)
    files = input_files(dataset | {"path": args.file})
    dataset |= {key: str(Path(file).absolute()) for key, file in files.items()}
    choices = ({"split": "time"} if args.at else {}) | given(args, "split", "max_loss", "objective")
    advice = audit(dataset, args.out, choices, **given(args, *RUNNING))
    print(*_summary(advice, args.out), sep="\n")


def _summary(advice: dict[str, Any], out: Path) -> Iterator[str]:
    from itemfair.tables import read_table

    test = advice["counts"]["test"]
    if test["cut"]:
        yield f"The test part begins at {test['cut']}."
    if repeats := test["later_repeats"]:
        yield f"It leaves out {repeats:,} items that their users had already chosen before."
    effects = read_table(out / "effects.csv").query("system == 'advised'").set_index("measure")
    takers, ndcg = effects.loc["items_hit"], effects.loc["ndcg"]
    yield advice["reason"] or (
        f"Items that find a taker: {takers.plain:,.0f} with plain lists, and {takers.value:,.0f} "
        f"with the advised ones. Accuracy changes by {ndcg.difference / (ndcg.plain or 1):+.1%}."
    )
    items = read_table(out / "items.csv")
    if doubtful := (items.doubt.notna() & (items.lists > 0)).sum():
        yield f"Listed items that may not be for sale: {doubtful:,}. The report names them."
    yield f"The report is {out / 'report.html'}, and the lists are {out / 'lists.csv'}."
