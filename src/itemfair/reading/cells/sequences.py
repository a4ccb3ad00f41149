"""Several values in one cell, such as a user's items or an item's groups, however it is spelt."""

import ast
import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from itemfair.errors import ItemfairError
from itemfair.reading.vocabulary import NO_NAME, is_named

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BRACKETED = re.compile(r"""\[(.*)\]|\{(.*)\}|\((\s*(?:['"].*|[-\d].*,.*)?)\)""", re.DOTALL)
_NUMPY = re.compile(rf"np\.\w+\(({_QUOTED}|[^()]*)\)")  # np.int64(7), as NumPy 2 prints a number
_NESTED = re.compile(rf"\s*([\[{{(]|({_QUOTED})\s*:)")
IDS = re.compile(rf"({_QUOTED})|([^\s,;|]+)")
NAMES = re.compile(rf"({_QUOTED})|([^\s,][^,]*)")  # a name may hold spaces


def in_brackets(text: str) -> str | None:
    """Return what stands between the brackets of a list, or None if the text is no list."""
    if not (found := _BRACKETED.fullmatch(text.strip())):
        return None
    inner = _NUMPY.sub(r"\1", found[found.lastindex or 0])
    if _NESTED.match(inner):
        raise ItemfairError(
            f"The cell {text[:60]!r} holds lists or records within a list. Write a plain list, "
            "such as ['a', 'b'], or give each value a row of its own."
        )
    return None if re.search(r"\].*\[", re.sub(_QUOTED, "", inner)) else inner  # "[A] and [B]"


def values_in(text: str, pattern: re.Pattern[str]) -> list[str]:
    """Return the `IDS` or `NAMES` in a text, without their quotation marks."""
    return [_unquoted(quoted) if quoted else bare.strip() for quoted, bare in pattern.findall(text)]


def _unquoted(text: str) -> str:
    if "\\" in text:
        with suppress(ValueError, SyntaxError):
            return str(json.loads(text) if text[0] == '"' else ast.literal_eval(text))
    return text[1:-1]


def split_names(cells: pd.Series) -> pd.Series:
    """Return each cell's one name or None; or a list, if it has several or might be split."""
    texts = {cell for cell in cells.tolist() if isinstance(cell, str)}
    mark = "," if _commas_separate(str(cells.name), texts) else "|"
    if str(cells.name).endswith(":token_seq"):  # RecBole's type for words between spaces
        mark = " "
    found = {text: _of_text(text, mark) for text in texts}
    names = (found[cell] if isinstance(cell, str) else _of_value(cell) for cell in cells.tolist())
    return pd.Series(np.fromiter(names, object, len(cells)), cells.index, object, cells.name)


def _commas_separate(label: str, texts: Collection[str]) -> bool:
    """Tell "Action, Comedy" from "Smith, Inc.", for a whole column.

    Its name may settle it. If not, commas separate groups if what follows one mostly begins some
    other cell, as "Comedy" does and "Inc." does not.
    """
    if is_named(label, "maker") or any("|" in text for text in texts):
        return False
    cells = [[part.strip() for part in text.split(",")] for text in texts]
    first = {parts[0] for parts in cells}
    recurs = [not first.isdisjoint(parts[1:]) for parts in cells if len(parts) > 1]
    return is_named(label, "tags") or 2 * sum(recurs) >= len(recurs) > 0


def _of_text(text: str, mark: str) -> Any:
    inner = in_brackets(text)
    names = _of_value(text.split(mark) if inner is None else values_in(inner, NAMES))
    return text if names == [text] and "," not in text else names


def _of_value(cell: Any) -> Any:
    if not pd.api.types.is_list_like(cell):
        return None if pd.isna(cell) else cell
    if isinstance(cell, Mapping) or any(map(pd.api.types.is_list_like, cell)):
        raise ItemfairError(f"An item's groups must be a plain list of names, not {cell!r:.60}.")
    names = (name.strip() if isinstance(name, str) else name for name in cell)
    return [n for n in names if not (n in NO_NAME if isinstance(n, str) else pd.isna(n))] or None
