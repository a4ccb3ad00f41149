"""Where the table in a text file starts, and what separates its fields."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice, takewhile
from statistics import mode
from typing import TypeAlias

from itemfair.errors import ItemfairError
from itemfair.reading.columns import is_usual, key
from itemfair.reading.looks import NUMBER

DELIMITERS = ("\t", "::", ";", "|", ",")
GAP = "\0"  # stands for the delimiter, since `csv` takes only one character. No text holds it.
_PADDING = re.compile(r'(?m)("[^"\n]*")|^ +| +$|( ) +')
_SAMPLE_LINES = 200
_TITLE_LINES = 30
_MISSING = re.compile(r"|nan?|n/a|null|none|[-+]?inf(inity)?", re.IGNORECASE)

_Rows: TypeAlias = dict[int, list[str]]  # the fields of each line that has any, by line number


@dataclass(frozen=True)
class Layout:
    """The shape of a text table.

    Attributes:
        skip: the lines above the first row of data, be they title, header or blank.
        titles: how many of those lines are titles.
        uneven: whether the lines have many different numbers of fields.
        aligned: whether a run of spaces is one delimiter.
        doubts: why this may be the wrong layout, each with its remedy.
    """

    delimiter: str
    width: int
    header: list[str] | None
    skip: int
    titles: int
    doubts: tuple[str, ...] = ()
    uneven: bool = False
    aligned: bool = False


def find_layout(
    head: str, delimiter: str | None, header: bool | None, wanted: Sequence[str], inside: str = ""
) -> Layout:
    """Work out the layout from the start of a file.

    `wanted` are the user's column names. `inside` is a mark that cells may hold, which separates
    fields only if no other does.
    """
    csv.field_size_limit(max(csv.field_size_limit(), 2**23))
    numbered = enumerate(head.replace("\r", " ").split("\n"), start=1)
    lines = dict(islice(((n, line) for n, line in numbered if line.strip()), _SAMPLE_LINES))
    tight = {n: unaligned(line) for n, line in lines.items()}
    # Between single spaces, a field may be empty. Then only the lines as they are make a table.
    loose, close = ({line.count(" ") for line in form.values()} for form in (lines, tight))
    aligned = len(close) <= len(loose)
    likely = [mark for mark in DELIMITERS if mark != inside]
    tiers = [[delimiter]] if delimiter else [likely, [inside] if inside else [], [" "]]
    layout = _best_layout(lines, tight if aligned else lines, tiers, header, wanted)
    if layout is None:
        raise ItemfairError(
            f"No table of two or more columns was found. The file starts with {head[:60]!r}. "
            "Say what separates its fields with --delimiter."
        )
    return replace(layout, aligned=aligned and layout.delimiter == " ")


def unaligned(text: str) -> str:
    """Remove the spaces that only line up the columns."""
    padded = text.strip(" ") != text or any(run in text for run in ("  ", " \n", "\n "))
    return _PADDING.sub(r"\1\2", text) if padded else text


def _best_layout(
    lines: dict[int, str],
    spaced: dict[int, str],
    tiers: list[list[str]],
    header: bool | None,
    wanted: Sequence[str],
) -> Layout | None:
    """Try each tier of delimiters in turn. `spaced` are the lines to split at spaces."""
    names = {key(name) for name in wanted}
    for candidates in tiers:
        splits = {
            mark: rows
            for mark in candidates
            if (rows := _rows(spaced if mark == " " else lines, mark))
        }
        if len(splits) < len(candidates):
            raise ItemfairError("The file is empty.")
        for mark, rows in splits.items():
            if header is not False and (line := _usual_header(rows, names)):
                return _starting_at(line, rows, mark, header=True)
        tables = {mark: body for mark, rows in splits.items() if (body := _body(rows))}
        if tables:
            break
    else:
        return None

    mark = max(tables, key=lambda mark: _width(tables[mark].values()))
    first, *rest = tables[mark].values()
    if len(tiers) > 1 and mark == "," and _has_decimal_commas(_rows(spaced, " ")):
        raise ItemfairError(
            "The fields could be separated by commas, or by spaces with decimal commas. "
            "Choose with --delimiter comma or --delimiter space."
        )
    doubts = []
    if header is None and (header := _is_header(first, rest, names)) is None:
        doubts.append(
            f"The first row, {mark.join(first)[:60]!r}, may be data or a header. Give --header "
            "or --no-header, or start the file with usual names, such as 'user' and 'item'."
        )
    # Commas between other delimiters are ordinary: they are decimal marks, or part of a title.
    if rivals := [rival for rival in tables if rival not in (mark, ",")]:
        doubts.append(
            f"Fields could be split at {mark!r}, but {rivals[0]!r} fits too. Choose with "
            "--delimiter, or start the file with a header."
        )
    layout = _starting_at(min(tables[mark]), splits[mark], mark, header=bool(header))
    uneven = len({len(row) for row in (first, *rest)}) > 2
    return replace(layout, doubts=(*layout.doubts, *doubts), uneven=uneven)


def _rows(lines: dict[int, str], delimiter: str) -> _Rows:
    def split(line: str) -> list[str]:
        [cells] = csv.reader([line.replace(delimiter, GAP)], delimiter=GAP, skipinitialspace=True)
        return [cell.replace(GAP, delimiter).strip() for cell in cells]

    rows = {n: row for n, line in lines.items() if any(row := split(line))}
    return _prose_joined(rows) if rows and delimiter == " " else rows


def _prose_joined(rows: _Rows) -> _Rows:
    """Leave whole the lines of an opening paragraph, if their words fit no row of the table."""
    paragraph = list(takewhile(rows.__contains__, count(min(rows))))
    below = [row for n, row in rows.items() if n > paragraph[-1]]
    if len(below) <= len(paragraph) or any(
        _filled(rows[n]) in map(_filled, below) or all(map(NUMBER.fullmatch, rows[n]))
        for n in paragraph
    ):
        return rows
    return rows | {n: [" ".join(rows[n])] for n in paragraph}


def _width(rows: Iterable[list[str]]) -> int:
    return mode(map(len, rows))


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _has_number(row: list[str]) -> bool:
    return any(map(NUMBER.fullmatch, row))


def _has_decimal_commas(rows: _Rows) -> bool:
    """Tell whether these are rows of three or more fields, with commas only inside numbers."""
    cells = (cell for row in rows.values() for cell in row if "," in cell)
    return _width(rows.values()) > 2 and all(re.fullmatch(r"-?\d+,\d+", cell) for cell in cells)


def _usual_header(rows: _Rows, names: set[str]) -> int | None:
    """Return the line that names the most known columns, if it names at least two."""
    known = {
        n: len({key(cell) for cell in row if is_usual(cell) or key(cell) in names})
        for n, row in islice(rows.items(), _TITLE_LINES)
        if not _has_number(row)
    }
    return max((n for n in known if known[n] > 1), key=known.__getitem__, default=None)


def _body(rows: _Rows) -> _Rows:
    """Return the rows below any titles, or nothing if they do not form a table."""
    body = dict(rows)
    for n, row in islice(rows.items(), _TITLE_LINES):
        if not (row[0].startswith("# ") or (_filled(row) == 1 and not _has_number(row))):
            break
        del body[n]
    return body if body and _width(body.values()) > 1 else {}


def _is_header(first: list[str], rest: list[list[str]], names: set[str]) -> bool | None:
    """Tell whether a row without the usual names is a header, or None if there is no telling."""
    if first == [str(i) for i in range(len(first))]:  # as pandas heads unnamed columns
        return None
    columns = [(cell, [row[i] for row in rest if i < len(row)]) for i, cell in enumerate(first)]
    if _has_number(first):
        unlike = (
            {bool(NUMBER.fullmatch(other)) for other in below} == {not NUMBER.fullmatch(cell)}
            for cell, below in columns
            if len(below) > 1
        )
        return None if is_usual(first[0]) or any(unlike) else False
    if any(key(cell) in names for cell in first):
        return True
    for cell, below in columns:
        if below and not _MISSING.fullmatch(cell) and all(map(NUMBER.fullmatch, below)):
            return True
    if any(cell in below for cell, below in columns if cell):
        return False
    if any(map(is_usual, first)):
        return True
    return False if all(re.search(r"\d", cell) for cell in first[:2]) else None


def _starting_at(line: int, rows: _Rows, delimiter: str, *, header: bool) -> Layout:
    titles = [row for n, row in rows.items() if n < line]
    width = _width([row for n, row in rows.items() if n >= line + header] or [rows[line]])
    if not header:
        return Layout(delimiter, width, None, line - 1, len(titles))
    doubts = []
    labels = rows[line]
    while len(labels) > width and not labels[-1]:
        labels = labels[:-1]
    if any(_filled(row) == len(labels) for row in titles):
        doubts.append(
            f"Line {line} is the header, but the lines above it look like rows. If they are, move "
            "the header to the top. If not, remove them."
        )
    return Layout(delimiter, len(labels), labels, line, len(titles), tuple(doubts))
