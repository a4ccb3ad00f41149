"""Score recommendation lists for accuracy and for fairness to items."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from itemfair.commands.flags import (
    add_list_flags,
    add_reading_flags,
    check_group_flags,
    list_options,
    reading_options,
)
from itemfair.errors import ItemfairError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("lists", type=Path, nargs="+", metavar="LISTS", help="a file of lists for each system")
    add("--train", type=Path, metavar="FILE", required=True, help="what the lists were made from")
    add("--test", type=Path, metavar="FILE", required=True, help="the held-out interactions")
    add("--n", type=int, default=20, metavar="N", help="how many places to judge (default: 20)")
    add("--groups", type=Path, metavar="FILE", help="each item's seller, author or genre")
    add("--group", metavar="COLUMN", help="the column of groups in that file")
    add("--json", action="store_true", help="print the metrics as JSON")
    add("--out", type=Path, metavar="DIR", help="where to write the tables and report.html")
    add_list_flags(parser)
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.evaluation.scoring import evaluate
    from itemfair.reading.groups import read_memberships
    from itemfair.reading.lists import read_lists
    from itemfair.reading.reader import read_interactions
    from itemfair.report.evaluation import as_text, write_report

    check_group_flags(args)
    train, test = (read_interactions(f, **reading_options(args)) for f in (args.train, args.test))
    systems = {
        name: read_lists(file, **list_options(args)) for name, file in _named(args.lists).items()
    }
    groups = read_memberships(args.groups, args.group, args.encoding) if args.groups else None
    result = evaluate(systems, test, train=train, n=args.n, groups=groups)
    if args.out:
        write_report(result, args.out)
    if args.json:
        rows = result.metrics.astype(object).where(result.metrics.notna(), None)
        print(json.dumps(rows.to_dict("records"), indent=2))
    else:
        print(as_text(result))
        if args.out:
            print(f"\nThe report is {args.out / 'report.html'}; its tables are beside it.")


def _named(files: list[Path]) -> dict[str, Path]:
    """Call each system after its file, or by the whole path if that does not tell them apart."""
    named = {Path(file.name.removesuffix(".gz")).stem: file for file in files}
    named = named if len(named) == len(files) else {str(file): file for file in files}
    if len(named) < len(files):
        raise ItemfairError("A file of lists is given twice. Give each once.")
    return {name.encode(errors="backslashreplace").decode(): file for name, file in named.items()}
