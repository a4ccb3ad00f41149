"""The one opener: any file by its content, and any table or mapping by its type."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from itemfair import capacity
from itemfair.data.frames import to_pandas
from itemfair.errors import ItemfairError, ItemfairWarning, prefixed
from itemfair.reading.opening.delimited import Delimited, adjacency_table
from itemfair.reading.opening.frames import frame_table, mapping_table
from itemfair.reading.opening.json_rows import json_table
from itemfair.reading.opening.layout import Expected, find_layout
from itemfair.reading.opening.parquet import parquet_file, parquet_folder
from itemfair.reading.opening.text import Text
from itemfair.reading.table import Table

_MAGIC = {
    "gzip": rb"\x1f\x8b",
    "xz": rb"\xfd7zXZ",
    "bzip2": rb"BZh\d1AY",
    "parquet": rb"PAR1\x15",
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
}
_SPELLED = {"tab": "\t", r"\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_JSON = re.compile(r"""\ufeff?\s*(\[\s*)?\{\s*["']""")


@dataclass(frozen=True)
class Dialect:
    """What the user says of a file. `read_interactions` explains each."""

    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    backslash: bool = False
    adjacency: bool = False


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def is_table(source: object) -> bool:
    """Tell whether `open_table` takes this, once `to_pandas` has had it."""
    return is_path(source) or isinstance(source, pd.DataFrame | pd.Series | Mapping)


@contextmanager
def open_table(source: Any, dialect: Dialect, expected: Expected) -> Iterator[Table]:
    """Open a file, a frame or a mapping.

    Every error inside the block gets a file's name in front, and its doubts become warnings.
    """
    if not is_path(source):
        yield _of_object(to_pandas(source))
        return
    with prefixed(f"{source}: "), ExitStack() as stack:
        try:
            table = _of_file(Path(source), dialect, expected, stack)
            if not (any(table.sample) or expected.one_column):
                raise ItemfairError("The file is empty but for its header.")
            yield table
        except (OSError, UnicodeError, pa.ArrowException) as error:
            reason = str(error).partition("\n")[0]
            raise ItemfairError(f"The file could not be read. {reason}") from error
    for doubt in table.doubts:
        warnings.warn(f"{source}: {doubt}", ItemfairWarning, stacklevel=4)


def _of_object(source: pd.DataFrame | pd.Series | Mapping[Any, Any]) -> Table:
    if isinstance(source, pd.Series) and source.index.nlevels > 1:
        source = source.reset_index()
    if not isinstance(source, pd.DataFrame):
        return mapping_table(source)
    if any(source.index.names) and not set(source.index.names) & set(source.columns):
        source = source.reset_index()
    return frame_table(source)


def _of_file(file: Path, dialect: Dialect, expected: Expected, stack: ExitStack) -> Table:
    if file.is_dir():
        return parquet_folder(file, expected.keep_types)
    if not file.is_file():
        raise ItemfairError("This is not a file." if file.exists() else "There is no such file.")
    capacity.require_room(size=file.stat().st_size)
    stream = stack.enter_context(file.open("rb"))
    start = stream.read(8)
    kind = next((kind for kind, magic in _MAGIC.items() if re.match(magic, start)), None)
    if kind == "workbook":
        raise ItemfairError("This is a workbook or a zip file. Save it as CSV, or unpack it.")
    if kind == "parquet":
        return parquet_file(stream, expected.keep_types)
    table = _of_text(text := Text(file, dialect.encoding or "utf-8", kind), dialect, expected)
    table.notes.update(gzip=kind == "gzip", encoding=text.encoding)
    return table


def _of_text(text: Text, dialect: Dialect, expected: Expected) -> Table:
    if (delimiter := dialect.delimiter) is not None:
        delimiter = _SPELLED.get(delimiter.lower(), delimiter)
        if not 1 <= len(delimiter.encode(errors="replace")) <= 4 or set(delimiter) & set('"\r\n'):
            raise ItemfairError(
                f"--delimiter takes a mark such as ';', '::', 'tab' or 'space', not {delimiter!r}."
            )
    if dialect.adjacency:
        return adjacency_table(text, delimiter, dialect.header)
    if not delimiter and _JSON.match(text.start()):
        return json_table(text)
    layout = find_layout(next(text.blocks(), ""), delimiter, dialect.header, expected)
    return Delimited(text, layout, dialect.backslash, expected.lenient).table()
