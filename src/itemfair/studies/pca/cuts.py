"""A cut of a data set: the matrix that an experiment runs on.

The paper's own two cuts are in matrices.py. `top` and `spread` fit any data.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from itemfair.arrays import Array, Sparse, popularity
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.storage import PathLike

PAPERS_CUT = "paper"
_STRIDES = {"top": 1, "spread": 5}
CUTS = tuple(_STRIDES)
LEAST_PER_USER = 5
_LEAST_USERS, _LEAST_ITEMS = 50, 20  # a fifth of the users choose the rank, among those items
_FULL_SIZE = 300  # the items of the paper's matrices, roughly, for which it names its ranks


@dataclass(frozen=True, eq=False)
class Cut:
    dataset: str
    name: str
    data: Interactions

    @property
    def matrix(self) -> Sparse:
        return self.data.matrix

    @property
    def key(self) -> str:
        """The key of its random streams. What a user calls a file changes no result."""
        return self.dataset if self.name == PAPERS_CUT else self.name

    def rank(self, rank: int) -> int:
        """Adapt a rank of the config, which is meant for the paper's own cuts."""
        items = self.matrix.shape[1]
        return rank if self.name == PAPERS_CUT else int(in_proportion(rank, items))

    def save(self, path: PathLike) -> None:
        replace(self.data, notes={"dataset": self.dataset, "cut": self.name}).save(path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        data = Interactions.load(path)
        return cls(data.notes["dataset"], data.notes["cut"], data)


def in_proportion(ranks: Any, items: int) -> Array:
    """Shrink some of the paper's ranks to a matrix with fewer items than its own."""
    return np.clip(np.rint(np.multiply(ranks, min(1, items / _FULL_SIZE))), 1, items - 1).astype(
        int
    )


def highlighted(items: int) -> Array:
    """Return every fifth rank from 50 to 250, which the paper names for one of its leads."""
    return np.unique(in_proportion(range(50, 251, 5), items))


def cut(data: Interactions, name: str, *, max_items: int, max_users: int) -> Interactions:
    """Keep the most popular items, or every fifth of them; then the users with the most of those.

    Only values above 0 count. A tie goes to the earlier row or column.
    """
    data, stride = data.keep(data.matrix.data > 0), _STRIDES[name]
    items = _largest(popularity(data.matrix), slice(0, stride * max_items, stride), least=1)
    lengths = np.diff(data.matrix[:, items].indptr)
    users = _largest(lengths, slice(max_users), least=LEAST_PER_USER)
    fans = popularity(data.matrix[users]) * items
    telling = (fans > 0) & (fans < users.sum())  # any other item has no AUC
    if users.sum() < _LEAST_USERS or telling.sum() < _LEAST_ITEMS:
        raise ItemfairError(
            f"The data is too small. Its cut `{name}` has {users.sum():,} users with at least "
            f"{LEAST_PER_USER} of its items, and {telling.sum():,} items that some of them chose "
            f"and some did not. The experiments need {_LEAST_USERS} and {_LEAST_ITEMS}. Give more "
            "data, or see with `itemfair inspect` whether the right columns were read."
        )
    return data.select(users, fans > 0)


def _largest(counts: Array, places: slice, least: int) -> Array:
    """Mark those at some places in the order of falling counts."""
    marked = np.zeros(len(counts), bool)
    marked[np.argsort(-counts, kind="stable")[places]] = True
    return marked & (counts >= least)
