"""A text or JSON-lines file, or a Parquet file or folder, as a table of text."""

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress, count, islice
from numbers import Number
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import dataset, parquet

from itemfair import capacity
from itemfair.errors import ItemfairError
from itemfair.reading import json_lines, text
from itemfair.reading.cells import Cells, as_text, unpadded
from itemfair.reading.id_cells import as_whole_numbers
from itemfair.reading.layout import Layout, find_layout
from itemfair.storage import PathLike
from itemfair.tables import unescaped

_SAMPLE_ROWS = 1000
_BATCH_CELLS = 2**15
_PLAIN = text.Dialect()
_SPELLED = {"tab": "\t", r"\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_JSON = re.compile(r"""\s*(\[\s*)?\{\s*["']""")

_Blocks: TypeAlias = Callable[[], Iterator[str]]  # starts the text afresh


@dataclass(frozen=True)
class FileTable:
    """A file whose layout is known.

    Attributes:
        sample: the first cells of each column.
        read: parses the file, and returns the columns at some positions.
        doubts: what the user should check. `read` may add to them.
        typed: the columns that the file stores as something other than text.
        arrow: returns the whole of a Parquet table, in its own types.
        escaped: whether the file may be one of ours, with apostrophes to keep text from running.
    """

    header: list[str] | None
    sample: list[list[str]]
    read: Callable[[Sequence[int]], dict[int, Cells]]
    notes: dict[str, Any]
    doubts: list[str] = field(default_factory=list)
    typed: frozenset[int] = frozenset()
    arrow: Callable[[], pa.Table] | None = None
    escaped: bool = False

    def trim(self, texts: pa.Array) -> pa.Array:
        """Return cells without what a text file adds: spaces around them, or our apostrophe."""
        if self.notes["format"] != "text":
            return texts
        if not (self.escaped and pc.any(pc.starts_with(texts, "'")).as_py()):
            return unpadded(texts)
        own = pa.array(unescaped(texts.to_pylist()), texts.type)
        return pc.if_else(pc.equal(own, texts), unpadded(texts), own)

    def ids(self, texts: pa.Array) -> pa.Array:
        """Return cells as ids: trimmed, and with 101 for 101.0."""
        return as_whole_numbers(self.trim(texts))


@contextmanager
def open_table(
    path: PathLike,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    wanted: Sequence[str] = (),
    dialect: text.Dialect = _PLAIN,
    inside: str = "",
) -> Iterator[FileTable]:
    """Open a file by its content. Every error inside the block gets the file's name in front.

    `wanted` and `inside` are as for `find_layout`.
    """
    if delimiter is not None:
        delimiter = _SPELLED.get(delimiter.lower(), delimiter)
        if not 1 <= len(delimiter.encode(errors="replace")) <= 4 or set(delimiter) & set('"\r\n'):
            raise ItemfairError(
                f"--delimiter takes a mark such as ';', '::', 'tab' or 'space', not {delimiter!r}."
            )
    file = Path(path)
    try:
        if not (file.is_file() or file.is_dir()):
            raise ItemfairError(
                "This is not a file." if file.exists() else "There is no such file."
            )
        capacity.require_room(size=file.stat().st_size)
        with ExitStack() as stack:
            stream = None if file.is_dir() else stack.enter_context(file.open("rb"))
            magic = b"" if stream is None else stream.read(8)
            if magic.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
                raise ItemfairError(
                    "This is a workbook or a zip file. Save it as CSV, or unpack it."
                )
            if stream is None:
                table = _parquet_folder(file)
            elif magic.startswith(b"PAR1\x15"):
                table = _parquet_file(parquet.ParquetFile(stream))
            else:
                encoding, compression = encoding or "utf-8", text.compression_of(magic)
                blocks = partial(text.read_blocks, file, encoding, compression)
                if dialect.adjacency:
                    table = _adjacency_table(blocks, delimiter, header)
                elif not delimiter and _JSON.match(next(blocks(), "")):
                    table = _json_table(blocks)
                else:
                    layout = find_layout(next(blocks(), ""), delimiter, header, wanted, inside)
                    table = _text_table(blocks, layout, dialect)
                    table = replace(table, escaped=text.has_bom(file, compression))
                table.notes.update(gzip=compression == "gzip", encoding=encoding)
            if not any(table.sample):
                raise ItemfairError("The file is empty but for its header.")
            yield table
    except ItemfairError as error:
        raise ItemfairError(f"{file}: {error}") from None
    except (OSError, UnicodeError, pa.ArrowException) as error:
        reason = str(error).partition("\n")[0]
        raise ItemfairError(f"{file}: The file could not be read. {reason}") from error


def _parquet_file(file: parquet.ParquetFile) -> FileTable:
    first = pa.Table.from_batches(islice(file.iter_batches(_SAMPLE_ROWS), 1), file.schema_arrow)
    return _parquet_table(first, file.metadata.num_rows, file.read)


def _parquet_folder(folder: Path) -> FileTable:
    """Open the parts that Spark, Dask or Arrow write, with the columns in the subfolders' names."""
    if (folder / "_delta_log").exists():
        raise ItemfairError("A Delta table also holds its deleted rows. Export it as Parquet.")
    parts = dataset.dataset(folder.absolute(), format="parquet", partitioning="hive")
    if not parts.files:
        raise ItemfairError("This is not a file, nor a folder of Parquet files.")
    return _parquet_table(parts.head(_SAMPLE_ROWS), parts.count_rows(), parts.to_table)


def _parquet_table(first: pa.Table, rows: int, load: Callable[..., pa.Table]) -> FileTable:
    names = first.column_names
    capacity.require_room(rows, columns=len(names))

    def read(positions: Sequence[int]) -> dict[int, Cells]:
        columns = {i: load(columns=[names[i]]).column(names[i]) for i in positions}
        return {i: Cells(as_text(column), "Row") for i, column in columns.items()}

    sample = [[cell[:100] for cell in as_text(column).to_pylist()] for column in first.columns]
    typed = frozenset(i for i, column in enumerate(first.columns) if "str" not in str(column.type))
    return FileTable(names, sample, read, {"format": "parquet"}, typed=typed, arrow=load)


def _json_table(blocks: _Blocks) -> FileTable:
    first = [found for _, found in islice(json_lines.read_objects(blocks()), _SAMPLE_ROWS)]
    keys = list(dict.fromkeys(key for found in first for key in found))
    capacity.require_room(columns=len(keys))
    typed = (any(isinstance(found.get(key), Number) for found in first) for key in keys)
    return FileTable(
        keys,
        _sample(json_lines.read_rows(blocks(), keys), len(keys)),
        lambda positions: _collect(json_lines.read_rows(blocks(), keys), positions),
        {"format": "json lines"},
        typed=frozenset(compress(count(), typed)),
    )


def _adjacency_table(blocks: _Blocks, delimiter: str | None, header: bool | None) -> FileTable:
    def rows() -> text.Rows:
        return text.read_adjacency(blocks(), delimiter, header)

    notes = {"format": "adjacency lists"}
    return FileTable(["user", "item"], _sample(rows(), 2), lambda at: _collect(rows(), at), notes)


def _text_table(blocks: _Blocks, layout: Layout, dialect: text.Dialect) -> FileTable:
    capacity.require_room(columns=layout.width)
    if layout.doubts and not dialect.lenient:
        raise ItemfairError(layout.doubts[0])
    dialect = replace(dialect, bare=text.has_bare_quotes(blocks(), layout))
    doubts = []
    if layout.titles and layout.header is None:
        doubts.append(f"The text above line {layout.skip + 1} was skipped as a title.")
    return FileTable(
        layout.header,
        _sample(text.read_rows(blocks(), layout, dialect, []), layout.width),
        lambda positions: _collect(text.read_rows(blocks(), layout, dialect, doubts), positions),
        {
            "format": "text",
            "delimiter": layout.delimiter,
            "bare_quotes": dialect.bare,
            "title_lines": layout.titles,
        },
        doubts,
    )


def _sample(rows: text.Rows, width: int) -> list[list[str]]:
    first = [[cell[:100] for cell in row] for _, row in islice(rows, _SAMPLE_ROWS)]
    return [[row[i] for row in first] for i in range(width)]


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
            capacity.require_room(len(lines))
            return {
                i: Cells(pa.chunked_array(chunks[i]), "Line", np.asarray(lines)) for i in chunks
            }
        for i in chunks:
            chunks[i].append(pa.array(cells[i::width], pa.string()))
