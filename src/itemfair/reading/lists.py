"""Recommendation lists, from the tables, files and arrays in which libraries give them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from itemfair.arrays import Array
from itemfair.data import ordering
from itemfair.data.containers import is_by_user
from itemfair.data.frames import to_pandas
from itemfair.data.ids import is_minus_one
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError
from itemfair.reading.cells.ids import check_ids, read_ids
from itemfair.reading.cells.numbers import check_finite, read_numbers
from itemfair.reading.columns.choice import Choice
from itemfair.reading.columns.lists import choose_columns
from itemfair.reading.opening.layout import Expected
from itemfair.reading.opening.source import Dialect, is_path, is_table, open_table
from itemfair.reading.table import Cells, Table
from itemfair.reading.user_rows import find_user_rows, unpacked

BY_NAME = "the name {!r}"  # a `flag` for a caller who has no options
_DISTANCES = "The scores rise down every list, as distances do, but the highest score is the best."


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
    if isinstance(source := to_pandas(source), Lists):
        return source
    if isinstance(source, np.ndarray):
        return _from_arrays(source, None)
    if isinstance(source, tuple) and len(source) == 2:
        return _from_arrays(np.asarray(source[0]), np.asarray(source[1]))
    if not is_table(source):
        raise ItemfairError(
            "Lists must be a DataFrame or a file, a mapping from users to their items, or a pair "
            f"of users × n arrays (ids, scores), but got a {type(source).__name__}."
        )
    choices = {"user": user, "item": item, "rank": rank, "score": score}
    expected = Expected(choices.values(), ("list heading",), inside="|", keep_types=True)
    with open_table(source, Dialect(encoding, delimiter, header), expected) as table:
        table = replace(table, flag=flag if is_path(source) else BY_NAME)
        if not any(table.sample):
            raise ItemfairError("The table of lists is empty.")
        if "mapping" in table.notes and not is_by_user(dict(table.load([0, 1]).to_numpy(object))):
            raise ItemfairError(
                "A mapping must give each user a list of items, or a mapping from items to scores."
            )
        if found := find_user_rows(table, choices):
            table, choices = unpacked(table, found, choices)
        return _from_table(table, choices, decimal)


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
        scores = ordering.as_floats(scores)
        padding = ordering.find_padding(ids.ravel(), scores.ravel(), lambda at: at // ids.shape[1])
        filled &= ~padding.reshape(ids.shape)
    if not filled.any():
        raise ItemfairError("The lists hold nothing but padding.")
    lists = Lists.unpadded(ids, scores, filled, items)
    if lists.scores is not None and not np.isfinite(lists.scores.max()):
        raise ItemfairError("The scores hold NaN or infinity. Pad a short list with the id −1.")
    own = None if (ordered := ordering.by_falling_score(lists)) is lists else lists.scores
    if own is not None and ordering.are_distances(lists.rows, lists.columns, lists.items, own):
        raise ItemfairError(f"{_DISTANCES} Negate them, give the ids alone, or sort best first.")
    return ordering.without_repeats(ordered)


def _from_table(table: Table, choices: Mapping[str, Choice], decimal: str | None) -> Lists:
    chosen, form = choose_columns(table, choices)
    cells = dict(zip(chosen, table.read(chosen.values()).values(), strict=True))
    if "rank" in cells and "score" in cells and _is_blank(cells["score"].values):
        del cells["score"]  # as a model that only ranks leaves it
    users, items = read_ids(cells["user"]), read_ids(cells["item"])
    numbers = {role: _numbers(cells[role], decimal) for role in ("rank", "score") if role in cells}
    kept = np.ones(len(items.codes), dtype=bool)
    if (marks := is_minus_one(items.ids)).any():
        kept = ~np.append(marks, False)[items.codes]
    if "score" in numbers:
        numbers["score"] = ordering.as_floats(numbers["score"])
        kept &= ~ordering.find_padding(items.codes, numbers["score"], users.codes.take)
    if not kept.any():
        raise ItemfairError("The lists hold nothing but padding.")
    if not kept.all():
        cells = {role: own.keep(kept) for role, own in cells.items()}
        numbers = {role: own[kept] for role, own in numbers.items()}
        users, items = users.keep(kept), items.keep(kept)
    check_ids(cells["user"], users, "user")
    check_ids(cells["item"], items, "item")
    for role, own in numbers.items():
        check_finite(cells[role], own, role, "or remove the row")

    rows, scores = users.codes, numbers.get("score")
    if form == "guessed":
        _refuse_ranks_as_scores(rows, scores, table)
    unsure = "rank" not in numbers and choices["score"] is None
    if unsure and ordering.are_distances(rows, *items, numbers["score"]):
        raise ItemfairError(
            f"{_DISTANCES} If the lowest is best, choose their column with {table.option('rank')}. "
            "If not, sort each list best first (or give --list-score)."
        )
    keys = [values if role == "rank" else -values for role, values in numbers.items()]
    order = ordering.entry_order(
        rows, items.codes, items.ids, keys[::-1] if form == "trec" else keys
    )
    indptr = np.searchsorted(rows[order], np.arange(len(users.ids) + 1, dtype=np.int32))
    scores = None if scores is None else scores[order]
    return ordering.without_repeats(Lists(users.ids, items.ids, indptr, items.codes[order], scores))


def _is_blank(cells: pd.Series) -> bool:
    return all((part.isna() | part.eq("")).all() for part in (cells.head(), cells))


def _numbers(cells: Cells, decimal: str | None) -> Array:
    """Read numbers as programs write them, or else as people do.

    A given decimal mark holds only if it fits, since it may have been meant for other files.
    """
    if decimal:
        with suppress(ItemfairError):
            return read_numbers(cells, decimal)[0]
    commas = cells.of_file and pc.any(pc.match_substring(cells.texts, ",")).as_py()
    return read_numbers(cells, None if commas else ".")[0]


def _refuse_ranks_as_scores(rows: Array, numbers: Any, table: Table) -> None:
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
            f"{table.option('rank')} if the lowest is best, or with {table.option('score')} if the "
            "highest is."
        )
