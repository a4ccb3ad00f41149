"""Score recommendation lists for accuracy and for fairness to items."""

import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from itemfair.commands import catalogue_flags
from itemfair.commands.flags import (
    add_list_flags,
    add_reading_flags,
    given,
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
    add("--json", action="store_true", help="print the metrics as JSON")
    add("--out", type=Path, metavar="DIR", help="where to write the tables and report.html")
    catalogue_flags.add(parser)
    add_list_flags(parser)
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.evaluation.scoring import evaluate
    from itemfair.outputs import Destination
    from itemfair.reading.interactions import read_interactions
    from itemfair.reading.lists import read_lists
    from itemfair.report.evaluation import FILES, as_text, report_files

    catalogue_flags.check(args)
    inputs = given(args, "train", "test", "names", *catalogue_flags.FILES)
    if out := args.out and Destination("evaluate", args.out, [*args.lists, *inputs.values()]):
        out.check(FILES)
    train, test = (read_interactions(f, **reading_options(args)) for f in (args.train, args.test))
    systems = {
        name: read_lists(file, **list_options(args)) for name, file in _named(args.lists).items()
    }
    result = evaluate(systems, test, train=train, n=args.n, **catalogue_flags.keywords(args))
    if out:
        out.deliver(report_files(result))
    if args.json:
        rows = result.metrics.astype(object).where(result.metrics.notna(), None)
        print(json.dumps(rows.to_dict("records"), indent=2))
    else:
        print(as_text(result))
        if args.out:
            print(f"\nThe report is {args.out / 'report.html'}; its tables are beside it.")


def _named(files: list[Path]) -> dict[str, Path]:
    """Call each system after its file, or else by its path below the folder that all share."""
    whole = {Path(os.path.abspath(file)): file for file in files}  # noqa: PTH100, links keep their names
    named = {Path(path.name.removesuffix(".gz")).stem: file for path, file in whole.items()}
    if len(named) < len(whole):
        shared = os.path.commonpath(list(whole))
        named = {str(path.relative_to(shared)): file for path, file in whole.items()}
    if len(named) < len(files):
        raise ItemfairError("A file of lists is given twice. Give each once.")
    return {name.encode(errors="backslashreplace").decode(): file for name, file in named.items()}
