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
        new = np.diff(self.entries, prepend=-1) != 0
        pairs, later = self.where(new), self.where(rows := np.flatnonzero(~new))
        at = rows - np.arange(1, len(later.entries) + 1)  # each one's pair
        chosen = np.where(pairs.values > 0, pairs.times, np.inf)
        np.maximum.at(pairs.values, at, later.values)
        np.minimum.at(pairs.times, at, later.times)
        np.minimum.at(chosen, at, np.where(later.values > 0, later.times, np.inf))
        return pairs._replace(times=np.where(pairs.values > 0, chosen, pairs.times))

    def repeats(self) -> "Log":
        """Return the rows of the pairs that have more than one."""
        same = np.concatenate([[False], self.entries[1:] == self.entries[:-1], [False]])
        return self.where((same[1:] | same[:-1])[: len(self.entries)])
