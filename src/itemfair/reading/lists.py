"""Recommendation lists, from the tables, files and arrays in which libraries give them."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, row_blocks
from itemfair.data.ids import examples, sorted_codes
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError
from itemfair.reading.columns import Choice
from itemfair.reading.frames import to_pandas
from itemfair.reading.list_tables import Choices, ListTable, from_file, from_frame
from itemfair.reading.source import open_table

BY_NAME = "the name {!r}"  # a `flag` for a caller who has no options
_FILTERED = np.finfo(np.float32).min  # implicit's score for an item that it was to leave out


def read_lists(
    source: Any,
    *,
    user: Choice = None,
    item: Choice = None,
    rank: Choice = None,
    score: Choice = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    flag: str = "--{}",
) -> Lists:
    """Read a DataFrame or file of user, item, and rank or score; or implicit's (ids, scores).

    A list is in order of rank, then of falling score, then of item id. Columns are found by their
    usual names, or chosen by name or by position from 1. A file with no header is a TREC run, or
    holds user, item and score, as Elliot writes them. `flag` is how a message about a file spells
    the option for a column.
    """
    choices = {"user": user, "item": item, "rank": rank, "score": score}
    if isinstance(source, Lists):
        return source
    if isinstance(source, np.ndarray):
        return _from_arrays(source, None)
    if isinstance(source, tuple) and len(source) == 2:
        return _from_arrays(np.asarray(source[0]), np.asarray(source[1]))
    if isinstance(source := to_pandas(source), pd.DataFrame):
        return _from_table(from_frame(source, Choices(choices, BY_NAME)), BY_NAME)
    if not isinstance(source, str | os.PathLike):
        raise ItemfairError(
            "Lists must be a DataFrame or a file of user, item, and rank or score, or a pair of "
            f"users × n arrays (ids, scores), but got a {type(source).__name__}."
        )
    wanted = [choice for choice in choices.values() if isinstance(choice, str)]
    with open_table(source, encoding, delimiter, header, wanted) as table:
        return _from_table(from_file(source, table, Choices(choices, flag, decimal)), flag)


def _from_arrays(ids: Array, scores: Array | None) -> Lists:
    """Take users × n item positions, best first. Without padding, nothing is copied."""
    if ids.ndim != 2 or ids.dtype.kind not in "iu" or not ids.size:
        raise ItemfairError(
            f"The ids must be users × n whole numbers, but are {ids.dtype} of shape {ids.shape}. "
            "Give (ids, scores) in that order, with a row for each user."
        )
    if scores is not None and (scores.shape != ids.shape or scores.dtype.kind not in "iuf"):
        raise ItemfairError(f"The scores must be numbers, in the ids' shape {ids.shape}.")
    items = int(ids.max()) + 1
    if items > np.iinfo(np.int32).max:
        raise ItemfairError("An array holds items' positions. Give other ids in a DataFrame.")
    filled = ids >= 0
    if scores is not None:
        filled &= ~(scores <= _FILTERED)
    if not filled.any():
        raise ItemfairError("The lists hold nothing but padding.")
    lists = Lists.unpadded(ids, scores, filled, items)
    if lists.scores is not None and not np.isfinite(lists.scores.max()):
        raise ItemfairError("The scores hold NaN or infinity. Pad a short list with the id −1.")
    return _without_repeats(lists)


def _from_table(table: ListTable, flag: str) -> Lists:
    cells = table.columns
    rows, users = _ids(cells["user"], "user", table.place)
    columns, items = _ids(cells["item"], "item", table.place)
    if "rank" in cells and "score" in cells and _is_blank(cells["score"]):
        del cells["score"]  # as a model that only ranks leaves it
    ranks, scores = (
        _numbers(cells[role], role, table.place) if role in cells else None
        for role in ("rank", "score")
    )
    if table.guessed:
        _refuse_ranks_as_scores(rows, scores, flag)
    order = _order(rows, columns, ranks, scores)
    indptr = np.searchsorted(rows[order], np.arange(len(users) + 1, dtype=np.int32))
    return _without_repeats(
        Lists(users, items, indptr, columns[order], None if scores is None else scores[order])
    )


def _is_blank(cells: pd.Series) -> bool:
    return all((part.isna() | part.eq("")).all() for part in (cells.head(), cells))


def _ids(cells: pd.Series, role: str, place: Callable[[int], str]) -> tuple[Array, pd.Index]:
    codes, ids = sorted_codes(cells)
    if codes.min() < 0 or "" in ids:
        missing = np.append(ids == "", True)[codes]
        raise ItemfairError(
            f"{place(int(missing.argmax()))} has no {role} id. Fill it in, or remove the row."
        )
    return codes, ids


def _numbers(cells: pd.Series, role: str, place: Callable[[int], str]) -> Array:
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf":
        numbers = cells.to_numpy()
    else:
        numbers = pd.to_numeric(cells, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if (faulty := ~np.isfinite(numbers)).any():
        row = int(faulty.argmax())
        raise ItemfairError(
            f"{place(row)} has the {role} '{cells.iloc[row]}', which is not a finite number. "
            "Correct it, or remove the row."
        )
    return numbers if role == "rank" or numbers.dtype.kind == "f" else numbers.astype(np.float64)


def _refuse_ranks_as_scores(rows: Array, numbers: Any, flag: str) -> None:
    """Stop if an unnamed column could be ranks: as scores, they would turn the lists round.

    Ranks are whole numbers from 0 or 1. They may have gaps, or else ties that share their places.
    """
    sizes, least = np.bincount(rows), numbers.min()
    if least not in (0, 1) or sizes.max() == 1 or (numbers % 0.5).any():
        return
    counts = np.bincount(rows, numbers - least) == sizes * (sizes - 1) / 2
    distinct = not pd.DataFrame({"row": rows, "number": numbers}).duplicated().any()
    if counts.mean() > 0.5 or (distinct and not (numbers % 1).any()):
        raise ItemfairError(
            "The third column has no name, and may hold ranks or scores. Choose it with "
            f"{flag.format('rank')} if the lowest is best, or with {flag.format('score')} if the "
            "highest is."
        )


def _order(rows: Array, columns: Array, ranks: Array | None, scores: Any) -> Array | slice:
    """Return the order of the entries, without sorting what is in order already."""
    key, starts = -scores if ranks is None else ranks, rows[1:] != rows[:-1]
    if np.count_nonzero(starts) == rows.max() and (starts | (key[1:] > key[:-1])).all():
        return np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else slice(None)
    small = key.dtype.kind == "i" and 0 <= key.min() <= key.max() < 2**32
    key = key if small else np.unique(key, return_inverse=True)[1]
    packed = (rows.astype(np.int64) << 32) + key
    order = np.argsort(packed)
    same = np.diff(packed[order]) == 0
    tied = np.append(same, False) | np.append(False, same)  # only these need the further keys
    ties = order[tied]
    by_score = [] if scores is None else [-scores[ties]]
    order[tied] = ties[np.lexsort([columns[ties], *by_score, packed[ties]])]
    return order


def _without_repeats(lists: Lists) -> Lists:
    longest = int(np.diff(lists.indptr).max())
    for block in row_blocks(len(lists.users), longest):
        ends = lists.indptr[block.start : block.stop + 1]
        columns = lists.columns[ends[0] : ends[-1]]
        part = replace(lists, indptr=ends - ends[0], columns=columns)
        top = np.sort(part.top(int(np.diff(ends).max(initial=1))), axis=1)
        if (repeated := (top[:, 1:] == top[:, :-1]) & (top[:, 1:] >= 0)).any():
            row, place = np.argwhere(repeated)[0]
            raise ItemfairError(
                f"The list of user {examples(lists.users[[block.start + row]])} holds item "
                f"{examples(lists.items[[top[row, place]]])} twice. Remove one; or, if these are "
                "the lists of several systems or days, give each on its own."
            )
    return lists
