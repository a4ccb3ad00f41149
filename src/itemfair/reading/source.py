"""A text or Parquet file as a table of text."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from itemfair import limits
from itemfair.errors import ItemfairError
from itemfair.reading import text
from itemfair.reading.cells import Cells, as_text
from itemfair.reading.layout import find_layout
from itemfair.storage import PathLike

_SAMPLE_ROWS = 1000
_BATCH_CELLS = 2**15


@dataclass(frozen=True)
class Table:
    """A file whose layout is known.

    Attributes:
        sample: the first cells of each column.
        read: parses the file, and returns the columns at some positions.
        doubts: what the user should check. `read` may add to them.
        typed: the columns that the file stores as something other than text.
    """

    header: list[str] | None
    sample: list[list[str]]
    read: Callable[[Sequence[int]], dict[int, Cells]]
    notes: dict[str, Any]
    doubts: list[str] = field(default_factory=list)
    typed: frozenset[int] = frozenset()


@contextmanager
def open_table(
    path: PathLike,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    wanted: Sequence[str] = (),
) -> Iterator[Table]:
    """Open a file by its content. Every error inside the block gets the file's name in front."""
    file = Path(path)
    try:
        if not file.is_file():
            raise ItemfairError(
                "This is not a file." if file.exists() else "There is no such file."
            )
        limits.require_room(size=file.stat().st_size)
        with file.open("rb") as stream:
            magic = stream.read(5)
            if magic.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
                raise ItemfairError(
                    "This is a workbook or a zip file. Save it as CSV, or unpack it."
                )
            if magic == b"PAR1\x15":
                table = _parquet_table(parquet.ParquetFile(stream))
            else:
                encoding, packed = encoding or "utf-8", magic.startswith(b"\x1f\x8b")
                blocks = partial(text.read_blocks, file, encoding, packed=packed)
                table = _text_table(blocks, delimiter, header, wanted)
                table.notes.update(gzip=packed, encoding=encoding)
            if not any(table.sample):
                raise ItemfairError("The file is empty but for its header.")
            yield table
    except ItemfairError as error:
        raise ItemfairError(f"{file}: {error}") from None
    except (OSError, pa.ArrowException) as error:
        reason = str(error).partition("\n")[0]
        raise ItemfairError(f"{file}: The file could not be read. {reason}") from error


def _parquet_table(file: parquet.ParquetFile) -> Table:
    names = file.schema_arrow.names
    limits.require_room(file.metadata.num_rows, columns=len(names))

    def read(positions: Sequence[int]) -> dict[int, Cells]:
        columns = {i: file.read([names[i]]).column(names[i]) for i in positions}
        return {i: Cells(as_text(column), "Row") for i, column in columns.items()}

    first = pa.Table.from_batches(islice(file.iter_batches(_SAMPLE_ROWS), 1), file.schema_arrow)
    sample = [[cell[:100] for cell in as_text(column).to_pylist()] for column in first.columns]
    typed = frozenset(i for i, column in enumerate(first.columns) if "str" not in str(column.type))
    return Table(names, sample, read, {"format": "parquet"}, typed=typed)


def _text_table(
    blocks: Callable[[], Iterator[str]],
    delimiter: str | None,
    header: bool | None,
    wanted: Sequence[str],
) -> Table:
    layout = find_layout(next(blocks(), ""), delimiter, header, wanted)
    limits.require_room(columns=layout.width)
    bare, doubts = text.has_bare_quotes(blocks(), layout), list(layout.doubts)
    first = [
        row for _, row in islice(text.read_rows(blocks(), layout, [], bare=bare), _SAMPLE_ROWS)
    ]
    return Table(
        layout.header,
        [[row[i][:100] for row in first] for i in range(layout.width)],
        lambda positions: _collect(text.read_rows(blocks(), layout, doubts, bare=bare), positions),
        {
            "format": "text",
            "delimiter": layout.delimiter,
            "bare_quotes": bare,
            "title_lines": layout.titles,
        },
        doubts,
    )


def _collect(rows: text.Rows, positions: Sequence[int]) -> dict[int, Cells]:
    """Keep some columns of the rows in Arrow arrays, which take a fraction of the memory."""
    lines, width = array("I"), max(positions) + 1
    chunks: dict[int, list[pa.Array]] = {i: [] for i in positions}
    while True:
        cells: list[str] = []
        for line, row in islice(rows, _BATCH_CELLS // width):
            lines.append(line)
            cells += row[:width]
        if not cells:
            return {i: Cells(pa.chunked_array(chunks[i]), "Line", lines) for i in chunks}
        for i in chunks:
            chunks[i].append(pa.array(cells[i::width], pa.string()))
