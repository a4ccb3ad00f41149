"""The flags for a shop's rules, which every command on lists takes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from itemfair.commands.flags import given


def add_rule_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("a shop's rules").add_argument
    add("--catalogue", type=Path, metavar="FILE", help="all items, also those that nobody chose")
    add("--max-per-group", type=int, metavar="N", help="the most items of one group in a list")
    add("--limits", type=Path, metavar="FILE", help="item or group, with at_least or at_most")
    add("--exclude", type=Path, metavar="FILE", help="items that no list may hold, one to a line")


def rule_options(args: Namespace) -> dict[str, Any]:
    """Return the flags that were given, as keywords of `rerank` and `evaluate`."""
    return given(args, "max_per_group", "limits", "exclude")


def read_rules(args: Namespace) -> dict[str, Any]:
    """Return the same and the catalogue, with the files read in the encoding that was given."""
    from itemfair.reading.groups import read_catalogue
    from itemfair.reading.limits import read_limits

    readers = {"catalogue": read_catalogue, "limits": read_limits, "exclude": read_catalogue}
    files = given(args, *readers).items()
    return rule_options(args) | {name: readers[name](file, args.encoding) for name, file in files}
