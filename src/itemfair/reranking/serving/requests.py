"""What a fitted re-ranker is asked to serve, matched to its items. One user's arrays go quickly."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse
from itemfair.data.frames import to_pandas
from itemfair.data.ids import examples, extended, positions
from itemfair.data.interactions import Interactions
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError
from itemfair.reading.interactions import as_interactions
from itemfair.reading.lists import read_lists
from itemfair.reading.vocabulary import named
from itemfair.reranking.candidates import refuse_distances
from itemfair.reranking.inputs import rows_of

_ONE_USER = pd.RangeIndex(1)
_PADDING = np.finfo(np.float32).min  # implicit's score for an item that it was to leave out


class Requests:
    """Reads candidates and histories over the fitted items, followed by any others.

    `positional` says whether arrays hold positions among the items, rather than ids.
    """

    def __init__(self, items: pd.Index, positional: bool) -> None:
        self._items, self._positional = items, positional
        self._places = {item: at for at, item in enumerate(items.tolist())}

    def read(self, candidates: Any, history: Any) -> tuple[Lists, Sparse | None]:
        """Return the candidates, and what their users have seen, with its values."""
        candidates, history = to_pandas(candidates), to_pandas(history)
        if nameless := _of_one_user(candidates, "value", "rank"):
            candidates = candidates.assign(user=0)
        if _of_one_user(history):
            history = history.iloc[:, 0]
        elif isinstance(history, pd.DataFrame) and history.empty:
            history = ()
        if isinstance(candidates, tuple) and len(candidates) == 2 and np.ndim(candidates[0]) == 1:
            lists = self._one_user(*map(np.asarray, candidates))
        else:
            refuse_distances(lists := read_lists(candidates))
            columns, used = pd.factorize(lists.columns)
            items, found = self._locate(lists.items[used].to_numpy(), self._items, lists.positional)
            lists = replace(lists, items=items, columns=found[columns])
        if history is None:
            return lists, None
        if _is_sequence(history):
            return self._with_history(lists, history)
        return _with_histories(lists, as_interactions(history), self._positional, nameless)

    def _one_user(self, ids: Array, scores: Array) -> Lists:
        if (
            scores.shape != ids.shape
            or scores.dtype.kind not in "iuf"
            or not (scores < np.inf).all()
        ):
            raise ItemfairError("Give (items, scores), with a finite number for each item.")
        filled = (scores > _PADDING) & (ids >= 0 if ids.dtype.kind == "i" else True)
        if pd.isna(ids[filled]).any():
            raise ItemfairError("A candidate has no item id. Fill it in, or remove it.")
        items, columns = self._locate(ids[filled], self._items, True)
        if (repeated := np.diff(ordered := np.sort(columns)) == 0).any():
            twice = examples(items[ordered[1:][repeated]])
            raise ItemfairError(f"The candidates hold {twice} twice. Remove one.")
        return Lists(_ONE_USER, items, np.array([0, len(columns)]), columns, scores[filled], True)

    def _with_history(self, lists: Lists, history: Any) -> tuple[Lists, Sparse]:
        if (users := len(lists.users)) > 1 and len(history):
            raise ItemfairError(
                "A list of items is the history of one user, but the candidates are of several. "
                "Give a table of user and item."
            )
        ids = np.asarray(history if hasattr(history, "__array__") else list(history))
        if pd.isna(ids).any():
            raise ItemfairError("An entry of the history has no item id. Fill it in, or remove it.")
        items, found = self._locate(ids, lists.items, lists.positional, some_known=False)
        found = np.unique(found)
        indptr = [0] * users + [len(found)]
        seen = sparse.csr_array((np.ones(len(found)), found, indptr), (users, len(items)))
        return replace(lists, items=items), seen

    def _locate(
        self, ids: Array, items: pd.Index, from_arrays: bool, some_known: bool = True
    ) -> tuple[pd.Index, Array]:
        """Return the items, with any of these ids that are new; and where each id stands."""
        if self._positional and from_arrays and len(ids):
            if ids.dtype.kind not in "iu" or ids.min() < 0 or ids.max() >= len(items):
                raise ItemfairError(
                    "The model was fitted on arrays, so arrays hold positions below "
                    f"{len(items):,}, and not {examples(pd.Index(ids))}. Give ids in a DataFrame."
                )
            return items, ids.astype(np.int32)
        found = np.array([self._places.get(each, -1) for each in ids.tolist()], np.int32)
        if (missed := found < 0).any():  # new items, or numbers for text
            others = pd.Index(ids[missed].tolist())
            found[missed] = positions(others, items := extended(items, others))
            if some_known and found.min() >= len(self._items):
                raise ItemfairError(
                    f"None of these items was fitted. Their ids look like {examples(others)}, and "
                    f"the model's like {examples(items)}. Use the same ids, or fit it again."
                )
        return items, found


def _of_one_user(table: Any, *others: str) -> bool:
    """Tell whether this is a table of items, and at most of these other columns."""
    if not isinstance(table, pd.DataFrame):
        return False
    labels = [str(label) for label in table.columns]
    further = sum(len(named(labels, role)) for role in others)
    by_user = any(table.index.names) and table.index.get_level_values(0).nunique() > 1
    return len(named(labels, "item")) == len(labels) - further == 1 and not by_user


def _is_sequence(history: Any) -> bool:
    if isinstance(history, Mapping) or sparse.issparse(history):
        return False
    return bool(pd.api.types.is_list_like(history)) and getattr(history, "ndim", 1) == 1


def _with_histories(
    lists: Lists, data: Interactions, positional: bool, nameless: bool
) -> tuple[Lists, Sparse]:
    """Arrays, and a `nameless` user's table, have no ids of users, so histories go row by row."""
    users, items = data.users, data.items
    bare = isinstance(items, pd.RangeIndex) and not data.notes
    if lists.positional or nameless or (bare and len(users) == len(lists.users) == 1):
        if len(users) != len(lists.users):
            raise ItemfairError(
                f"The candidates do not name their users. They are of {len(lists.users):,}, and "
                f"the history is of {len(users):,}. Give it the same users, in the same order."
            )
        users = lists.users
    if bare and positional:
        items = lists.items[: len(items)] if len(items) <= len(lists.items) else items
    for own, ids in ((users, lists.users), (items, lists.items)) if bare else ():
        if ids.dtype.kind not in "iuf" and (positions(own, ids) < 0).all():
            raise ItemfairError(
                f"The history is a matrix, which has no ids such as {examples(ids)}. Give a table "
                "of user and item."
            )
    lists = replace(lists, items=extended(lists.items, items))
    return lists, rows_of(data.matrix, users, items, lists)
