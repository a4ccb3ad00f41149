"""Recommendation lists, or the candidates for them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.capacity import require_memory


@dataclass(frozen=True, eq=False)
class Lists:
    """Each user's items, best first, laid end to end as in a CSR matrix.

    Attributes:
        users: the sorted ids of the users.
        items: the sorted ids of the items.
        indptr: user u has the entries from indptr[u] up to indptr[u + 1].
        columns: each entry's position in `items`.
        scores: each entry's score, if scores were given. They need not fall along a list.
        positional: whether the ids are only the rows and columns of the training matrix.
    """

    users: pd.Index
    items: pd.Index
    indptr: Array
    columns: Array
    scores: Array | None
    positional: bool = False

    @classmethod
    def unpadded(cls, ids: Array, scores: Array | None, filled: Array, items: int) -> Self:
        """Keep the filled places of users × n item positions, with no copy if all are filled."""
        keep = slice(None) if filled.all() else filled.ravel()
        return cls(
            pd.RangeIndex(len(ids)),
            pd.RangeIndex(items),
            np.append(0, filled.sum(axis=1).cumsum()),
            ids.ravel()[keep].astype(np.int32, copy=False),
            None if scores is None else scores.ravel()[keep],
            positional=True,
        )

    @property
    def rows(self) -> Array:
        """Each entry's position in `users`."""
        return np.repeat(np.arange(len(self.users), dtype=np.int32), np.diff(self.indptr))

    @property
    def ranks(self) -> Array:
        """Each entry's place in its list, from 1."""
        starts = np.repeat(self.indptr[:-1], np.diff(self.indptr))
        return (np.arange(1, len(starts) + 1) - starts).astype(np.int32)

    def keep(self, mask: Array) -> Self:
        """Return the same users and items, with only the entries that a mask selects."""
        indptr = np.append(0, mask.cumsum())[self.indptr]
        scores = None if self.scores is None else self.scores[mask]
        return replace(self, indptr=indptr, columns=self.columns[mask], scores=scores)

    def take(self, rows: Array) -> Self:
        """Return the lists of the users at some positions, in that order."""
        sizes = np.diff(self.indptr)[rows]
        indptr = np.append(0, sizes.cumsum())
        entries = np.arange(indptr[-1]) + np.repeat(self.indptr[rows] - indptr[:-1], sizes)
        scores = None if self.scores is None else self.scores[entries]
        own = self.users[rows], self.items, indptr, self.columns[entries], scores
        return type(self)(*own, self.positional)

    def top(self, n: int) -> Array:
        """Return the first n columns of each list: users × n, padded with −1."""
        if (np.diff(self.indptr) == (length := self.indptr[1])).all() and length >= n:
            return self.columns.reshape(-1, length)[:, :n]
        if (places := len(self.users) * int(n)) > 10**7:  # one long list makes every row as long
            require_memory(13 * places, f"Laying out lists of {n:,} places", "Use a smaller n.")
        filled = np.arange(n) < np.diff(self.indptr)[:, None]
        top = np.full(filled.shape, -1, dtype=np.int32)
        top[filled] = self.columns[(self.indptr[:-1, None] + np.arange(n))[filled]]
        return top
