"""The itemfair command."""

import argparse
import json
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from itemfair import __version__
from itemfair.errors import explain

_READING = {
    "user": ("COLUMN", "the column of user ids, by name or by position from 1"),
    "item": ("COLUMN", "the column of item ids"),
    "value": ("COLUMN", "the column of ratings or counts; 'none' counts each row as 1"),
    "name": ("COLUMN", "the column of item names"),
    "names": ("FILE", "a second file of item ids and names, such as movies.csv"),
    "encoding": ("NAME", "the text encoding (default: utf-8)"),
    "delimiter": ("MARK", "what separates the fields, such as ';', '::' or 'tab'"),
    "decimal": ("MARK", "the decimal mark, '.' or ','"),
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args, rest = parser.parse_known_args(argv)
    if rest and args.run is not _reproduce:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            args.run(args, rest)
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


# Each command imports what it needs, so that --help answers at once.


def _reproduce(args: argparse.Namespace, rest: list[str]) -> None:
    from itemfair.pipeline.launch import reproduce

    reproduce(args.demo, args.data_dir, args.directory, rest)


def _inspect(args: argparse.Namespace, rest: list[str]) -> None:
    from itemfair.data.describe import as_text, describe
    from itemfair.data.reader import read_interactions

    description = describe(read_interactions(args.file, **_given(args, *_READING, "header")))
    print(json.dumps(description, indent=2) if args.json else as_text(description))


def _audit(args: argparse.Namespace, rest: list[str]) -> None:
    from itemfair.pipeline.launch import audit

    dataset = _given(args, *_READING, "header", "min_item_users", "min_user_items", "ranks")
    files = {"path": args.file, "names": args.names}
    dataset |= {key: str(Path(file).absolute()) for key, file in files.items() if file}
    running = _given(args, "cores", "configfile", "workflow_profile")
    audit(
        dataset, args.out, [f"--{key.replace('_', '-')}={value}" for key, value in running.items()]
    )
    print(f"The report is {args.out / 'report.html'}; its tables are beside it.")


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="itemfair", description="Fairness to items in recommenders."
    )
    parser.add_argument("--version", action="version", version=f"itemfair {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, run: Any, summary: str, epilog: str = "") -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=summary, description=summary, epilog=epilog, allow_abbrev=False
        )
        added.set_defaults(run=run)
        return added

    reproduce = command(
        "reproduce",
        _reproduce,
        "regenerate the papers' figures, the verdicts and the report",
        "Targets: paper, pca, klmat, checks, report, audit; by default, all. Any other argument "
        "goes to Snakemake, such as --cores 2.",
    )
    reproduce.add_argument("--demo", action="store_true", help="use synthetic data, offline")
    reproduce.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="the GroupLens archives, packed or not, in place of a download (or ITEMFAIR_DATA)",
    )
    reproduce.add_argument(
        "--directory", "-d", type=Path, default=Path(), metavar="DIR", help="where to work"
    )

    inspect = command("inspect", _inspect, "show how a file of interactions is read")
    inspect.add_argument("--json", action="store_true", help="print JSON")

    audit = command("audit", _audit, "run the analyses on your own data")
    audit.add_argument("--out", type=Path, metavar="DIR", required=True, help="where to write")
    audit.add_argument(
        "--ranks", type=int, nargs="+", metavar="R", help="the ranks to try (default: 2 to 128)"
    )
    audit.add_argument("--min-item-users", type=int, metavar="N", help="drop items with fewer")
    audit.add_argument("--min-user-items", type=int, metavar="N", help="then users with fewer")
    audit.add_argument("--cores", "-c", metavar="N", help="how many to use (default: all)")
    audit.add_argument("--configfile", metavar="FILE", help="other `seed` or `comparison` settings")
    audit.add_argument("--workflow-profile", metavar="NAME", help="'slurm' to run on a cluster")

    for reader in inspect, audit:
        reader.add_argument("file", type=Path, metavar="FILE", help="text, gzip or Parquet")
        group = reader.add_argument_group("reading (worked out from the file unless given)")
        for name, (metavar, text) in _READING.items():
            group.add_argument(f"--{name}", metavar=metavar, help=text)
        group.add_argument(
            "--header",
            action=argparse.BooleanOptionalAction,
            help="whether a row names the columns",
        )
    return parser
