"""What a fitted re-ranker is asked to serve, matched to its items. One user's arrays go quickly."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse, positive
from itemfair.data.ids import examples, positions
from itemfair.data.interactions import Interactions
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError
from itemfair.evaluation.matching import read_any
from itemfair.reading.lists import read_lists
from itemfair.reranking.candidates import refuse_distances
from itemfair.reranking.posing import extended, rows_of

_ONE_USER = pd.RangeIndex(1)
_PADDING = np.finfo(np.float32).min  # implicit's score for an item that it was to leave out


def read_request(
    candidates: Any, history: Any, items: pd.Index, positional: bool
) -> tuple[Lists, Sparse | None]:
    """Return candidates and histories over the fitted items, followed by any others.

    `positional` says whether arrays hold positions among the items, rather than ids.
    """
    if isinstance(candidates, tuple) and len(candidates) == 2 and np.ndim(candidates[0]) == 1:
        lists, arrays = _one_user(*candidates, items, positional), True
    else:
        lists = read_lists(candidates)
        refuse_distances(lists)
        arrays = lists.positional
        items, found = _locate(
            lists.items[lists.columns] if arrays else lists.items, items, positional and arrays
        )
        lists = replace(lists, items=items, columns=found if arrays else found[lists.columns])
    if history is None:
        return lists, None
    if _is_ids(history):
        if len(lists.users) > 1:
            raise ItemfairError(
                "A list of items is the history of one user, but the candidates are of several. "
                "Give a table of user and item."
            )
        ids = pd.Index(history if isinstance(history, np.ndarray) else list(history))
        items, found = _locate(ids, lists.items, positional and arrays, check=False)
        found = np.unique(found)
        seen = sparse.csr_array((np.ones(len(found)), found, [0, len(found)]), (1, len(items)))
        return replace(lists, items=items), seen
    return _with_histories(lists, read_any(history), arrays)


def _is_ids(history: Any) -> bool:
    return isinstance(history, set | frozenset | list | tuple | range) or (
        isinstance(history, np.ndarray | pd.Index | pd.Series) and history.ndim == 1
    )


def _one_user(ids: Any, scores: Any, items: pd.Index, positional: bool) -> Lists:
    ids, scores = np.asarray(ids), np.asarray(scores)
    if scores.shape != ids.shape or scores.dtype.kind not in "iuf" or not (scores < np.inf).all():
        raise ItemfairError("Give (items, scores), with a finite number for each item.")
    filled = (scores > _PADDING) & (ids >= 0 if ids.dtype.kind == "i" else True)
    items, columns = _locate(pd.Index(ids[filled]), items, positional)
    if (repeated := np.diff(ordered := np.sort(columns)) == 0).any():
        twice = examples(items[ordered[1:][repeated]])
        raise ItemfairError(f"The candidates hold {twice} twice. Remove one.")
    return Lists(_ONE_USER, items, np.array([0, len(columns)]), columns, scores[filled])


def _locate(
    ids: pd.Index, items: pd.Index, positional: bool, check: bool = True
) -> tuple[pd.Index, Array]:
    """Return the items, with any of these ids that are new; and where each id stands."""
    if not len(ids):
        return items, np.empty(0, np.int32)
    if positional and not items.equals(pd.RangeIndex(len(items))):
        if ids.dtype.kind not in "iu" or ids.min() < 0 or ids.max() >= len(items):
            raise ItemfairError(
                f"The model was fitted on arrays, so arrays hold positions below {len(items):,}, "
                f"and not {examples(ids)}. Give ids in a DataFrame."
            )
        return items, ids.to_numpy(np.int32)
    if (unknown := (found := positions(ids, items)) < 0).any():
        if check and unknown.all():
            raise ItemfairError(
                f"None of these items was fitted. Their ids look like {examples(ids)}, and the "
                f"model's like {examples(items)}. Use the same ids, or fit it again."
            )
        found = positions(ids, items := extended(items, ids))
    return items, found.astype(np.int32)


def _with_histories(lists: Lists, data: Interactions, arrays: bool) -> tuple[Lists, Sparse]:
    """Arrays of candidates have no ids of users, so their histories go row by row."""
    users, items = data.users, data.items
    if arrays:
        if len(users) != len(lists.users):
            raise ItemfairError(
                f"The candidates have {len(lists.users):,} rows, and the history {len(users):,} "
                "users. Give it a row for each, in the same order."
            )
        users = lists.users
    if isinstance(items, pd.RangeIndex) and not data.notes and arrays:
        items = lists.items[: len(items)] if len(items) <= len(lists.items) else items
    lists = replace(lists, items=extended(lists.items, items))
    return lists, rows_of(positive(data.matrix), users, items, lists)
