"""A plain copy of a text file for DuckDB to read, and the way back to the file's own lines.

In the copy the text is UTF-8, lines end in LF, blank rows are empty lines and quoted fields have no
padding. DuckDB is strict about all four, and it numbers rows where a user needs lines.
"""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from itemfair import limits
from itemfair.errors import ItemfairError
from itemfair.reading.layout import Layout, split

MAX_LINE = 2**20
MAX_COLUMNS = 1000
_BYTES_PER_ROW = 100


def require_room(rows: int = 0, size: int = 0, columns: int = 0) -> None:
    """Refuse a file that has too many rows, bytes or columns."""
    remedy = "Keep a sample of the users, or fewer columns."
    if size > limits.MAX_FILE_BYTES:
        raise ItemfairError(
            f"The file is above the limit of {limits.MAX_FILE_BYTES / 1e9:g} GB, unpacked. {remedy}"
        )
    if columns > MAX_COLUMNS:
        raise ItemfairError(
            f"The file is above the limit of {MAX_COLUMNS:,} columns. Write one row for each "
            "interaction, with a user, an item and a value."
        )
    if rows > limits.MAX_INTERACTIONS:
        raise ItemfairError(
            f"The file is above the limit of {limits.MAX_INTERACTIONS:,} rows. {remedy}"
        )
    limits.require_memory(rows * _BYTES_PER_ROW, f"Reading {rows:,} rows or more", remedy)


def read_blocks(path: Path, encoding: str, *, packed: bool) -> Iterator[str]:
    """Yield the text in blocks of whole lines, and stop as soon as it passes a limit."""
    advice = "Give its encoding with --encoding, such as latin-1, cp1252 or utf-16."
    lines = size = 0
    try:
        with (gzip.open if packed else open)(path, "rt", encoding=encoding) as file:
            while block := file.read(MAX_LINE):
                block += (rest := file.readline(MAX_LINE))
                if "\0" in block:
                    raise ItemfairError(f"The file holds NUL, so is not {encoding} text. {advice}")
                if len(rest) == MAX_LINE:
                    line = lines + block.count("\n", 0, -1) + 1
                    raise ItemfairError(f"Line {line} is over {MAX_LINE:,} characters long.")
                block = block if size else block.removeprefix("\ufeff")
                lines, size = lines + block.count("\n"), size + len(block.encode())
                require_room(lines, size)
                yield block if block.endswith("\n") else block + "\n"
    except LookupError:
        raise ItemfairError(f"--encoding {encoding} is not a known text encoding.") from None
    except UnicodeError:
        raise ItemfairError(f"The file is not {encoding} text. {advice}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ItemfairError(f"The gzip file is damaged or cut short ({error}).") from None


class Marks(NamedTuple):
    """What the rows hold.

    Attributes:
        quotes: any quotation mark.
        mostly_quoted: a field wholly in quotation marks, in most of the first rows.
        open_ends: a delimiter at the end of any line.
    """

    quotes: bool
    mostly_quoted: bool
    open_ends: bool


def write_copy(blocks: Iterable[str], layout: Layout, copy: Path) -> Marks:
    """Write the rows of data, line for line."""
    mark = re.escape(layout.delimiter)
    padding = {" ": "(?!)", "\t": " "}.get(layout.delimiter, "[ \t]")
    blank = re.compile(rf'\n(?:[ \t\xa0]|""|{mark})++(?=\n)')
    field = '"(?:[^"]|"")*+"'
    quoted = re.compile(rf"(?m)(?:^|(?<={mark})){padding}*+({field}){padding}*(?={mark}|$)")
    skip, quotes, open_ends = layout.skip, False, False
    with copy.open("w", encoding="utf-8", newline="") as file:
        for block in blocks:
            rows = blank.sub("\n", "\n" + block.split("\n", skip)[-1])[1:]
            if '"' in rows and re.search(f'{padding}"', rows):
                rows = quoted.sub(r"\1", rows)
            file.write(rows)
            skip, quotes = 0, quotes or '"' in rows
            open_ends = open_ends or f"{layout.delimiter}\n" in rows
    with copy.open(encoding="utf-8") as file:
        first = [bool(quoted.search(line)) for line in islice(file, 100) if line != "\n"]
    return Marks(quotes, 2 * sum(first) > len(first), open_ends)


def survey(copy: Path, layout: Layout, quote: str) -> tuple[int, int | None]:
    """Count the rows without DuckDB, and find the first that has more fields than another."""
    rows = 0
    first_with: dict[int, int] = {}
    with copy.open(encoding="utf-8") as file:
        try:
            for fields in filter(None, split(file, layout.delimiter, quote)):
                rows += 1
                first_with.setdefault(len(fields), rows)
        except csv.Error:  # a field without end
            rows += 1
    return rows, first_with[max(first_with)] if len(first_with) > 1 else None


def find_line(copy: Path, layout: Layout, quote: str, row: int, *, count_blank: bool) -> int:
    """Return the line of the user's file on which a row, counted from 1, starts."""
    with copy.open(encoding="utf-8") as file:
        line = layout.skip

        def counted() -> Iterator[str]:
            nonlocal line
            for text in file:
                line += 1
                yield text

        rows = split(counted(), layout.delimiter, quote)
        while row > 1:
            row -= bool(next(rows, True)) or count_blank
        for text in file:
            if count_blank or text != "\n":
                break
            line += 1
    return line + 1
