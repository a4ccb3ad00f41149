"""Draw both papers' figures from your own file, and judge their claims on it."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from itemfair.commands.flags import (
    RUNNING,
    add_reading_flags,
    add_running_flags,
    given,
    reading_options,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="what users chose: text, packed or not, or Parquet")
    add("--out", type=Path, metavar="DIR", required=True, help="where to write")
    add(
        "--ratings",
        action=BooleanOptionalAction,
        help="whether the values are ratings, which KL-Mat needs (default: by the column's name)",
    )
    add_running_flags(parser, "other `seed`, `pca`, `klmat` or `controls` settings")
    add = parser.add_argument_group("the cut that the PCA figures show").add_argument
    add("--cut", choices=("top", "spread"), help="the most popular items (default), or every fifth")
    add("--max-items", type=int, metavar="N", help="20 to 2,000 (default: 300)")
    add("--max-users", type=int, metavar="N", help="50 to 20,000 (default: 2,000)")
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.studies.other_data.launch import replicate

    dataset = given(args, "ratings", "cut", "max_items", "max_users") | reading_options(args)
    files = given(args, "names") | {"path": args.file}
    dataset |= {key: str(Path(file).absolute()) for key, file in files.items()}
    facts = replicate(dataset, args.out, **given(args, *RUNNING))
    if facts["no_ratings"]:
        print(f"KL-Mat is left out, since it needs ratings. {facts['no_ratings']}")
    print(f"The report is {args.out / 'report.html'}, with its figures and tables beside it.")
