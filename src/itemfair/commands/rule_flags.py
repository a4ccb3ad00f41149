"""The flags for a shop's rules, which every command on lists takes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from itemfair.commands.flags import given


def add_rule_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("a shop's rules").add_argument
    add("--max-per-group", type=int, metavar="N", help="the most items of one group in a list")
    add("--limits", type=Path, metavar="FILE", help="item or group, with at_least or at_most")
    add("--exclude", type=Path, metavar="FILE", help="items that no list may hold, one to a line")


def rule_options(args: Namespace) -> dict[str, Any]:
    """Return the flags that were given, as keywords of `rerank` and `evaluate`."""
    return given(args, "max_per_group", "limits", "exclude")
