"""A table of cells, be it a file or a frame, and one column of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self
from unicodedata import category

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.arrays import Array
from itemfair.tables import unescaped

TEXT = pd.ArrowDtype(pa.string())  # the type of a file's cells
SAMPLE_ROWS = 1000
NESTED = "["  # stands in a sample for a cell that holds a list
_PADDING = "\t" + "".join(c for c in map(chr, range(0x3001)) if category(c).startswith("Z"))


@dataclass(frozen=True)
class Table:
    """An open table, of which only the first rows have been read.

    Attributes:
        header: the names of the columns, if they have names.
        labels: what a message calls each column: its name, or else its number.
        sample: the first cells of each column, as text.
        load: returns the columns at some positions. Their index is what `place` takes.
        place: names a row, as in "Line 7".
        flag: how a message spells an option.
        typed: the columns of a file that were numbers before they became text.
        escaped: whether the file may be one of ours, with apostrophes to keep text from running.
        doubts: what the user should check. `load` may add to them.
    """

    header: list[str] | None
    labels: Sequence[Any]
    sample: list[list[str]]
    load: Callable[[Sequence[int]], pd.DataFrame]
    place: Callable[[int], str]
    notes: dict[str, Any]
    flag: str = "--{}"
    typed: frozenset[int] = frozenset()
    escaped: bool = False
    doubts: list[str] = field(default_factory=list)

    @property
    def width(self) -> int:
        return len(self.sample)

    @property
    def whose_options(self) -> str:
        """A frame may have come by way of `fit` or `evaluate`, which have no options for it."""
        return " These are options of itemfair.from_frame." * (self.notes["format"] == "frame")

    def read(self, positions: Iterable[int]) -> dict[int, "Cells"]:
        columns = self.load(wanted := list(dict.fromkeys(positions)))
        return {at: Cells(columns.iloc[:, i], self, at) for i, at in enumerate(wanted)}

    def option(self, name: str) -> str:
        return self.flag.format(name.replace("_", "-") if self.flag.startswith("--") else name)


@dataclass(frozen=True)
class Cells:
    """The column of a table at some position: a frame's own values, or a file's text."""

    values: pd.Series
    table: Table
    at: int

    @property
    def of_file(self) -> bool:
        return bool(self.table.notes["format"] != "frame" and self.values.dtype == TEXT)

    @cached_property
    def texts(self) -> pa.ChunkedArray:
        """Each cell as text. A missing one is empty."""
        own = self.values if self.of_file else self.values.astype("string").fillna("")
        texts = pa.array(own)
        return texts if isinstance(texts, pa.ChunkedArray) else pa.chunked_array([texts])

    @cached_property
    def distinct(self) -> tuple[Array, pa.Array]:
        """Each row's position among the distinct texts, and those texts."""
        parts = self.texts.dictionary_encode().chunks
        return np.concatenate([part.indices for part in parts]), parts[0].dictionary

    @cached_property
    def blank(self) -> Array:
        codes, texts = self.distinct
        return np.asarray(pc.equal(unpadded(texts), ""))[codes]

    def trim(self, texts: pa.Array) -> pa.Array:
        """Return texts without what a text file adds: spaces around them, or our apostrophe."""
        if self.table.notes["format"] != "text":
            return texts
        if not (self.table.escaped and pc.any(pc.starts_with(texts, "'")).as_py()):
            return unpadded(texts)
        own = pa.array(unescaped(texts.to_pylist()), texts.type)
        return pc.if_else(pc.equal(own, texts), unpadded(texts), own)

    def objects(self) -> pd.Series:
        """Return the cells as Python's own values, and a file's trimmed."""
        if not self.of_file:
            return self.values.astype(object)
        return pd.Series(self.trim(self.texts).to_pylist(), self.values.index, object)

    def keep(self, mask: Array) -> Self:
        return self if mask.all() else replace(self, values=self.values[mask])

    def first(self, faulty: Array) -> tuple[str, str] | None:
        """Return the place and the text of the first row that a mask selects."""
        if not faulty.any():
            return None
        row = int(faulty.argmax())
        return self.table.place(self.values.index[row]), _spelt(self.values.iloc[row])[:60]


def sample_of(frame: pd.DataFrame) -> list[list[str]]:
    first = frame.head(SAMPLE_ROWS).items()
    return [[_spelt(cell)[:100] for cell in cells.tolist()] for _, cells in first]


def unpadded(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts, _PADDING)


def _spelt(cell: Any) -> str:
    if isinstance(cell, str | int):
        return str(cell)
    return NESTED if pd.api.types.is_list_like(cell) else "" if pd.isna(cell) else str(cell)
