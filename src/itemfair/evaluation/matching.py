"""Training data, test data and lists, matched by id and put on the same rows and columns."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse, entry_rows, keep_entries
from itemfair.capacity import require_memory
from itemfair.data.ids import comparable, examples, new_ids, positions
from itemfair.data.interactions import Interactions
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError

_BYTES_PER_PLACE = 30  # while the metrics are worked out
_BY_CHANCE = 10  # fewer listed items may all be hits


@dataclass(frozen=True, eq=False)
class Placed:
    """One system's lists on the rows and columns of a `Split`.

    Attributes:
        top: users × N, best first. −1 is padding, or an unknown item, which keeps its place.
        lengths: the length of each user's list, unknown items included.
        unknown_users, unknown_items: the ids that the `Split` does not have.
    """

    top: Array
    lengths: Array
    unknown_users: pd.Index
    unknown_items: pd.Index


@dataclass(frozen=True, eq=False)
class Split:
    """Train and test over the users and items of both.

    Attributes:
        train: the training entries, whose values may only tell which are above 0.
        test: the test entries, likewise.
        relevant: the test entries above 0.
        given: the training data as it came, whose rows and columns arrays of lists refer to.
        keeps_repeats: whether the test part is known to hold reorders on purpose.
    """

    users: pd.Index
    items: pd.Index
    train: Sparse
    test: Sparse
    relevant: Sparse
    given: Interactions
    names: dict[Any, str]
    keeps_repeats: bool

    @classmethod
    def of(cls, train: Interactions, test: Interactions) -> Self:
        train, test = _with_ids_of(train, test), _with_ids_of(test, train)
        users, items = _union(train.users, test.users), _union(train.items, test.items)
        known, held = (_moved(part, users, items) for part in (train, test))
        relevant = keep_entries(held, held.data > 0)
        for name, part in ("training", known), ("test", held):
            if not (part.data > 0).any():
                raise ItemfairError(f"The {name} data has no value above 0. Give some that has.")
        names, repeats = test.names | train.names, "keeps_repeats" in test.notes
        return cls(users, items, known, held, relevant, train, names, repeats)

    def including(self, ids: pd.Index) -> Self:
        """Add the items that nobody chose. Numbers stay numbers, if the others spell some."""
        if not len(others := new_ids(ids, self.items)):
            return self
        items = _union(self.items, others)
        train, test, relevant = (
            _moved(Interactions(part, self.users, self.items), self.users, items)
            for part in (self.train, self.test, self.relevant)
        )
        return replace(self, items=items, train=train, test=test, relevant=relevant)

    @cached_property
    def chosen(self) -> Sparse:
        """The training entries above 0."""
        above = self.train.data > 0
        return self.train if above.all() else keep_entries(self.train, above)

    @cached_property
    def history(self) -> Array:
        """The number of items that each user chose in the training data."""
        return np.diff(self.chosen.indptr)

    def young(self) -> Array | None:
        """Mark the young items, if the training data has times."""
        if not self.given.is_dated:
            return None
        marks = np.zeros(len(self.items), dtype=bool)
        marks[positions(self.given.young_items(), self.items)] = True
        return marks

    def locate(self, lists: Lists) -> tuple[Lists, Array, Array]:
        """Return lists with their ids, and the row and column of each id, or −1.

        Stop if under half of the users or of the entries are known.
        """
        if lists.positional:
            lists = self._with_ids(lists)
        rows, columns = positions(lists.users, self.users), positions(lists.items, self.items)
        if 2 * np.count_nonzero(rows >= 0) < len(rows):
            raise _mismatch("user", lists.users[rows < 0], self.users)
        if columns.min() < 0 and 2 * (columns >= 0)[lists.columns].sum() < len(lists.columns):
            raise _mismatch("item", lists.items[columns < 0], self.items)
        return lists, rows, columns

    def place(self, lists: Lists, n: int) -> Placed:
        """Cut lists to their first n items, and stop if they cannot be judged by this test data."""
        lists, rows, columns = self.locate(lists)
        sizes, wanted = np.diff(lists.indptr), np.diff(self.relevant.indptr)
        width = min(n, max(sizes.max(), wanted.max()))  # further places would change nothing
        require_memory(
            _BYTES_PER_PLACE * max(len(self.users), len(rows)) * int(width),
            f"Judging {width:,} places for each of {len(self.users):,} users",
            "Use a smaller n.",
        )
        own, known = lists.top(width), rows >= 0
        top = np.full((len(self.users) + 1, width), -1, dtype=np.int32)
        top[rows] = np.append(columns, -1).astype(np.int32).take(own)
        top = top[:-1]  # that row took the unknown users
        lengths = np.zeros(len(self.users), dtype=np.int64)
        lengths[rows[known]] = np.minimum(sizes[known], width)

        if not (top >= 0)[wanted > 0].any():
            raise ItemfairError(
                f"No test user has a list of known items. Test users look like "
                f"{examples(self.users[wanted > 0])}, and those with lists like "
                f"{examples(lists.users)}. Make lists for the test users, with the same ids."
            )
        elsewhere = np.zeros(len(self.items), dtype=bool)
        elsewhere[self.train.indices] = elsewhere[columns[columns >= 0]] = True
        if 10 * np.count_nonzero(elsewhere[self.relevant.indices]) < self.relevant.nnz:
            raise ItemfairError(
                "Few of the test items are in the training data or the lists. They look like "
                f"{examples(self.items[~elsewhere])}, and the others like "
                f"{examples(self.items[elsewhere])}. Use the same ids in all three."
            )
        self._refuse_test_pairs(lists, rows, columns)
        unknown = np.flatnonzero(columns < 0)
        unknown = unknown[np.isin(unknown, own)] if len(unknown) else unknown
        return Placed(top, lengths, lists.users[~known], lists.items[unknown])

    def _refuse_test_pairs(self, lists: Lists, rows: Array, columns: Array) -> None:
        """Stop if the model was only asked about the test pairs, so that it could not miss.

        Then it lists nothing else. Or, if the test data has since lost its low ratings, its lists
        are short and uneven, and yet hold nearly every test pair.
        """
        listed, sizes = len(lists.columns), np.diff(lists.indptr)
        wanted = np.diff(self.test.indptr)[rows[rows >= 0]].sum()
        uneven = sizes.max() > 2 * sizes.min() and 10 * sizes.mean() < len(self.items)
        if not _BY_CHANCE <= listed <= (4 * wanted if uneven else wanted / 0.99):
            return
        users, items = rows[lists.rows].astype(np.int64), columns[lists.columns]
        pairs = entry_rows(self.test).astype(np.int64) * len(self.items) + self.test.indices
        found = np.isin((users * len(self.items) + items)[(users >= 0) & (items >= 0)], pairs).sum()
        alone = found >= 0.99 * listed and 2 * found > wanted
        if alone or (uneven and found >= 0.99 * wanted >= _BY_CHANCE**2):
            raise ItemfairError(
                f"These are predictions for the test pairs, not top-n lists: {found:,} of their "
                f"{listed:,} rows are test pairs, so any order would look good. Have the model "
                "rank all the items that each user has not seen, and give the best of those."
            )

    def _with_ids(self, lists: Lists) -> Lists:
        """Give arrays of positions the ids of the training data."""
        users, items = self.given.users, self.given.items
        if self.given.notes.get("from_table"):  # no matrix shows what the positions mean
            if users.dtype.kind in "iu" and users.max() < len(lists.users):
                return lists
            raise ItemfairError(
                "Lists in arrays hold positions in the training matrix, but `train` is a table of "
                "ids. Pass the matrix or the Interactions that the model was fitted on, or give "
                "the lists as a DataFrame of user, item and score."
            )
        if len(lists.users) != len(users) or len(lists.items) > len(items):
            raise ItemfairError(
                f"The arrays have {len(lists.users):,} rows and item positions up to "
                f"{len(lists.items) - 1:,}, but the training data has {len(users):,} users and "
                f"{len(items):,} items. Give a row for each user, in order, or else a DataFrame "
                "of user, item and score."
            )
        return replace(lists, users=users, items=items[: len(lists.items)], positional=False)


def _with_ids_of(data: Interactions, other: Interactions) -> Interactions:
    """Give a bare matrix the ids of the other part, if that has the same shape."""
    bare = isinstance(data.users, pd.RangeIndex) and isinstance(data.items, pd.RangeIndex)
    if bare and not data.notes and data.matrix.shape == other.matrix.shape:
        return replace(data, users=other.users, items=other.items)
    return data


def _union(first: pd.Index, second: pd.Index) -> pd.Index:
    first, second = comparable(first, second)
    return first.union(second)


def _moved(data: Interactions, users: pd.Index, items: pd.Index) -> Sparse:
    if data.users.equals(users) and data.items.equals(items):
        return data.matrix
    rows = positions(data.users, users).astype(np.int32)[entry_rows(data.matrix)]
    columns = positions(data.items, items).astype(np.int32)[data.matrix.indices]
    return sparse.csr_array((data.matrix.data, (rows, columns)), shape=(len(users), len(items)))


def _mismatch(role: str, unknown: pd.Index, known: pd.Index) -> ItemfairError:
    return ItemfairError(
        f"Most of the lists' {role}s are in neither the training nor the test data. They look like "
        f"{examples(unknown)}, and the data's like {examples(known)}. Use the same ids in both, "
        "not a library's inner numbers, and check which column is which."
    )
