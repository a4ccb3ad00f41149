"""Items in groups, such as sellers, authors or genres."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse, entry_rows

NO_GROUP = "(no group)"


@dataclass(frozen=True, eq=False)
class Groups:
    """Items in groups.

    Attributes:
        names: the sorted groups; then `NO_GROUP`, if some items are in none.
        shares: items × groups. Each row sums to 1: an item in several is shared equally.
    """

    names: pd.Index
    shares: Sparse

    @classmethod
    def of(cls, rows: Array, columns: Array, names: pd.Index, items: int) -> Self:
        """Build from pairs of an item's position and a group's."""
        if len(rest := np.flatnonzero(np.bincount(rows, minlength=items) == 0)):
            rows, columns = np.append(rows, rest), np.append(columns, [len(names)] * len(rest))
            names = names.append(pd.Index([NO_GROUP]))
        shares = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (items, len(names)))
        sizes = np.diff(shares.indptr)
        shares.data = np.repeat(1 / sizes, sizes)
        return cls(names, shares)

    @property
    def one_each(self) -> bool:
        """Whether no item is in several groups."""
        return bool(self.shares.nnz == self.shares.shape[0])

    def take(self, items: Array) -> Self:
        """Return the groups of the items at some positions. One at −1 has none."""
        known, names = np.flatnonzero(items >= 0), self.names[self.names != NO_GROUP]
        own = self.shares[items[known]][:, : len(names)]
        return self.of(known[entry_rows(own)], own.indices, names.infer_objects(), len(items))
