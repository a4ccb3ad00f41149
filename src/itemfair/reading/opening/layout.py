"""Where the table in a text file starts, and what separates its fields."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count, islice, takewhile
from statistics import mode
from typing import TypeAlias

from itemfair.errors import ItemfairError
from itemfair.reading.vocabulary import GAPS_AMONG_CODES, NUMBER, is_named, is_usual, key

_DELIMITERS = "\t", "::", ";", "|", ","
_PADDING = re.compile(r'(?m)("[^"\n]*")|^ +| +$|( ) +')
_SAMPLE_LINES = 200
_TITLE_LINES = 30

_Rows: TypeAlias = dict[int, list[str]]  # the fields of each line that has any, by line number


@dataclass(frozen=True)
class Expected:
    """What a reader knows of its kind of table, beyond the usual names of a log.

    Attributes:
        names, roles: further names that show a header: the user's, and those of some roles.
        inside: a mark that cells may hold, which separates fields only if no other does.
        one_column: whether a file with one id on each line is a table, even with no ids.
        lenient: whether to skip a row with a wrong number of fields, and to pass over doubts.
        keep_types: whether Parquet's cells stay as they are, rather than become text.
    """

    names: Iterable[object] = ()
    roles: tuple[str, ...] = ()
    inside: str = ""
    one_column: bool = False
    lenient: bool = False
    keep_types: bool = False

    def knows(self, cell: str) -> bool:
        given = (key(name) for name in self.names if isinstance(name, str))
        return key(cell) in given or is_named(cell, *self.roles)


@dataclass(frozen=True)
class Layout:
    """The shape of a text table.

    Attributes:
        delimiter: what separates the fields, or "" if there is one column.
        fields: those of the `usual` line. It is above the `width` if lines end in a delimiter.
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
    fields: int = 1
    usual: int = 0
    doubts: tuple[str, ...] = ()
    uneven: bool = False
    aligned: bool = False


def find_layout(
    head: str, delimiter: str | None, header: bool | None, expected: Expected
) -> Layout:
    """Work out the layout from the start of a file."""
    csv.field_size_limit(max(csv.field_size_limit(), 2**23))
    numbered = enumerate(head.replace("\r", " ").split("\n"), start=1)
    lines = dict(islice(((n, line) for n, line in numbered if line.strip()), _SAMPLE_LINES))
    if expected.one_column and (layout := _one_column(lines)):
        return layout
    tight = {n: unaligned(line) for n, line in lines.items()}
    # Between single spaces, a field may be empty. Then only the lines as they are make a table.
    loose, close = ({line.count(" ") for line in form.values()} for form in (lines, tight))
    aligned = len(close) <= len(loose)
    likely = [mark for mark in _DELIMITERS if mark != expected.inside]
    tiers = [[delimiter]] if delimiter else [likely, list(expected.inside), [" "]]
    layout = _best_layout(lines, tight if aligned else lines, tiers, header, expected)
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


def _one_column(lines: dict[int, str]) -> Layout | None:
    """Return the layout of a file with one id on most lines, below any heading."""
    cells = {n: cell for n, line in lines.items() if (cell := line.strip().rstrip(",;"))}
    bare = (re.sub(r'"[^"]*"', "", cell) for cell in cells.values())
    if 2 * sum(any(mark in cell for mark in _DELIMITERS) for cell in bare) > len(cells):
        return None
    for at, (n, cell) in enumerate(islice(cells.items(), 10)):
        # Below other lines, "book" is an item, unless a blank line sets it off from a title.
        heading = "ids heading" if not at or n - 1 not in cells else "only a heading"
        if is_named(cell, heading) and is_named(cell, "ids heading"):
            return Layout("", 1, [cell.strip('"')], n, at)
    return Layout("", 1, None, 0, 0)


def _best_layout(
    lines: dict[int, str],
    spaced: dict[int, str],
    tiers: list[list[str]],
    header: bool | None,
    expected: Expected,
) -> Layout | None:
    """Try each tier of delimiters in turn. `spaced` are the lines to split at spaces."""
    for candidates in tiers:
        splits = {
            mark: rows
            for mark in candidates
            if (rows := _rows(spaced if mark == " " else lines, mark))
        }
        if len(splits) < len(candidates):
            raise ItemfairError("The file is empty.")
        for mark, rows in splits.items():
            if header is not False and (line := _usual_header(rows, expected)):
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
    if header is None and (header := _is_header(first, rest, expected)) is None:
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
        marked = line.replace(delimiter, "\0")  # `csv` takes one character, and no text holds NUL
        [cells] = csv.reader([re.sub(r"(?<![^\0])[ \t]+", "", marked)], delimiter="\0")
        return [cell.replace("\0", delimiter).strip() for cell in cells]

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


def _usual_header(rows: _Rows, expected: Expected) -> int | None:
    """Return the line that names the most known columns, if it names at least two."""
    known = {
        n: len({key(cell) for cell in row if is_usual(cell) or expected.knows(cell)})
        for n, row in islice(rows.items(), _TITLE_LINES)
        if not _has_number(row)
    }
    return max((n for n in known if known[n] > 1), key=known.__getitem__, default=None)


def _body(rows: _Rows) -> _Rows:
    """Return the rows below any titles, or nothing if they do not form a table."""
    body = dict(rows)
    for n, row in islice(rows.items(), _TITLE_LINES):
        if not (row[0].startswith("# ") or (_filled(row) == 1 and row[0] and not _has_number(row))):
            break
        del body[n]
    return body if body and _width(body.values()) > 1 else {}


def _is_header(first: list[str], rest: list[list[str]], expected: Expected) -> bool | None:
    """Tell whether a row without the usual names is a header, or None if there is no telling."""
    if first == [str(i) for i in range(len(first))]:  # as pandas heads unnamed columns
        return None
    if (
        not first[0] and all(first[1:]) and all(row[0].isdecimal() for row in rest)
    ):  # and as it heads its index
        return True
    columns = [(cell, [row[i] for row in rest if i < len(row)]) for i, cell in enumerate(first)]
    if _has_number(first):
        unlike = (
            {bool(NUMBER.fullmatch(other)) for other in below} == {not NUMBER.fullmatch(cell)}
            for cell, below in columns
            if len(below) > 1
        )
        return None if is_usual(first[0]) or any(unlike) else False
    if any(map(expected.knows, first)):
        return True
    for cell, below in columns:
        is_value = cell in GAPS_AMONG_CODES or re.fullmatch(r"(?i)[-+]?inf(inity)?", cell)
        if below and not is_value and all(map(NUMBER.fullmatch, below)):
            return True
    if any(cell in below for cell, below in columns if cell):
        return False
    if any(map(is_usual, first)):
        return True
    return False if all(re.search(r"\d", cell) for cell in first[:2]) else None


def _starting_at(line: int, rows: _Rows, delimiter: str, *, header: bool) -> Layout:
    titles = [row for n, row in rows.items() if n < line]
    body = {n: len(row) for n, row in rows.items() if n >= line + header} or {line: len(rows[line])}
    width = mode(body.values())
    usual = next(n for n in body if body[n] == width)
    if not header:
        return Layout(delimiter, width, None, line - 1, len(titles), width, usual)
    doubts = []
    labels = rows[line]
    while len(labels) > width and not labels[-1]:
        labels = labels[:-1]
    if any(_filled(row) == len(labels) for row in titles):
        doubts.append(
            f"Line {line} is the header, but the lines above it look like rows. If they are, move "
            "the header to the top. If not, remove them."
        )
    fields = max(width, len(labels))
    return Layout(delimiter, len(labels), labels, line, len(titles), fields, usual, tuple(doubts))
