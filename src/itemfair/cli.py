"""The itemfair command."""

import argparse
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import TextIO

from itemfair import __version__
from itemfair.errors import explain

_COMMANDS = ("reproduce", "replicate", "inspect", "audit", "evaluate", "rerank", "frontier")


def main(argv: Sequence[str] | None = None) -> int:
    try:
        try:
            return _run(argv)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        _discard(sys.stdout)
        return 128 + signal.SIGPIPE


def _run(argv: Sequence[str] | None) -> int:
    parser = _parser()
    args, rest = parser.parse_known_args(argv)
    if rest and args.command != "reproduce":
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    args.rest = rest
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            args.run(args)
    except KeyboardInterrupt:
        _say("error", "Interrupted. The same command carries on from here.")
        return 130
    except Exception as error:
        if isinstance(error, BrokenPipeError) or (message := explain(error)) is None:
            raise
        _say("error", message)
        return 1
    return 0


def _say(kind: str, message: object) -> None:
    try:
        print(f"{kind}: {message}", file=sys.stderr)
    except BrokenPipeError:  # the work goes on, though nobody listens
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Send the rest nowhere, or Python would complain of the closed pipe as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="itemfair", description="Fairness to items in recommenders."
    )
    parser.add_argument("--version", action="version", version=f"itemfair {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        module = import_module(f"itemfair.commands.{name}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser
