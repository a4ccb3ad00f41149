"""One column of a file, as text that knows its place in the file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.arrays import Array


@dataclass(frozen=True)
class Cells:
    """A column of text. A row is called by its `unit` and its entry in `lines`, or its position."""

    texts: pa.ChunkedArray
    unit: str
    lines: Array | None = None

    def distinct(self) -> tuple[Array, pa.Array]:
        """Return each row's position among the distinct texts, and those texts."""
        coded = self.texts.dictionary_encode()
        return np.concatenate([part.indices for part in coded.chunks]), coded.chunks[0].dictionary

    def keep(self, mask: Array) -> "Cells":
        lines = np.flatnonzero(mask) + 1 if self.lines is None else self.lines[mask]
        return Cells(self.texts.filter(mask), self.unit, lines)

    def first(self, faulty: Array) -> tuple[str, str] | None:
        """Return the place and the text of the first row that a mask selects."""
        if not faulty.any():
            return None
        row = int(faulty.argmax())
        place = f"{self.unit} {row + 1 if self.lines is None else self.lines[row]}"
        return place, self.texts[row].as_py()[:60]


def unpadded(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, r"^[\t\pZ]+|[\t\pZ]+$", "")


def in_order(texts: pa.Array) -> tuple[Array, pd.Index]:
    """Return the position of each text among the sorted, distinct ones, and those."""
    ordered = texts.unique().sort()
    return pc.index_in(texts, ordered).to_numpy(), pd.Index(ordered.to_pylist(), dtype=str)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Spell out a column of any type. A missing cell is empty."""
    if pa.types.is_floating(column.type):  # Arrow's own spelling makes 7.0 the id 7
        parts = (column[i : i + 2**16].combine_chunks() for i in range(0, len(column), 2**16))
        return pa.chunked_array(map(_floats_as_text, parts), pa.string())
    if isinstance(column.type, pa.BaseExtensionType) or pa.types.is_nested(column.type):
        return _spelled(column, str)
    try:
        return column.cast(pa.large_string()).fill_null("")
    except pa.ArrowInvalid:  # bytes that are not UTF-8, such as those of a hash
        return _spelled(column, bytes.hex)


def _spelled(column: pa.ChunkedArray, spell: Callable[[Any], str]) -> pa.ChunkedArray:
    texts = ["" if cell is None else spell(cell) for cell in column.to_pylist()]
    return pa.chunked_array([texts], pa.string())


def _floats_as_text(floats: pa.Array) -> pa.Array:
    coded = floats.dictionary_encode()
    texts = pa.array(coded.dictionary.to_numpy().astype(str), pa.string())
    return texts.take(coded.indices).fill_null("")
