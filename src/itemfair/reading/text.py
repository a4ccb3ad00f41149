"""The rows of a text file, from one strict parse."""

import bz2
import csv
import gzip
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

from itemfair import capacity
from itemfair.errors import ItemfairError
from itemfair.reading.columns import is_usual
from itemfair.reading.layout import GAP, Layout, unaligned
from itemfair.tables import BOM

MAX_LINE = 2_000_000
_QUOTED = '"(?:[^"]++|"")*+"'
_PADDED = re.compile(rf"(?m)(?<![^\n{GAP}])[ \t]*+({_QUOTED})[ \t]*(?={GAP}|$)")
_ESCAPED_OR_END = re.compile(r"""(?<![^\n,\t])("'(?:[^"\n]++|"")*+")(?=[,\t\r])|\r\n?""")
_PACKERS = {"gzip": gzip, "xz": lzma, "bzip2": bz2}
_MAGIC = {"gzip": rb"\x1f\x8b", "xz": rb"\xfd7zXZ", "bzip2": rb"BZh\d1AY"}

Rows: TypeAlias = Iterator[tuple[int, list[str]]]  # the line on which each starts, and its fields


@dataclass(frozen=True)
class Dialect:
    """How a text file departs from a table in plain CSV.

    Attributes:
        adjacency: each line is a user, and then their items.
        backslash: a backslash, rather than a second mark, keeps a quotation mark inside a field.
        bare: quotation marks are plain text.
        lenient: a row with a wrong number of fields is skipped, as a doubt.
    """

    adjacency: bool = False
    backslash: bool = False
    bare: bool = False
    lenient: bool = False


def compression_of(start: bytes) -> str | None:
    return next((name for name, magic in _MAGIC.items() if re.match(magic, start)), None)


def read_blocks(path: Path, encoding: str, compression: str | None) -> Iterator[str]:
    """Yield the text in blocks of whole lines, and stop as soon as it passes a limit."""
    advice = "Give its encoding with --encoding, such as latin-1, cp1252 or utf-16."
    opener = _PACKERS[compression].open if compression else open
    lines = size = 0
    try:
        with opener(path, "rt", encoding=encoding, newline="") as file:
            while block := file.read(MAX_LINE // 2):
                block = _with_plain_line_ends(block + file.readline(MAX_LINE + 1)).removesuffix(
                    "\n"
                )
                lines += block.count("\n") + 1
                if "\0" in block:
                    raise ItemfairError(f"The file holds NUL, so is not {encoding} text. {advice}")
                if len(block.rpartition("\n")[2]) > MAX_LINE:
                    raise ItemfairError(f"Line {lines} is over {MAX_LINE:,} characters long.")
                block = (block if size else block.removeprefix(BOM)) + "\n"
                size += len(block.encode())
                capacity.require_room(lines, size)
                yield block
    except LookupError:
        raise ItemfairError(f"--encoding {encoding} is not a known text encoding.") from None
    except UnicodeError:
        raise ItemfairError(f"The file is not {encoding} text. {advice}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError) as error:
        raise ItemfairError(f"The {compression} file is damaged or cut short ({error}).") from None


def has_bom(path: Path, compression: str | None) -> bool:
    with (_PACKERS[compression].open if compression else open)(path, "rb") as file:
        return bool(file.read(3) == BOM.encode())


def _with_plain_line_ends(block: str) -> str:
    """End each line in a line feed. A cell that we have escaped keeps its carriage returns."""
    if "\"'" in block:
        return _ESCAPED_OR_END.sub(lambda found: found[1] or "\n", block)
    return block.replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, after its number."""
    lines = enumerate(chain.from_iterable(map(StringIO, blocks)), start=1)
    return ((number, line) for number, line in lines if line.strip())


def has_bare_quotes(blocks: Iterable[str], layout: Layout) -> bool:
    """Tell whether quotation marks are plain text, as between the tabs of HetRec's files.

    They are if one opens a field without closing it, while no line needs them to fit the table.
    """
    if layout.delimiter not in ("\t", "::"):
        return False
    lines = _lines(blocks, layout)
    head = [line for line in islice(lines, 100) if line.strip()]
    if 2 * sum(bool(_PADDED.search(line)) for line in head) > len(head):
        return False
    stray = False
    for line in chain(head, lines):
        if '"' in line:
            cells = [cell.strip() for cell in line.split(GAP)]
            if len(cells) < layout.width or any(cells[layout.width :]):
                return False
            stray = stray or any(c[:1] == '"' and not re.fullmatch(_QUOTED, c) for c in cells)
    return stray


def read_rows(blocks: Iterable[str], layout: Layout, dialect: Dialect, doubts: list[str]) -> Rows:
    """Yield each row that is not blank, and stop at the first that does not fit the table."""
    reader = csv.reader(
        _lines(blocks, layout),
        delimiter=GAP,
        quotechar=None if dialect.bare else '"',
        escapechar="\\" if dialect.backslash else None,
        strict=True,
    )
    mark, width, start = layout.delimiter, layout.width, layout.skip + 1
    line, skipped = start, []
    first_with: dict[int, int] = {}
    try:
        for row in reader:
            if not (text := "".join(row)).strip():
                pass
            elif len(row) == width or (len(row) > width and not any(row[width:])):
                first_with.setdefault(len(row), line)
                yield line, [cell.replace(GAP, mark) for cell in row] if GAP in text else row
            elif dialect.lenient:
                skipped.append(line)
            else:
                raise ItemfairError(f"Line {line} {_misfit(layout)}")
            line = start + reader.line_num
    except csv.Error:
        raise ItemfairError(
            f"Line {line} has a quotation mark out of place. Inside a quoted field, write it "
            'twice (""), or give --backslash if the file writes \\".'
        ) from None
    if skipped:
        doubts.append(f"Rows skipped: {len(skipped):,}. Line {skipped[0]} {_misfit(layout)}")
    if len(first_with) > 1 and not dialect.lenient:
        raise ItemfairError(
            f"Line {first_with[max(first_with)]} has more fields than line "
            f"{first_with[min(first_with)]}, so its cells may have slipped. Remove the {mark!r} at "
            "its end, or put a field that holds this mark in quotation marks."
        )


def read_adjacency(blocks: Iterable[str], delimiter: str | None, header: bool | None) -> Rows:
    """Yield a user and an item for each id on a line but the first, which is the user's."""
    marks = re.compile(re.escape(delimiter) if delimiter else r"[\s,;]")
    for row, (line, text) in enumerate(numbered_lines(blocks)):
        user, *items = (cell.strip().strip('"') for cell in marks.split(text.lstrip(" ")))
        if row or not (is_usual(user) if header is None else header):
            yield from ((line, [user, item]) for item in items if item)


def _misfit(layout: Layout) -> str:
    advice = "Put a field that holds this mark in quotation marks, or give another --delimiter."
    if layout.uneven:
        advice = "If each line is a user followed by their items, give --adjacency."
    return (
        f"does not have the table's {layout.width} fields, split at {layout.delimiter!r}. {advice}"
    )


def _lines(blocks: Iterable[str], layout: Layout) -> Iterator[str]:
    """Return the lines of data, with `GAP` for the delimiter and no padding around quotes."""
    blocks = map(unaligned, blocks) if layout.aligned else blocks
    texts = (block.replace(layout.delimiter, GAP) for block in blocks)
    texts = (_PADDED.sub(r"\1", t) if re.search(r'"(?:[ \t]|(?<=[ \t]"))', t) else t for t in texts)
    return islice(chain.from_iterable(map(StringIO, texts)), layout.skip, None)
