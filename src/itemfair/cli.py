"""The itemfair command."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from itemfair import __version__
from itemfair.errors import explain

_COMMANDS = ("reproduce", "inspect", "audit", "evaluate", "rerank")


def main(argv: Sequence[str] | None = None) -> int:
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
        if (message := explain(error)) is None:
            raise
        _say("error", message)
        return 1
    return 0


def _say(kind: str, message: object) -> None:
    print(f"{kind}: {message}", file=sys.stderr)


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
