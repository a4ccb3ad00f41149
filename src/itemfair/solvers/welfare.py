"""What an objective adds to the users' scores, and how it sets its units' boosts and prices."""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import xlog1py, xlogy

from itemfair.arrays import Array
from itemfair.solvers.market import Market, post_prices


class Welfare:
    """A concave function of the units' places or masses. This base is the one that is always 0.

    Attributes:
        rounds: after how many rounds of two sweeps no more is to be gained.
        step: how far a price may stray from the posted one with each place.
    """

    rounds = 30

    def __init__(self, units: Array, count: int, strength: float = 0.0, knee: float = 1.0) -> None:
        base, posted, mass = np.zeros((3, count))
        wanted, filled = np.zeros((2, count), np.int64)
        self.market = Market(units, base, np.zeros(0), posted, wanted, filled, mass, strength, knee)
        self.step = np.inf

    def count(self, entries: Array, scores: Array) -> None:
        """Take note of lists that hold these entries."""
        market, units = self.market, self.market.units[entries]
        market.filled[:] = np.bincount(units, minlength=len(market.filled))
        market.mass[:] = np.bincount(units, np.maximum(scores[entries], 0), len(market.mass))

    def begin(self) -> None:
        """Set the first prices, once the plain lists are counted."""

    def after_sweep(self) -> None:
        pass

    def after_round(self, rounds: int, factor: float) -> None:
        """Make the step steeper or flatter."""

    def value(self) -> float:
        return 0.0

    def quote(self) -> tuple[Array, Array, float]:
        """Return boosts, prices, and the most that value − boosts·mass + prices·places can be."""
        return self.market.base, self.market.base, 0.0


class TakersWelfare(Welfare):
    """strength · Σ K·ln(1 + H/K), where H is a unit's mass and K the knee."""

    rounds = 4

    def value(self) -> float:
        market = self.market
        return float(market.strength * market.knee * np.log1p(market.mass / market.knee).sum())

    def quote(self) -> tuple[Array, Array, float]:
        market = self.market
        boosts = market.strength / (1 + market.mass / market.knee)
        return boosts, market.base, self.value() - float(boosts @ market.mass)


class KLWelfare(Welfare):
    """−strength · Σ e·ln(e / target), where e is a unit's places, of which it can have `most`.

    Turns alone stall where only a chain of exchanges would help. So a price may stray only by a
    step from the posted one, which follows after the sweep, and the step shrinks. This is the
    method of multipliers.
    """

    rounds = 2000

    def __init__(self, units: Array, targets: Array, most: int, strength: float) -> None:
        super().__init__(units, len(targets), strength, 0.0)
        before = np.arange(1.0, most + 1)
        rises = _steady(np.log1p(before) + xlog1py(before, 1 / before))  # of k·ln k
        ladder = np.concatenate([[-np.inf, 0.0], strength * rises])
        self.market = self.market._replace(base=-strength * _steady(np.log(targets)), ladder=ladder)
        self._targets = targets

    def begin(self) -> None:
        market = self.market
        steps = market.ladder[np.maximum(market.filled, 1)] + market.ladder[market.filled + 1]
        market.posted[:], market.wanted[:] = market.base + steps / 2, market.filled

    def after_sweep(self) -> None:
        post_prices(self.market, self.step)
        self.step = min(self.step, self.market.strength / 2)

    def after_round(self, rounds: int, factor: float) -> None:
        most = self.market.strength / (rounds + 1)  # a steady step can cycle
        self.step = min(factor * self.step, most)

    def value(self) -> float:
        return self._at(self.market.filled)

    def quote(self) -> tuple[Array, Array, float]:
        posted, wanted = self.market.posted, self.market.wanted
        return np.zeros(len(posted)), posted.copy(), self._at(wanted) + float(posted @ wanted)

    def _at(self, places: Array) -> float:
        return float(-self.market.strength * xlogy(places, places / self._targets).sum())


class GiniWelfare(Welfare):
    """−strength · Σ e·(the share of units with fewer places, ties counting half).

    That sum is (1 + Gini) / 2 times all the places (Do and Usunier, 2022). A further place costs
    the unit's share. Shares jump, so they are averaged over sweeps. The bound allows fractions of
    a place, so it is loose where many units have few places.
    """

    rounds = 8

    def __init__(self, units: Array, count: int, most: int, strength: float) -> None:
        super().__init__(units, count, strength, 0.0)
        self.market = self.market._replace(ladder=np.zeros(most + 2))
        self._ranks, self._sweeps = strength * (np.arange(count) + 0.5) / count, 0

    def begin(self) -> None:
        self.after_sweep()

    def after_sweep(self) -> None:
        market, ladder = self.market, self.market.ladder[1:]
        counts = np.bincount(market.filled, minlength=len(ladder))
        fewer = (counts.cumsum() - counts / 2) / len(market.filled)
        ladder += (market.strength * fewer - ladder) / (1 + self._sweeps / 3)
        self._sweeps += 1

    def value(self) -> float:
        return -float(np.sort(self.market.filled) @ self._ranks)

    def quote(self) -> tuple[Array, Array, float]:
        """Prices bound the penalty if they are a mixture of the ranks' orders. Take the nearest."""
        ladder, filled = self.market.ladder, self.market.filled
        prices = (ladder[np.maximum(filled, 1)] + ladder[filled + 1]) / 2
        order = np.argsort(prices, kind="stable")
        prices[order] -= isotonic_regression(prices[order] - self._ranks).x
        return self.market.base, prices, 0.0


def _steady(logarithms: Array) -> Array:
    """Round off the last bits, in which CPUs differ."""
    return np.round(logarithms * 2**30) / 2**30
