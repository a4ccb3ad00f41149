"""Floors and caps on the places of items and groups, held by prices with a sign."""

import numpy as np

from itemfair.arrays import Array
from itemfair.solvers.best_response import Multipliers

_FIRST_MOVE = 0.3  # of a price, in mean scores, for a constraint that starts far from its limit


class Constraints:
    """The method of multipliers, with a rate for each constraint.

    `least` and `most` are for the items, and then for the `groups` that these are in. They are
    infinite where there is no limit, and empty if there is none at all.
    """

    def __init__(self, least: Array, most: Array, groups: Array) -> None:
        posted, rate, self._miss = np.zeros((3, len(least)))
        self.multipliers = Multipliers(least, most, posted, rate, np.zeros(len(least), np.int64))
        self._groups = groups

    def __bool__(self) -> bool:
        return len(self.multipliers.least) > 0

    def count(self, items: Array) -> None:
        """Take note of lists that hold these items."""
        if self:
            filled = self.multipliers.filled
            filled[:] = np.bincount(items, minlength=len(filled))
            filled += np.bincount(len(self._groups) + self._groups[items], minlength=len(filled))

    def begin(self) -> None:
        least, most, _, rate, filled = self.multipliers
        limit = np.where(np.isfinite(most), most, np.maximum(least, 0))
        rate[:] = _FIRST_MOVE / np.maximum(np.minimum(limit, filled), 1 + abs(self.excess))

    @property
    def excess(self) -> Array:
        """Each constraint's places above its cap or, below 0, short of its floor."""
        least, most, *_, filled = self.multipliers
        return filled - np.clip(filled, least, most)

    def after_sweep(self) -> None:
        """Post the prices that users last saw. Hasten those that lag, and slow those that swing."""
        least, most, posted, rate, filled = self.multipliers
        new = np.maximum(posted + rate * (filled - most), 0)
        new += np.minimum(posted + rate * (filled - least), 0)
        miss = np.round((new - posted) / rate, 6)
        lags = (miss * self._miss > 0) & (abs(miss) > abs(self._miss) / 2)
        rate *= np.where(lags, 1.5, np.where(miss * self._miss < 0, 0.7, 1))
        posted[:], self._miss = new, miss
        np.clip(rate, 1e-12, 1e6, out=rate)

    def after_round(self, factor: float, most: float) -> None:
        """Make the rates steeper or flatter, up to a most."""
        np.minimum(factor * self.multipliers.rate, most, out=self.multipliers.rate)

    def item_prices(self) -> Array | float:
        """Return what each item pays, for itself and for its group."""
        posted, items = self.multipliers.posted, len(self._groups)
        return posted[:items] + posted[items + self._groups] if self else 0.0

    def ceiling(self) -> float:
        """Return the most that lists within the limits could pay."""
        return float(self.multipliers.posted @ self._priced_limits())

    def unsettled(self) -> float:
        """Estimate the score at stake where a constraint has a price, yet is not at its limit."""
        apart = abs(self.multipliers.filled - self._priced_limits())
        return float(abs(self.multipliers.posted) @ apart + 0.1 * abs(self.excess).sum())

    def _priced_limits(self) -> Array:
        least, most, posted, *_ = self.multipliers
        return np.where(posted > 0, most, np.where(posted < 0, least, 0))
