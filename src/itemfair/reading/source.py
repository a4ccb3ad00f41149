"""A text or Parquet file as a table of text that DuckDB can query."""

import glob
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from itemfair import limits
from itemfair.errors import ItemfairError
from itemfair.reading import text
from itemfair.reading.layout import Layout, find_layout
from itemfair.storage import PathLike

_SAMPLE_ROWS = 1000
_WORKING_MEMORY = 10**9  # DuckDB moves what is more to disk
_MISPLACED_QUOTE = 'has a quotation mark out of place. Inside a quoted field, write it twice ("").'
# DuckDB's trim() leaves tabs.
_UNPADDED = r"CREATE MACRO unpadded(cell) AS regexp_replace(cell, '^[\t\pZ]+|[\t\pZ]+$', '', 'g')"


@dataclass(frozen=True)
class Table:
    """A file, open as the view `source` with the text columns c0, c1 and so on.

    Attributes:
        place: names the place in the file of a row, counted from 1.
        typed: the columns that the file stores as something other than text.
    """

    db: duckdb.DuckDBPyConnection
    header: list[str] | None
    rows: int
    place: Callable[[int], str]
    notes: dict[str, Any]
    doubts: tuple[str, ...] = ()
    typed: frozenset[int] = frozenset()

    def sample(self) -> list[list[str]]:
        """Return the first cells of each column."""
        rows = self.db.execute(
            f"SELECT left(COLUMNS(*), 100) FROM source LIMIT {_SAMPLE_ROWS}"
        ).fetchall()
        return [list(column) for column in zip(*rows, strict=True)]

    def find(self, column: int, texts: str) -> tuple[str, str] | None:
        """Return the place and text of a column's first cell among those that a query selects."""
        if not self.db.execute(f"{texts} LIMIT 1").fetchall():
            return None
        return self.first(column, f"c{column} IN ({texts})")

    def first(self, column: int, condition: str, *arguments: str) -> tuple[str, str] | None:
        """Return the place of the first row that meets a condition, and its cell in a column."""
        found = self.db.execute(
            f"SELECT n, c{column} FROM (SELECT row_number() OVER () AS n, * FROM source) "
            f"WHERE {condition} ORDER BY n LIMIT 1",
            arguments,
        ).fetchone()
        return (self.place(found[0]), found[1][:60]) if found else None


@contextmanager
def open_table(
    path: PathLike,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    wanted: Sequence[str] = (),
) -> Iterator[Table]:
    """Open a file by its content. Every error inside the block gets the file's name in front.

    DuckDB only ever sees a copy or a link in a scratch folder, because it would take the file's
    own name for a pattern or a URL.
    """
    file = Path(path)
    try:
        if not file.is_file():
            raise ItemfairError(
                "This is not a file." if file.exists() else "There is no such file."
            )
        text.require_room(size=file.stat().st_size)
        with file.open("rb") as stream:
            magic = stream.read(5)
        if magic.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise ItemfairError("This is a workbook or a zip file. Save it as CSV, or unpack it.")
        with TemporaryDirectory(prefix="itemfair-") as scratch, _connect(scratch) as db:
            copy = Path(scratch, "table")
            if magic == b"PAR1\x15":
                copy.symlink_to(file.resolve())
                table = _parquet_table(db, copy)
            else:
                packed = magic.startswith(b"\x1f\x8b")
                blocks = text.read_blocks(file, encoding or "utf-8", packed=packed)
                head = next(blocks, "")
                layout = find_layout(head, delimiter, header, wanted)
                text.require_room(columns=layout.width)
                marks = text.write_copy(chain([head], blocks), layout, copy)
                table = _text_table(db, copy, layout, marks)
                table.notes.update(gzip=packed, encoding=encoding or "utf-8")
            if not table.rows:
                raise ItemfairError("The file is empty but for its header.")
            yield table
    except ItemfairError as error:
        raise ItemfairError(f"{file}: {error}") from None
    except (OSError, duckdb.Error) as error:
        reason = str(error).partition("\n")[0]
        raise ItemfairError(f"{file}: The file could not be read. {reason}") from error


