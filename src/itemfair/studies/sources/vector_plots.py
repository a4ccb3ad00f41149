"""The plots that Matplotlib drew on a page of a PDF, read back as numbers.

Matplotlib paints a panel's background, then each tick followed by its label, then the lines, and
last each key of the legend followed by its text. This reads the marks in that order.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer, LTCurve, LTLine, LTRect
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from itemfair.arrays import Array

_LONGEST_TICK, _FEWEST_POINTS = 4, 6
_GLYPH_0 = 31  # a font with no map to Unicode numbers its glyphs as ASCII does, less this


class Line(NamedTuple):
    label: str
    dashed: bool
    points: Array


@dataclass
class Panel:
    """One pair of axes, and its marks, each with the text that follows it."""

    frame: Any
    marks: list[tuple[Any, str]] = field(default_factory=list)

    def lines(self) -> Iterator[Line]:
        legend = {mark.stroking_color: text for mark, text in self.marks if self._is_key(mark)}
        for mark, _ in self.marks:
            drawn = (step[-1] for step in mark.original_path if step[0] in "ml")
            vertices = [vertex for vertex, _ in groupby(drawn)]  # the last may be drawn twice
            if not mark.fill and len(vertices) >= _FEWEST_POINTS:
                dashed = bool(mark.dashing_style and mark.dashing_style[0])
                yield Line(legend.get(mark.stroking_color, ""), dashed, self._in_data(vertices))

    def dots(self) -> Array:
        """Return the centres of a scatter plot's dots."""
        round_ones = (mark for mark, _ in self.marks if mark.original_path[1][0] == "c")
        return self._in_data([_centre(mark) for mark in round_ones])

    def _is_key(self, mark: Any) -> bool:
        return bool(mark.height < 0.01 and _LONGEST_TICK < mark.width < self.frame.width / 2)

    def _in_data(self, points: list[tuple[float, float]]) -> Array:
        return np.column_stack([self._scaled(np.array(points)[:, at], at) for at in (0, 1)])

    def _scaled(self, places: Array, axis: int) -> Array:
        """Fit a straight line through an axis's ticks and their labels."""
        ticks = {
            _centre(mark)[axis]: number[0]
            for mark, text in self.marks
            if isinstance(mark, LTLine) and (mark.width, mark.height)[axis] < 0.01
            if mark.width + mark.height < _LONGEST_TICK and (number := re.match(r"[\d.]+", text))
        }
        if [*ticks.values()] == ["100", "101"]:  # 10⁰ and 10¹, whose exponents are set as digits
            return 10 ** np.polyval(np.polyfit([*ticks], [0, 1], 1), places)
        return np.polyval(np.polyfit([*ticks], [*map(float, ticks.values())], 1), places)


def panels(pdf: bytes, page: int) -> list[Panel]:
    """Return a page's panels in the order drawn, without those that a later one paints over."""
    device = PDFPageAggregator(resources := PDFResourceManager())  # with no analysis, to keep order
    (wanted,) = PDFPage.get_pages(io.BytesIO(pdf), [page - 1])
    PDFPageInterpreter(resources, device).process_page(wanted)
    found: list[Panel] = []
    for kind, run in groupby(_flattened(device.get_result()), type):
        marks = list(run)
        if kind is LTRect:
            found = [panel for panel in found if not _covers(marks[-1], panel.frame)]
            found.append(Panel(marks[-1]))
        elif found and issubclass(kind, LTCurve):
            found[-1].marks += [(mark, "") for mark in marks]
        elif found and found[-1].marks and kind is LTChar:
            found[-1].marks[-1] = found[-1].marks[-1][0], _text(marks)
    return found


def _flattened(part: Any) -> Iterator[Any]:
    if isinstance(part, LTContainer):
        yield from (mark for child in part for mark in _flattened(child))
    else:
        yield part


def _text(letters: list[Any]) -> str:
    text = "".join(letter.get_text() for letter in letters)
    return re.sub(r"\(cid:(\d+)\)", lambda glyph: chr(int(glyph[1]) + _GLYPH_0), text)


def _centre(mark: Any) -> tuple[float, float]:
    return (mark.x0 + mark.x1) / 2, (mark.y0 + mark.y1) / 2


def _covers(upper: Any, lower: Any) -> bool:
    x, y = _centre(lower)
    return bool(upper.x0 < x < upper.x1 and upper.y0 < y < upper.y1)
