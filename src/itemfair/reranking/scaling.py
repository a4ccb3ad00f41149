"""Any model's scores on a common scale, on which 1 is a usual place and 0 means no interest."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from itemfair.arrays import Array, row_blocks
from itemfair.data.lists import Lists
from itemfair.reranking.candidates import first_entries, take

SCALES = ("none", "all", "user")


@dataclass(frozen=True)
class Scaling:
    """v = ((score − floor) / unit)^power, keeping the sign.

    Dividing assumes that 0 means no interest. Where it does not, the floor is the user's lowest
    score: for a user whose plain list holds a score of 0 or less, and with `shift` for everyone.

    Attributes:
        n: the length of the plain lists.
        unit: the mean of all plain lists. At 0, each user's own mean takes its place.
    """

    n: int
    power: int = 1
    shift: bool = False
    unit: float = 0.0

    @classmethod
    def fit(cls, candidates: Lists, n: int, scale: str, power: int, among: Array) -> Self:
        """Learn from the users that a mask selects.

        Scores have no natural zero if the median user's lowest is above half the mean of their
        plain list, as with predicted ratings.
        """
        scaling = cls(n, power)
        lowest, floors, sums, lengths = (each[among] for each in scaling._plain(candidates))
        if np.count_nonzero((floors == 0) & (2 * lowest * lengths > sums)) > len(sums) / 2:
            scaling = replace(scaling, shift=True)
            sums = scaling._plain(candidates)[2][among]
        unit = float(sums.sum() / max(lengths.sum(), 1)) or 1.0
        return scaling if scale == "user" else replace(scaling, unit=unit)

    def apply(self, candidates: Lists) -> Array:
        """Return v for each candidate, in single precision."""
        indptr, scores, depths = candidates.indptr, candidates.scores, np.diff(candidates.indptr)
        assert scores is not None
        floors, units = self.terms(candidates)
        result = np.empty(len(scores), np.float32)
        for users in row_blocks(len(depths), int(depths.max()), 2**17):
            entries = slice(indptr[users.start], indptr[users.stop])
            own = (each[users].repeat(depths[users]) for each in (floors, units))
            result[entries] = self.convert(scores[entries], *own)
        return result

    def terms(self, candidates: Lists) -> tuple[Array, Array]:
        """Return each user's floor and unit."""
        _, floors, sums, lengths = self._plain(candidates)
        units = np.full(len(sums), self.unit or 1.0)
        if not self.unit:
            np.divide(sums, lengths, out=units, where=sums > 0)
        return floors, units

    def convert(self, scores: Array, floors: Array, units: Array) -> Array:
        v = (scores - floors) / units
        return np.maximum(v if self.power == 1 else v * abs(v) ** (self.power - 1), -1e30)

    def _plain(self, candidates: Lists) -> tuple[Array, Array, Array, Array]:
        """Return each user's lowest score and floor, and their plain list's sum and length."""
        indptr, scores = candidates.indptr, candidates.scores
        assert scores is not None
        plain = first_entries(indptr, self.n)
        lengths = np.minimum(np.diff(indptr), self.n)
        lowest = take(scores, indptr[1:] - 1, 0).astype(np.float64)
        last = take(scores, indptr[:-1] + lengths - 1, 0)
        floors = np.where(self.shift | (last <= 0), lowest, 0.0)
        sums = (take(scores, plain, 0) - floors[:, None]).sum(axis=1, where=plain >= 0)
        return lowest, floors, sums, lengths


def light_weights(history: Array, median: float) -> Array:
    """Weigh each user by the median user's number of items over their own, but by at least 1."""
    return np.maximum(median / np.maximum(history, 1), 1.0)
