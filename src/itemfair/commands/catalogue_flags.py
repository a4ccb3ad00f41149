"""The flags for a shop's items, groups and rules, which every command on lists takes."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from itemfair.commands.flags import given
from itemfair.errors import ItemfairError

FILES = "catalogue", "groups", "limits", "exclude"


def add(parser: ArgumentParser, rules: bool = True) -> None:
    flag = parser.add_argument_group("a shop's items").add_argument
    flag("--catalogue", type=Path, metavar="FILE", help="all items, also those that nobody chose")
    flag("--groups", type=Path, metavar="FILE", help="each item's seller, author or genre")
    flag("--group", metavar="COLUMN", help="the column of groups in that file")
    flag("--fill-groups", action=BooleanOptionalAction, help="whether an empty one is that above")
    if not rules:
        parser.set_defaults(max_per_group=None, limits=None, exclude=None)
        return
    flag = parser.add_argument_group("a shop's rules").add_argument
    flag("--max-per-group", type=int, metavar="N", help="the most items of one group in a list")
    flag("--limits", type=Path, metavar="FILE", help="item or group, with at_least or at_most")
    flag("--exclude", type=Path, metavar="FILE", help="items that no list may hold, one to a line")


def check(args: Namespace) -> None:
    if args.group and not args.groups:
        raise ItemfairError("--group names a column of the file of groups. Give it with --groups.")


def keywords(args: Namespace) -> dict[str, Any]:
    """Return the flags as keywords of `rerank` and `evaluate`, with the files read."""
    from itemfair.reading.catalogue import read_tables

    options = given(args, "encoding", "group", "fill_groups")
    return given(args, "max_per_group") | read_tables(given(args, *FILES), **options)
