"""The rows of delimited text. Arrow parses them, after a check of their quotation marks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from itemfair.arrays import Array
from itemfair.errors import ItemfairError
from itemfair.reading.opening.batches import batched_table, in_batches
from itemfair.reading.opening.layout import Layout, unaligned
from itemfair.reading.opening.text import Text
from itemfair.reading.table import TEXT, Table
from itemfair.reading.vocabulary import is_usual
from itemfair.tables import BOM

_UNIT_SEPARATOR = "\x1f"  # stands for a delimiter that Arrow cannot take, such as "::"
_LONGEST_ROW = 2**23


@dataclass(frozen=True)
class Delimited:
    """A text file whose layout is known.

    Attributes:
        backslash: a backslash, rather than a second mark, keeps a quotation mark inside a field.
        lenient: a row with a wrong number of fields is skipped, as a doubt.
    """

    text: Text
    layout: Layout
    backslash: bool
    lenient: bool
    _doubts: list[str] = field(default_factory=list)

    def table(self) -> Table:
        layout = self.layout
        if layout.doubts and not self.lenient:
            raise ItemfairError(layout.doubts[0])
        notes = {"delimiter": layout.delimiter, "bare_quotes": self._bare}
        table = batched_table(
            *(layout.header, layout.width, self._batches),
            notes={"format": "text", **notes, "title_lines": layout.titles},
            escaped=self.text.start().startswith(BOM),
            doubts=self._doubts,
        )
        self._doubts.clear()  # those of the sample will be met again
        if layout.titles and layout.header is None:
            self._doubts.append(f"The text above line {layout.skip + 1} was skipped as a title.")
        return table

    @cached_property
    def _mark(self) -> str:
        return own if len((own := self.layout.delimiter).encode()) == 1 else _UNIT_SEPARATOR

    @cached_property
    def _quoted(self) -> str:
        """The pattern of a quoted field with any padding. Its one group leaves the padding out."""
        mark, padding = re.escape(self._mark), "[{}]*+".format(" \t".replace(self._mark, ""))
        inside = r'[^"\\]++|\\[\s\S]' if self.backslash else '[^"]++'
        return rf'(?<![^{mark}\n]){padding}("(?:{inside}|"")*+"){padding}(?![^{mark}\n])'

    @cached_property
    def _row(self) -> str:
        mark = re.escape(self._mark)
        plain = rf"(?:[^\n{mark}\\]++|\\[\s\S])*+" if self.backslash else rf"[^\n{mark}]*+"
        cell = '(?>{}|(?!"){})'.format(self._quoted.replace('("', '(?:"'), plain)
        return rf"{cell}(?:{mark}{cell})*+\n"

    @cached_property
    def _bare(self) -> bool:
        """Tell whether quotation marks are plain text, as between the tabs of HetRec's files.

        They are if one opens a field without closing it, while no line needs them to fit the table.
        """
        if self.layout.delimiter not in ("\t", "::", "") or not self.text.has_quotes():
            return False
        mark, width, quoted = self._mark, self.layout.width, re.compile(self._quoted)
        head = list(filter(None, next(self._blocks(), "").split("\n", 100)[:-1]))
        if 2 * sum(bool(quoted.search(line)) for line in head) > len(head):
            return False
        stray = False
        for block in (block for block in self._blocks() if '"' in block):
            for row in (line.split(mark) for line in block.split("\n") if '"' in line):
                if len(row) < width or "".join(row[width:]).strip():
                    return False
                opening = (cell for cell in row if cell.lstrip().startswith('"'))
                stray = stray or not all(map(quoted.fullmatch, opening))
        return stray

    def _blocks(self) -> Iterator[str]:
        """Yield the lines of data, with one character between their fields."""
        layout, skip = self.layout, self.layout.skip
        for block in self.text.blocks():
            block, skip = block.split("\n", skip)[-1], 0
            if not layout.delimiter:
                yield re.sub(r"(?m)[,;]+[ \t]*$", "", block)
            else:
                block = unaligned(block) if layout.aligned else block
                yield block.replace(layout.delimiter, self._mark)

    def _needs_care(self, block: str) -> bool:
        """Tell whether any quoted field is padded, spans lines or is unsound."""
        if self._bare or ('"' not in block and not self.backslash):
            return False
        mark = rf"\x{ord(self._mark):02x}"
        cell = rf'("([^"\n]|"")*"|[^"\n{mark}]*)'
        plain = pc.match_substring_regex(pa.array([block.encode()]), rf"^({cell}[\n{mark}])*$")
        return self.backslash or not plain[0].as_py()

    def _rows(self) -> Iterator[tuple[list[pa.ChunkedArray], list[tuple[int, str]], Array]]:
        """Yield what `_parse` makes of each block of whole rows, and the line of each row."""
        line, rest = self.layout.skip + 1, ""
        for block in self._blocks():
            block, rest, heights = rest + block, "", None
            if self._needs_care(block):
                found = re.findall(rf"({self._row})|([\s\S]*)", block)
                rest = "".join(other for _, other in found[-2:])  # from the first unsound row on
                heights = [row.count("\n") for row, _ in found if row]
                block = block[: len(block) - len(rest)]
                if re.search(r'"(?:[ \t]|(?<=[ \t]"))', block):
                    block = re.sub(self._quoted, r"\1", block)
            if block:
                columns, others = self._parse(block)
                rows = len(columns[0]) + len(others)
                lines = line + (
                    np.arange(rows + 1) if heights is None else np.cumsum([0, *heights])
                )
                yield columns, others, lines[:-1]
                line = int(lines[-1])
            if len(rest) > _LONGEST_ROW:
                break
        if rest:
            raise ItemfairError(
                f"Line {line} has a quotation mark out of place. Inside a quoted field, write it "
                'twice (""), or give --backslash if the file writes \\".'
            )

    def _batches(self, positions: Sequence[int]) -> Iterator[pd.DataFrame]:
        """Yield the rows that are not blank, and stop at the first that does not fit the table."""
        layout = self.layout
        skipped: list[int] = []
        for columns, others, lines in self._rows():
            misfits = {lines[at]: text for at, text in others if text.strip(f'{self._mark} \t"')}
            lines = np.delete(lines, [at for at, _ in others])
            filled, long = (_filled(own, len(lines)) for own in (columns, columns[layout.width :]))
            misfits |= dict.fromkeys(lines[long], "")
            if misfits and not self.lenient:
                raise self._misfit(min(misfits), misfits[min(misfits)])
            skipped += misfits
            cells = {at: pd.array(self._unmarked(columns[at]), TEXT) for at in positions}
            batch = pd.DataFrame(cells, lines.astype(np.uint32), copy=False)
            yield batch if (kept := filled & ~long).all() else batch[kept]
        if skipped:
            self._doubts.append(f"Rows skipped: {len(skipped):,}. {self._misfit(min(skipped), '')}")

    def _unmarked(self, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        own = self.layout.delimiter
        return cells if own in (self._mark, "") else pc.replace_substring(cells, self._mark, own)

    def _parse(self, block: str) -> tuple[list[pa.ChunkedArray], list[tuple[int, str]]]:
        """Return the columns, and the position and text of each row that has more or fewer."""
        others = []

        def set_aside(row: csv.InvalidRow) -> str:
            others.append((row.number - 1, row.text))
            return "skip"

        names, data = list(map(str, range(self.layout.fields))), block.encode()
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=self._mark,
                quote_char=not self._bare and '"' in block and '"',
                escape_char=self.backslash and "\\",
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
        return table.columns, others

    def _misfit(self, line: int, text: str) -> ItemfairError:
        layout, text = self.layout, text if self._bare else re.sub(self._quoted, "x", text)
        fields = text.count(self._mark) + 1
        if fields >= layout.width > text.rstrip(self._mark).count(self._mark) and text:
            shorter, longer = (layout.usual, line)[:: 1 if fields > layout.fields else -1]
            return ItemfairError(
                f"Line {longer} has more fields than line {shorter}, so its cells may have "
                f"slipped. Remove the {layout.delimiter!r} at its end, or put a field that holds "
                "this mark in quotation marks."
            )
        advice = "Put a field that holds this mark in quotation marks, or give another --delimiter."
        if layout.uneven:
            advice = "If each line is a user followed by their items, give --adjacency."
        return ItemfairError(
            f"Line {line} does not have the table's {layout.width} fields, split at "
            f"{layout.delimiter!r}. {advice}"
        )


def adjacency_table(text: Text, delimiter: str | None, header: bool | None) -> Table:
    """Make a row for each id on a line but the first, which is the user's."""
    marks = re.compile(re.escape(delimiter) if delimiter else r"[\s,;]")

    def rows() -> Iterator[tuple[int, list[str]]]:
        for at, (line, own) in enumerate(text.lines()):
            user, *items = (cell.strip().strip('"') for cell in marks.split(own.lstrip(" ")))
            if at or not (is_usual(user) if header is None else header):
                yield from ((line, [user, item]) for item in items if item)

    def batches(positions: Sequence[int]) -> Iterator[pd.DataFrame]:
        for lines, cells in in_batches(rows()):
            yield pd.DataFrame(cells, lines, dtype=TEXT)[list(positions)]

    return batched_table(["user", "item"], 2, batches, notes={"format": "adjacency lists"})


def _filled(columns: Sequence[pa.ChunkedArray], rows: int) -> Array:
    """Mark the rows in which any of these columns holds more than white space."""
    filled = np.zeros(rows, dtype=bool)
    for column in columns:
        if not filled.all():
            spaces = pc.utf8_is_space(cells := column.combine_chunks()).to_numpy(False)
            filled |= (pc.binary_length(cells).to_numpy() > 0) & ~spaces
    return filled
