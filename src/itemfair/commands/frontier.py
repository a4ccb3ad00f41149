"""Compare re-rankers on a model's candidates, at equal losses of accuracy."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from itemfair.commands import catalogue_flags
from itemfair.commands.flags import (
    add_list_flags,
    add_reading_flags,
    given,
    list_options,
    reading_options,
    share,
)
from itemfair.registry import ALL, RERANKERS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("candidates", type=Path, metavar="CANDIDATES", help="each user's best items, with scores")
    add("--train", type=Path, metavar="FILE", required=True, help="what the model was fitted on")
    add("--test", type=Path, metavar="FILE", required=True, help="the held-out interactions")
    add("--n", type=int, default=20, metavar="N", help="the length of a list (default: 20)")
    ways = f"any of {', '.join(RERANKERS)}; {ALL}, the default; or module.Class for one of yours"
    add("--rerankers", nargs="+", metavar="NAME", help=ways)
    losses = "the losses of NDCG at which to compare (default: 2%% 5%%)"
    add("--losses", nargs="+", type=share, metavar="SHARE", help=losses)
    add("--keep-seen", action="store_true", help="allow items that the user already has")
    add("--out", type=Path, metavar="DIR", help="where to write the tables and the plot")
    catalogue_flags.add(parser, rules=False)
    add_list_flags(parser)
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.outputs import Destination
    from itemfair.reading.interactions import read_interactions
    from itemfair.reading.lists import read_lists
    from itemfair.report.frontier import FILES, frontier_files, loss_grid
    from itemfair.tuning.frontier import frontier, named_rerankers

    catalogue_flags.check(args)
    named_rerankers(args.rerankers or ALL)  # a wrong name is told before any file is read
    inputs = given(args, "candidates", "train", "test", "names", *catalogue_flags.FILES)
    if out := args.out and Destination("frontier", args.out, inputs.values()):
        out.check(FILES)
    train, test = (read_interactions(f, **reading_options(args)) for f in (args.train, args.test))
    candidates = read_lists(args.candidates, **list_options(args))
    options = given(args, "n", "rerankers", "losses", "keep_seen")
    result = frontier(candidates, test, train=train, **options, **catalogue_flags.keywords(args))
    if out:
        out.deliver(frontier_files(result))
    print(loss_grid(result.at_loss).to_string(index=False))
    if out:
        print(f"\nThe plot is {args.out / 'frontier.png'}; its tables are beside it.")
