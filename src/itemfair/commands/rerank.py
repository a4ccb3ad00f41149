"""Make any model's lists more even, at a strength or within a budget of accuracy."""

import gzip
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from itemfair.commands.flags import (
    add_list_flags,
    add_reading_flags,
    check_group_flags,
    given,
    list_options,
    reading_options,
    share,
)
from itemfair.errors import ItemfairError

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("candidates", type=Path, metavar="CANDIDATES", help="user, item, and rank or score")
    add("--out", type=Path, metavar="FILE", required=True, help="CSV, or .tsv, .gz or .parquet")
    add("--n", type=int, default=20, metavar="N", help="the length of a list (default: 20)")
    add("--groups", type=Path, metavar="FILE", help="each item's one seller, author or genre")
    add("--group", metavar="COLUMN", help="the column of groups in that file")
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("--strength", type=float, metavar="S", help="how hard to pull; 0.1 is a fair start")
    either("--max-loss", type=share, metavar="2%", help="the share of validation NDCG to give up")
    add = parser.add_argument_group("with --strength").add_argument
    add("--scale", choices=("none", "all", "user"), help="whose mean score is 1 (default: user)")
    add("--power", type=int, metavar="P", help="2 or 3 spares the first places (default: 1)")
    add = parser.add_argument_group("with --max-loss").add_argument
    add("--train", type=Path, metavar="FILE", help="what the candidates were made from")
    add("--validation", type=Path, metavar="FILE", help="held-out interactions")
    add_list_flags(parser)
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.outputs import check_ours, deliver
    from itemfair.reading.groups import read_memberships
    from itemfair.reading.lists import read_lists
    from itemfair.reading.reader import read_interactions
    from itemfair.reranking.rerank import rerank

    _check_flags(args)
    check_ours(args.out.parent, [args.out.name])
    candidates = read_lists(args.candidates, **list_options(args))
    options = given(args, "n", "strength", "scale", "power", "max_loss")
    for part, file in given(args, "train", "validation").items():
        options[part] = read_interactions(file, **reading_options(args))
    if args.groups:
        options["groups"] = read_memberships(args.groups, args.group, args.encoding)
    lists = rerank(candidates, **options)
    deliver(args.out.parent, {args.out.name: _content(lists, args.out.name.lower())})

    facts = lists.attrs
    print(f"Used --strength {facts['strength']} --scale {facts['scale']} --power {facts['power']}.")
    if (loss := facts.get("validation_loss")) is not None:
        change = f"{'falls' if loss > 0 else 'rises'} by {abs(loss):.2%}"
        print(f"Validation NDCG@{args.n} {change}; the budget is a fall of {args.max_loss:.2%}.")
    print(f"The certified gap to the optimum is {facts['gap']:.3%} of the plain lists' score.")
    print(f"Wrote {len(candidates.users):,} lists to {args.out}.")


def _check_flags(args: Namespace) -> None:
    check_group_flags(args)
    if len(given(args, "max_loss", "train", "validation")) not in (0, 3):
        raise ItemfairError("--max-loss, --train and --validation go together. Give all, or none.")
    if args.max_loss is not None and given(args, "scale", "power"):
        raise ItemfairError("--max-loss chooses the scale and the power. Leave those flags out.")
    for file in given(args, "candidates", "groups", "train", "validation", "names").values():
        if args.out.exists() and Path(file).exists() and args.out.samefile(file):
            raise ItemfairError(f"This would overwrite {file}, an input. Choose another --out.")


def _content(lists: "pd.DataFrame", name: str) -> bytes:
    """Write ids exactly as they are, and scores in full, so that they are read back the same."""
    if name.endswith(".parquet"):
        return lists.to_parquet(index=False)
    if name.endswith(".gz"):
        return gzip.compress(_content(lists, name.removesuffix(".gz")), 6, mtime=0)
    mark = "\t" if name.endswith(".tsv") else ","
    return lists.to_csv(sep=mark, index=False, lineterminator="\n").encode()
