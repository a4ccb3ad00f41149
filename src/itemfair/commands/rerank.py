"""Re-rank any model's lists, so that they serve more items and obey a shop's rules."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from itemfair.commands import catalogue_flags
from itemfair.commands.flags import (
    add_list_flags,
    add_reading_flags,
    given,
    list_options,
    reading_options,
    share,
)
from itemfair.errors import ItemfairError

if TYPE_CHECKING:
    import pandas as pd

    from itemfair.reranking.reranker import Reranker

_AIMS = "strength", "max_loss", "objective", "shares"
_SHARES = "items", "equal", "demand"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("candidates", type=Path, metavar="CANDIDATES", help="user, item, and rank or score")
    add("--out", type=Path, metavar="FILE", required=True, help="CSV, or .tsv, .gz or .parquet")
    add("--table", type=Path, metavar="FILE", help="also write each item's boost and price")
    add("--n", type=int, default=20, metavar="N", help="the length of a list (default: 20)")
    add("--train", type=Path, metavar="FILE", help="what the candidates were made from")
    add("--validation", type=Path, metavar="FILE", help="held-out interactions")
    add("--keep-seen", action="store_true", help="let lists hold their users' training items")
    aim = parser.add_argument_group("the aim")
    add = aim.add_mutually_exclusive_group().add_argument
    add("--max-loss", type=share, metavar="2%", help="the share of validation NDCG to give up")
    add("--strength", type=float, metavar="S", help="how hard to pull; for kl, 0.1 is a fair start")
    add = aim.add_argument
    add(
        "--objective",
        choices=("takers", "kl", "gini"),
        help="default: takers with --max-loss, else kl",
    )
    add("--across", choices=("groups", "items"), help="what to balance (default: any groups)")
    add("--shares", metavar="TARGET", help=f"{', '.join(_SHARES)}, or a file of group and share")
    add("--spare-light", action=BooleanOptionalAction, help="weigh users with little history more")
    add = parser.add_argument_group("with --strength, for kl and gini").add_argument
    add("--scale", choices=("none", "all", "user"), help="whose mean score is 1 (default: user)")
    add("--power", type=int, metavar="P", help="2 or 3 spares the first places (default: 1)")
    catalogue_flags.add(parser)
    add_list_flags(parser)
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.outputs import Destination
    from itemfair.reading.interactions import read_interactions
    from itemfair.reading.limits import read_shares
    from itemfair.reading.lists import read_lists
    from itemfair.reranking.reranker import Reranker
    from itemfair.tables import table_bytes

    _check_flags(args)
    files = "candidates", "train", "validation", "names", "shares", *catalogue_flags.FILES
    inputs = given(args, *files).values()
    outs = {
        f: Destination("rerank", f.parent, inputs) for f in given(args, "out", "table").values()
    }
    for file, out in outs.items():
        out.check([file.name])

    options = given(args, "n", *_AIMS, "scale", "power", "spare_light", "across", "keep_seen")
    if args.shares and args.shares not in _SHARES:
        options["shares"] = read_shares(args.shares, args.encoding)
    model = Reranker(**options, **catalogue_flags.keywords(args))
    candidates = read_lists(args.candidates, **list_options(args))
    train, validation = (
        file and read_interactions(file, **reading_options(args))
        for file in (args.train, args.validation)
    )
    lists = model.fit_transform(candidates, train=train, validation=validation)
    for file, out in outs.items():
        table = _one_kind_of_id(lists if file == args.out else model.table())
        out.deliver({file.name: table_bytes(table, file.name, exact=True)})
    print(*_summary(model), f"Wrote {lists.user.nunique():,} lists to {args.out}.", sep="\n")


def _check_flags(args: Namespace) -> None:
    catalogue_flags.check(args)
    if not given(args, *_AIMS, "max_per_group", "limits", "exclude"):
        raise ItemfairError(
            "Say what to do: give --max-loss, --strength, an --objective or a rule."
        )
    if args.max_loss is not None and not (args.train and args.validation):
        raise ItemfairError("--max-loss, --train and --validation go together. Give all three.")
    if args.max_loss is not None and given(args, "scale", "power"):
        raise ItemfairError("--max-loss chooses the scale and the power. Leave those flags out.")
    if args.table and args.limits:
        raise ItemfairError(
            "A table cannot count the places that --limits bound. Leave out one of the two flags; "
            "or serve from itemfair.Reranker, which counts."
        )
    if args.table and args.table.resolve() == args.out.resolve():
        raise ItemfairError("--out and --table name the same file. Give each its own.")


def _one_kind_of_id(table: "pd.DataFrame") -> "pd.DataFrame":
    """A rule can add text to ids that are numbers, and a column of Parquet cannot hold both."""
    items = table["item"].infer_objects()
    return table.assign(item=items.astype(str) if items.dtype == object else items)


def _summary(model: "Reranker") -> Iterator[str]:
    yield f"Used {' '.join(_flag(*setting) for setting in model.chosen_.items())}."
    for step, cost in model.costs_.iterrows():
        name = _flag(step, True) if step != model.chosen_["objective"] else f"The objective {step}"
        ndcg = f", and {cost.ndcg:.2%} of their validation NDCG" * (
            model.validation_loss_ is not None
        )
        yield f"{name} costs {cost.score:.2%} of the plain lists' score{ndcg}."
    if model.max_loss is not None and (loss := model.validation_loss_) is not None:
        yield (
            f"Through the objective, validation NDCG@{model.n} {'falls' if loss > 0 else 'rises'} "
            f"by {abs(loss):.2%}, give or take {model.validation_error_:.2%}; the budget is a fall "
            f"of {model.max_loss:.2%}."
        )
    if model.short_lists_:
        yield f"Lists cut short for want of candidates: {model.short_lists_:,}."
    yield f"The certified gap to the optimum is {model.gap_:.3%} of the plain lists' score."


def _flag(name: str, value: Any) -> str:
    name = name.replace("_", "-")
    return f"--{'no-' * (not value)}{name}" if isinstance(value, bool) else f"--{name} {value}"
