"""Recommendation lists, from the tables, files and arrays in which libraries give them."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, row_blocks
from itemfair.data.ids import examples, ranks, sorted_codes
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError
from itemfair.reading.columns import Choice
from itemfair.reading.frames import to_pandas
from itemfair.reading.list_columns import Choices
from itemfair.reading.list_tables import ListTable, from_file, from_frame, from_user_rows
from itemfair.reading.mappings import from_json, is_by_user
from itemfair.reading.source import open_table
from itemfair.reading.user_rows import UserRows

BY_NAME = "the name {!r}"  # a `flag` for a caller who has no options
_HEADINGS = "rank", "items", "item_ids", "prediction", "recommendations"  # they show a header
_FILTERED = -3.4e38  # implicit's score for an item that it was to leave out, however it is rounded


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
    """Read lists in any of the forms that docs/evaluating.md gives.

    A list is in order of rank, then of falling score; a TREC run goes by score first. Columns are
    found by their usual names, or chosen by name or by position from 1. `flag` is how a message
    about a file spells the option for a column.
    """
    columns = {"user": user, "item": item, "rank": rank, "score": score}
    if isinstance(source, Lists):
        return source
    if isinstance(source, np.ndarray):
        return _from_arrays(source, None)
    if isinstance(source, tuple) and len(source) == 2:
        return _from_arrays(np.asarray(source[0]), np.asarray(source[1]))
    if not isinstance(source, str | os.PathLike):
        return _from_object(source, Choices(columns, BY_NAME))
    choices = Choices(columns, flag, decimal)
    if (loaded := from_json(source, encoding)) is not source:
        with prefixed(f"{source}: "):
            return _from_object(loaded, choices)
    wanted = [choice for choice in columns.values() if isinstance(choice, str)]
    with open_table(
        source, encoding, delimiter, header, [*wanted, *_HEADINGS], inside="|"
    ) as table:
        return _from_table(from_file(source, table, choices), flag)


@contextmanager
def prefixed(prefix: str) -> Iterator[None]:
    """Say whose lists an error inside the block is about."""
    try:
        yield
    except ItemfairError as error:
        raise ItemfairError(f"{prefix}{error}") from None


def _from_object(source: Any, choices: Choices) -> Lists:
    if isinstance(source, pd.Series):
        source = source.reset_index() if source.index.nlevels > 1 else source.to_dict()
    if isinstance(source, Mapping):
        if not is_by_user(source):
            raise ItemfairError(
                "A mapping must give each user a list of items, or a mapping from items to scores."
            )
        lists = np.fromiter(source.values(), object, len(source))
        frame = pd.DataFrame({"user": list(source), "items": lists})
        return _from_table(from_user_rows(frame, UserRows(0, [1], []), choices), choices.flag)
    if not isinstance(source := to_pandas(source), pd.DataFrame):
        raise ItemfairError(
            "Lists must be a DataFrame or a file, a mapping from users to their items, or a pair "
            f"of users × n arrays (ids, scores), but got a {type(source).__name__}."
        )
    return _from_table(from_frame(source, choices), choices.flag)


def _from_arrays(ids: Array, scores: Array | None) -> Lists:
    """Take users × n item positions. What is in order and has no padding is not copied."""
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
        scores = scores if scores.dtype.kind == "f" else scores.astype(np.float64)
        padding = _padding(ids.ravel(), scores.ravel(), lambda at: at // ids.shape[1])
        filled &= ~padding.reshape(ids.shape)
    if not filled.any():
        raise ItemfairError("The lists hold nothing but padding.")
    lists = Lists.unpadded(ids, scores, filled, items)
    if lists.scores is not None and not np.isfinite(lists.scores.max()):
        raise ItemfairError("The scores hold NaN or infinity. Pad a short list with the id −1.")
    return _without_repeats(_by_falling_score(lists))


def _by_falling_score(lists: Lists) -> Lists:
    if (scores := lists.scores) is None:
        return lists
    rises = np.append(False, scores[1:] > scores[:-1])
    rises[lists.indptr[lists.indptr < len(rises)]] = False
    if not rises.any():
        return lists
    order = _order(lists.rows, lists.columns, lists.items, [-scores])
    return replace(lists, columns=lists.columns[order], scores=scores[order])


def _padding(items: Array, scores: Array, users_of: Callable[[Array], Array]) -> Array:
    """Mark the entries that only fill a list up.

    Their score is −∞, or implicit's lowest. Asked for more items than there are, implicit also
    ends every list with repeats of its first item, at a score of 0.
    """
    with np.errstate(over="ignore"):  # in half precision the bound is −∞
        padding = scores <= scores.dtype.type(_FILTERED)
    if scores[-1] == 0:
        same = np.flatnonzero(items == items[-1])
        padding[same] |= pd.Index(users_of(same)).duplicated() & (scores[same] == 0)
    return padding


def _from_table(table: ListTable, flag: str) -> Lists:
    cells = table.columns
    (rows, users), (columns, items) = sorted_codes(cells["user"]), sorted_codes(cells["item"])
    if "rank" in cells and "score" in cells and _is_blank(cells["score"]):
        del cells["score"]  # as a model that only ranks leaves it
    numbers = {role: _numbers(cells[role], role) for role in ("rank", "score") if role in cells}
    kept = np.ones(len(rows), dtype=bool)
    if "score" in numbers:
        kept = ~_padding(columns, numbers["score"], rows.take)
    for role, codes, ids in ("user", rows, users), ("item", columns, items):
        if (codes.min() < 0 or "" in ids) and (lost := np.append(ids == "", 1)[codes] & kept).any():
            raise ItemfairError(
                f"{table.place(int(lost.argmax()))} has no {role} id. Fill it in, or remove it."
            )
    for role, values in numbers.items():
        if (faulty := ~np.isfinite(values) & kept).any():
            row = int(faulty.argmax())
            raise ItemfairError(
                f"{table.place(row)} has the {role} '{cells[role].iloc[row]}', which is not a "
                "finite number. Correct it, or remove the row."
            )
    if not kept.any():
        raise ItemfairError("The lists hold nothing but padding.")
    if not kept.all():
        (rows, users), (columns, items) = _used(rows[kept], users), _used(columns[kept], items)
        numbers = {role: values[kept] for role, values in numbers.items()}

    scores = numbers.get("score")
    if table.form == "guessed":
        _refuse_ranks_as_scores(rows, scores, flag)
    keys = [values if role == "rank" else -values for role, values in numbers.items()]
    order = _order(rows, columns, items, keys[::-1] if table.form == "trec" else keys)
    indptr = np.searchsorted(rows[order], np.arange(len(users) + 1, dtype=np.int32))
    return _without_repeats(
        Lists(users, items, indptr, columns[order], None if scores is None else scores[order])
    )


def _is_blank(cells: pd.Series) -> bool:
    return all((part.isna() | part.eq("")).all() for part in (cells.head(), cells))


def _used(codes: Array, ids: pd.Index) -> tuple[Array, pd.Index]:
    codes, used = sorted_codes(pd.Series(codes, copy=False))
    return codes, ids[used]


def _numbers(cells: pd.Series, role: str) -> Array:
    """Return the numbers, with NaN for a cell that holds none."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in ("iuf" if role == "rank" else "f"):
        return cells.to_numpy()
    return pd.to_numeric(cells, errors="coerce").to_numpy(np.float64, na_value=np.nan)


