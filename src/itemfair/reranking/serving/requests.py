"""What a fitted re-ranker is asked to serve, matched to its items. One user's arrays go quickly."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse
from itemfair.data.containers import is_one_list
from itemfair.data.frames import to_pandas
from itemfair.data.ids import examples, extended, loosely, positions, twins, with_heading
from itemfair.data.interactions import Interactions
from itemfair.data.lists import Lists
from itemfair.data.matching import refuse_respelt, respelt
from itemfair.data.ordering import find_padding
from itemfair.data.rules import Partition
from itemfair.errors import ItemfairError
from itemfair.reading.groups import read_catalogue, read_memberships
from itemfair.reading.interactions import as_interactions
from itemfair.reading.lists import read_lists
from itemfair.reading.vocabulary import named
from itemfair.reranking.candidates import refuse_distances
from itemfair.reranking.inputs import rows_of

_ONE_USER = pd.RangeIndex(1)
_MANY = 20  # ids: if so many are all unknown, they are of another kind


class Requests:
    """Reads the parts of a request, over the fitted items followed by any others.

    `positional` says whether arrays hold positions among the items, rather than ids.
    """

    def __init__(self, items: pd.Index, positional: bool) -> None:
        self._items, self._positional = items, positional
        self._places = {item: at for at, item in enumerate(items.tolist())}

    def read(self, candidates: Any, history: Any) -> tuple[Lists, Sparse | None]:
        """Return the candidates, and what their users have seen, with its values."""
        lists, nameless = self._candidates(to_pandas(candidates))
        if isinstance(history := to_pandas(history), pd.DataFrame) and history.empty:
            history = ()
        if _of_one_user(history):
            item, values = (
                history.iloc[:, named(history.columns, role)] for role in ("item", "value")
            )
            history = (
                item.iloc[:, 0]
                if values.empty
                else pd.concat([item, values], axis=1).assign(user=0)
            )
            nameless = True
        if history is None:
            return lists, None
        if _is_sequence(history):
            return self._with_history(lists, history)
        return self._with_histories(lists, as_interactions(history), nameless)

    def excluded(self, given: Any, lists: Lists) -> Array:
        """Return the positions of the items to leave out. Ids that match none are passed over."""
        if isinstance(given, list | tuple | set | frozenset):
            ids = np.array(list(given), object)
        else:
            ids = with_heading(read_catalogue(given), lists.items).to_numpy()
        if self._positional and lists.positional:
            return self._locate(np.array(ids.tolist()), lists.items, True)[1]
        found = np.array([self._places.get(each, -1) for each in ids.tolist()], np.int64)
        if (missed := found < 0).any():
            found[missed] = positions(others := pd.Index(ids[missed].tolist()), lists.items)
            absent, new = others[found[missed] < 0], lists.items[len(self._items) :]
            if pairs := twins(absent, self._spellings) or twins(absent, loosely(new)):
                raise respelt(pairs[0], "exclude")
        return found[found >= 0]

    def groups(self, given: Any, lists: Lists, fitted: Partition) -> Partition:
        """Return the fitted groups, with those given for the candidates that have none."""
        if not len(free := np.unique(lists.columns[fitted.labels[lists.columns] == fitted.rest])):
            return fitted
        ids = lists.items[free]
        if isinstance(given, Mapping) and all(each in given for each in ids.tolist()):
            given = {each: given[each] for each in ids.tolist()}  # rather than read all
        own = read_memberships(given).explode().dropna()
        at = positions(own.index, ids) if len(own) else np.empty(0, np.int64)
        refuse_respelt(own.index[at < 0], ids.delete(at[at >= 0]), "groups")
        pairs = pd.DataFrame({"at": at, "name": own.to_numpy()})[at >= 0].drop_duplicates()
        if len(several := pairs["at"][pairs["at"].duplicated()]):
            raise ItemfairError(f"`groups` puts {examples(ids[several])} in several. Keep one.")
        asked, labels = pd.Index(pairs["name"].tolist()), fitted.labels.copy()
        names = extended(fitted.names, asked)
        refuse_respelt(names[len(fitted.names) :], fitted.names, "groups", "group")
        labels[free[pairs["at"]]] = positions(asked, names) if len(asked) else []
        return Partition(labels, names)

    @cached_property
    def _spellings(self) -> dict[str, Any]:
        return loosely(self._items)

    def _candidates(self, given: Any) -> tuple[Lists, bool]:
        """Return the candidates, and whether they are of one user whom they do not name."""
        if isinstance(given, tuple) and len(given) == 2 and np.ndim(given[0]) == 1:
            return self._one_user(*map(np.asarray, given)), True
        if nameless := _of_one_user(given):
            given = given.assign(user=0)
        elif nameless := is_one_list(given):
            given = {0: given}
        refuse_distances(lists := read_lists(given))
        columns, used = pd.factorize(lists.columns)
        items, found = self._locate(lists.items[used].to_numpy(), self._items, lists.positional)
        return replace(lists, items=items, columns=found[columns]), nameless

    def _one_user(self, ids: Array, scores: Array) -> Lists:
        fault = ItemfairError("Give (items, scores), with a finite number for each item.")
        if scores.shape != ids.shape or scores.dtype.kind not in "iuf":
            raise fault
        filled = ids >= 0 if ids.dtype.kind == "i" else np.ones(len(ids), bool)
        if not (scores[filled] < np.inf).all():
            raise fault
        if scores.dtype.kind == "f" and len(ids):
            filled &= ~find_padding(ids, scores, np.zeros_like)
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
        items, found = self._locate(ids, lists.items, lists.positional, "history")
        found = np.unique(found)
        indptr = [0] * users + [len(found)]
        seen = sparse.csr_array((np.ones(len(found)), found, indptr), (users, len(items)))
        return replace(lists, items=items), seen

    def _with_histories(
        self, lists: Lists, data: Interactions, nameless: bool
    ) -> tuple[Lists, Sparse]:
        """Where the candidates have no ids of users, histories go row by row."""
        users, items = data.users, data.items
        bare = isinstance(items, pd.RangeIndex) and not data.notes
        if lists.positional or nameless or (bare and len(users) == len(lists.users) == 1):
            if len(users) != len(lists.users):
                raise ItemfairError(
                    f"The candidates or the history do not name their users. They are of "
                    f"{len(lists.users):,} and of {len(users):,}. Give both the same users, in "
                    "the same order."
                )
            users = lists.users
        if bare and self._positional:
            items = lists.items[: len(items)] if len(items) <= len(lists.items) else items
        for own, ids in ((users, lists.users), (items, lists.items)) if bare else ():
            if ids.dtype.kind not in "iuf" and (positions(own, ids) < 0).all():
                raise ItemfairError(
                    f"The history is a matrix, which has no ids such as {examples(ids)}. Give a "
                    "table of user and item."
                )
        absent = lists.users[positions(lists.users, users) < 0]
        alike = twins(absent, loosely(users.difference(lists.users))) if len(absent) else []
        if len(absent) == len(lists.users) or len(alike) > len(lists.users) - len(absent):
            raise ItemfairError(
                "The history has none or few of these users. Their ids look like "
                f"{examples(absent)}, and the history's like {examples(users)}. Use the same ids "
                "in both, or give history=[] for users who have none."
            )
        lists = replace(
            lists, items=self._locate(items.to_numpy(), lists.items, False, "history")[0]
        )
        return lists, rows_of(data.matrix, users, items, lists)

    def _locate(
        self, ids: Array, items: pd.Index, from_arrays: bool, part: str = "candidates"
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
            others, count = pd.Index(ids[missed].tolist()), len(items)
            found[missed] = positions(others, items := extended(items, others))
            self._check_new(items[count:], int(np.sum(found < count)), part)
        return items, found

    def _check_new(self, new: pd.Index, known: int, part: str) -> None:
        """An item may be new, and even be spelt much like another. Most of a request's cannot."""
        if len(pairs := twins(new, self._spellings) if len(new) > known else []) > known:
            raise respelt(pairs[0], part)
        numbers = (
            [ids.astype(str).str.isdecimal() for ids in (new, self._items[:_MANY])]
            if not known
            else []
        )
        if numbers and (len(new) >= _MANY or (numbers[0].all() and not numbers[1].any())):
            raise ItemfairError(
                f"None of these items was fitted. In `{part}` their ids look like {examples(new)}, "
                f"and the model's like {examples(self._items)}. Use the same ids, or fit it again."
            )


def _of_one_user(table: Any) -> bool:
    """Tell whether this is a table of items that has no users."""
    if not isinstance(table, pd.DataFrame) or named(table.columns, "list user"):
        return False
    by_user = any(table.index.names) and table.index.get_level_values(0).nunique() > 1
    return bool(named(table.columns, "list item")) and not by_user


def _is_sequence(history: Any) -> bool:
    if isinstance(history, Mapping) or sparse.issparse(history):
        return False
    return bool(pd.api.types.is_list_like(history)) and getattr(history, "ndim", 1) == 1
