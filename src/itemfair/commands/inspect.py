"""Show how a file of interactions is read."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from itemfair.commands.flags import add_reading_flags, reading_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="text, gzip or Parquet")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_flags(parser)


def run(args: Namespace) -> None:
    from itemfair.reading.describe import as_text, describe
    from itemfair.reading.reader import read_interactions

    description = describe(read_interactions(args.file, **reading_options(args)))
    print(json.dumps(description, indent=2) if args.json else as_text(description))