def _refuse_ranks_as_scores(rows: Array, numbers: Any, flag: str) -> None:
    """Stop if an unnamed column could be ranks: as scores, they would turn the lists round.

    Ranks are whole numbers from 0 or 1. They may have gaps, or else ties that share their places.
    """
    sizes, least = np.bincount(rows), numbers.min()
    if sizes.max() == 1 < least and not (numbers % 1).any():
        raise ItemfairError(
            "Each user has one row, so the third column may hold a second item or a score. Add a "
            "header: user,item_1,item_2 or user,item,score."
        )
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


def _order(rows: Array, columns: Array, items: pd.Index, keys: list[Array]) -> Array | slice:
    """Order the entries by user, and then by rising keys.

    If every list's entries are in such an order already, ties keep it. If not, it means nothing,
    and ties go by item.
    """
    by_user = np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else slice(None)
    in_order = np.ones(len(rows) - 1, dtype=bool)
    for values in reversed([rows, *keys]):
        own = values[by_user]
        in_order = (own[1:] > own[:-1]) | ((own[1:] == own[:-1]) & in_order)
    if in_order.all():
        return by_user
    key = keys[0]
    small = key.dtype.kind == "i" and 0 <= key.min() <= key.max() < 2**32
    key = key if small else np.unique(key, return_inverse=True)[1]
    packed = (rows.astype(np.int64) << 32) + key
    order = np.argsort(packed)
    same = np.diff(packed[order]) == 0
    tied = np.append(same, False) | np.append(False, same)  # only these need the further keys
    ties = order[tied]
    further = [ranks(items)[columns[ties]], *(values[ties] for values in keys[1:])]
    order[tied] = ties[np.lexsort([*further, packed[ties]])]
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
