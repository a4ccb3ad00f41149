"""The flags that several commands share, such as those that say how to read a file."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

_READING = {
    "user": ("COLUMN", "the column of user ids, by name or by position from 1"),
    "item": ("COLUMN", "the column of item ids"),
    "value": ("COLUMN", "the column of ratings or counts; 'none' counts each row as 1"),
    "time": ("COLUMN", "the column of time stamps; 'none' keeps none"),
    "event": ("COLUMN", "the column that says what kind of event a row is; 'none' counts all"),
    "keep_events": ("KINDS", "the events that count as choices, such as purchase,cart"),
    "guests": (
        "IDS",
        "the user ids that stand for no user, such as 0,guest; 'none' if all are real",
    ),
    "name": ("COLUMN", "the column of item names"),
    "names": ("FILE", "a second file of item ids and names, such as movies.csv"),
    "names_id": ("COLUMN", "the column of item ids in that file"),
    "encoding": ("NAME", "the text encoding (default: utf-8)"),
    "delimiter": ("MARK", "what separates the fields, such as ';', '::' or 'tab'"),
    "decimal": ("MARK", "the decimal mark, '.' or ','"),
}
_SWITCHES = {
    "backslash": 'a quotation mark inside a field is written \\"',
    "adjacency": "each line is a user followed by their items",
    "skip_anonymous": "skip and count the rows that have no user",
    "skip_no_item": "skip and count the rows that have no item",
}
_EITHER = {
    "header": "whether a row names the columns",
    "fill_down": "whether a row with no user has the user above",
}
RUNNING = "cores", "configfile", "workflow_profile"
_ROLES = ("user", "item", "rank", "score")


def add_reading_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading (worked out from the file unless given)")
    for name, (metavar, text) in _READING.items():
        group.add_argument(_flag(name), metavar=metavar, help=text)
    for name, text in _SWITCHES.items():
        group.add_argument(_flag(name), action="store_true", default=None, help=text)
    for name, text in _EITHER.items():
        group.add_argument(_flag(name), action=BooleanOptionalAction, help=text)


def reading_options(args: Namespace) -> dict[str, Any]:
    """Return the flags that were given, as keywords of `read_interactions`."""
    return given(args, *_READING, *_SWITCHES, *_EITHER)


def add_running_flags(parser: ArgumentParser, settings: str) -> None:
    add = parser.add_argument
    add("--cores", "-c", metavar="N", help="how many to use (default: all)")
    add("--configfile", type=Path, metavar="FILE", help=settings)
    add("--workflow-profile", metavar="NAME", help="'slurm' to run on a cluster")


def add_list_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the lists' columns, by name or by position from 1")
    for role in _ROLES:
        group.add_argument(f"--list-{role}", metavar="COLUMN")


def list_options(args: Namespace) -> dict[str, Any]:
    """Return the flags as keywords of `read_lists`."""
    columns = {role: getattr(args, f"list_{role}") for role in _ROLES}
    layout = given(args, "encoding", "delimiter", "header", "decimal")
    return layout | columns | {"flag": "--list-{}"}


def given(args: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def share(text: str) -> float:
    """Read "2%" or "0.02"."""
    number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 <= number < 1:
        raise ArgumentTypeError(f"give a share below 100%, such as 2% or 0.02, not {text}")
    return number


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
