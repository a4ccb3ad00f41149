"""The dated rows behind a matrix, in which one user may have chosen one item many times."""

from typing import NamedTuple

import numpy as np

from itemfair.arrays import Array


class Log(NamedTuple):
    """Rows of a log. Those of one user-item pair stand together, and the pairs are in order.

    Attributes:
        entries: the position of each row's pair among the stored entries of a matrix.
        values: each row's own value.
        times: each row's own time, in Unix seconds.
    """

    entries: Array
    values: Array
    times: Array

    def where(self, rows: Array) -> "Log":
        return Log(self.entries[rows], self.values[rows], self.times[rows])

    def of_entries(self, mask: Array) -> "Log":
        """Keep the rows of the entries that a mask selects, and number those entries afresh."""
        kept = self.where(mask[self.entries])
        return kept._replace(entries=(np.cumsum(mask) - 1)[kept.entries])

    def merged(self) -> "Log":
        """Return a row for each pair, with its largest value and its first time.

        A row of 0 or less, such as a return, is no choice. It dates only a pair that has no other.
        """
        starts = np.flatnonzero(np.diff(self.entries, prepend=-1))
        values = np.maximum.reduceat(self.values, starts)
        first = np.minimum.reduceat(self.times, starts)
        chosen = np.minimum.reduceat(np.where(self.values > 0, self.times, np.inf), starts)
        return Log(self.entries[starts], values, np.where(values > 0, chosen, first))

    def repeats(self) -> "Log":
        """Return the rows of the pairs that have more than one."""
        return self.where(np.bincount(self.entries)[self.entries] > 1)
