"""Items in groups, such as sellers, authors or genres."""

from dataclasses import dataclass

import pandas as pd

from itemfair.arrays import Sparse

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