def _connect(scratch: str) -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": f"{min(_WORKING_MEMORY, limits.available_memory() // 2)}B",
            "temp_directory": scratch,
            "threads": 2,
        }
    )
    return db.execute(f"SET enable_progress_bar = false; {_UNPADDED}")


def _parquet_table(db: duckdb.DuckDBPyConnection, link: Path) -> Table:
    file = db.read_parquet(glob.escape(str(link)), hive_partitioning=False)
    text.require_room(len(file), columns=len(file.columns))
    rows = _show(file)
    typed = frozenset(i for i, kind in enumerate(file.types) if str(kind) != "VARCHAR")
    return Table(db, file.columns, rows, "Row {}".format, {"format": "parquet"}, typed=typed)


def _text_table(
    db: duckdb.DuckDBPyConnection, copy: Path, layout: Layout, marks: text.Marks
) -> Table:
    def parse(quote: str) -> int:
        file = db.read_csv(
            glob.escape(str(copy)),
            auto_detect=False,
            header=False,
            hive_partitioning=False,
            delimiter=layout.delimiter,
            quotechar=quote,
            escapechar=quote,
            parallel=not (quote and marks.quotes),  # a thread may start inside a quoted field
            columns={f"c{i}": "VARCHAR" for i in range(layout.width)},
        )
        return _show(file)

    # Some programs quote fields between tabs. Others, as for HetRec, write quotation marks bare.
    # The reading with more rows is right, since a bare mark taken for a quote swallows lines.
    may_be_bare = marks.quotes and not marks.mostly_quoted and layout.delimiter in ("\t", "::")
    quotes = ['"', ""] if may_be_bare else ['"']
    counts, faults = {}, []
    for quote in quotes:
        try:
            counts[quote] = parse(quote)
        except duckdb.InvalidInputException as error:
            if not (row := re.search(r"CSV Error on Line: (\d+)", str(error))):
                raise
            line = text.find_line(copy, layout, quote, int(row[1]), count_blank=True)
            faults.append((line, _explain(str(error), layout)))
    if not counts:
        raise ItemfairError("Line {} {}".format(*max(faults)))
    quote = max(counts, key=counts.__getitem__)
    if quote != quotes[-1] or faults:
        parse(quote)

    line_of = partial(text.find_line, copy, layout, quote, count_blank=False)
    notes = {
        "format": "text",
        "delimiter": layout.delimiter,
        "bare_quotes": not quote,
        "title_lines": layout.titles,
    }
    doubts = layout.doubts
    if marks.open_ends or (quote and marks.quotes):
        # DuckDB is silent about a quotation mark that is open at the end, where it drops the rest
        # of the file, and about fields too many that are empty.
        rows, longest = text.survey(copy, layout, quote)
        if counts[quote] < rows:
            raise ItemfairError(f"Line {line_of(rows)} {_MISPLACED_QUOTE}")
        if longest:
            doubts += (
                f"Line {line_of(longest)} has more fields than others. The empty ones at its end "
                f"were ignored; if a field holds {layout.delimiter!r}, put it in quotation marks.",
            )
    return Table(
        db, layout.header, counts[quote], lambda row: f"Line {line_of(row)}", notes, doubts
    )


def _show(file: duckdb.DuckDBPyRelation) -> int:
    """Make a relation the view `source`, and count its rows."""
    cells = (f"coalesce(#{i + 1}::VARCHAR, '') AS c{i}" for i in range(len(file.columns)))
    file.project(", ".join(cells)).create_view("source")
    return len(file)


def _explain(message: str, layout: Layout) -> str:
    if "Expected Number of Columns" in message:
        return (
            f"does not have the table's {layout.width} fields, split at {layout.delimiter!r}. "
            "Put a field that holds this mark in quotation marks, or give another --delimiter."
        )
    if "unterminated quote" in message:
        return _MISPLACED_QUOTE
    return "is too long, or has a quotation mark that is never closed."
