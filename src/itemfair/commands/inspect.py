"""Show how a file of interactions is read."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from itemfair.commands.flags import add_reading_flags, reading_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="text, JSON lines or Parquet")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.data.description import as_text, describe, first_rows
    from itemfair.reading.interactions import read_interactions

    data = read_interactions(args.file, **reading_options(args))
    description = describe(data) | {"first_rows": first_rows(data)}
    print(json.dumps(description, indent=2) if args.json else as_text(description))
