"""Several values in one cell of text, as Python, NumPy, JSON and PostgreSQL spell a list."""

import ast
import json
import re
from contextlib import suppress

from itemfair.errors import ItemfairError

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
