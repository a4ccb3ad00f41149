"""The names of an item's groups, from the cell that holds them."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from itemfair.errors import ItemfairError
from itemfair.reading.cells.sequences import NAMES, in_brackets, values_in
from itemfair.reading.vocabulary import NO_NAME, is_named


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
