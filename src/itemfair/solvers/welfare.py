"""What an objective adds to the users' scores, and how it sets its units' boosts and prices."""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import xlog1py, xlogy

from itemfair.arrays import Array
from itemfair.solvers.best_response import Terms, post_prices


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
        self.terms = Terms(units, base, np.zeros(0), posted, wanted, filled, mass, strength, knee)
        self.step = np.inf

    def count(self, entries: Array, scores: Array) -> None:
        """Take note of lists that hold these entries."""
        terms, units = self.terms, self.terms.units[entries]
        terms.filled[:] = np.bincount(units, minlength=len(terms.filled))
        terms.mass[:] = np.bincount(units, np.maximum(scores[entries], 0), len(terms.mass))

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
        return self.terms.base, self.terms.base, 0.0


class TakersWelfare(Welfare):
    """strength · Σ K·ln(1 + H/K), where H is a unit's mass and K the knee."""

    rounds = 4

    def value(self) -> float:
        terms = self.terms
        return float(terms.strength * terms.knee * np.log1p(terms.mass / terms.knee).sum())

    def quote(self) -> tuple[Array, Array, float]:
        terms = self.terms
        boosts = terms.strength / (1 + terms.mass / terms.knee)
        return boosts, terms.base, self.value() - float(boosts @ terms.mass)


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
        increments = np.concatenate([[-np.inf, 0.0], strength * rises])
        self.terms = self.terms._replace(
            base=-strength * _steady(np.log(targets)), increments=increments
        )
        self._targets = targets

    def begin(self) -> None:
        terms = self.terms
        steps = terms.increments[np.maximum(terms.filled, 1)] + terms.increments[terms.filled + 1]
        terms.posted[:], terms.wanted[:] = terms.base + steps / 2, terms.filled

    def after_sweep(self) -> None:
        post_prices(self.terms, self.step)
        self.step = min(self.step, self.terms.strength / 2)

    def after_round(self, rounds: int, factor: float) -> None:
        most = self.terms.strength / (rounds + 1)  # a steady step can cycle
        self.step = min(factor * self.step, most)

    def value(self) -> float:
        return self._at(self.terms.filled)

    def quote(self) -> tuple[Array, Array, float]:
        posted, wanted = self.terms.posted, self.terms.wanted
        return np.zeros(len(posted)), posted.copy(), self._at(wanted) + float(posted @ wanted)

    def _at(self, places: Array) -> float:
        return float(-self.terms.strength * xlogy(places, places / self._targets).sum())


class GiniWelfare(Welfare):
    """−strength · Σ e·(the share of units with fewer places, ties counting half).

    That sum is (1 + Gini) / 2 times all the places (Do and Usunier, 2022). A further place costs
    the unit's share. Shares jump, so they are averaged over sweeps. The bound allows fractions of
    a place, so it is loose where many units have few places.
    """

    rounds = 8

    def __init__(self, units: Array, count: int, most: int, strength: float) -> None:
        super().__init__(units, count, strength, 0.0)
        self.terms = self.terms._replace(increments=np.zeros(most + 2))
        self._ranks, self._sweeps = strength * (np.arange(count) + 0.5) / count, 0

    def begin(self) -> None:
        self.after_sweep()

    def after_sweep(self) -> None:
        terms, increments = self.terms, self.terms.increments[1:]
        counts = np.bincount(terms.filled, minlength=len(increments))
        fewer = (counts.cumsum() - counts / 2) / len(terms.filled)
        increments += (terms.strength * fewer - increments) / (1 + self._sweeps / 3)
        self._sweeps += 1

    def value(self) -> float:
        return -float(np.sort(self.terms.filled) @ self._ranks)

    def quote(self) -> tuple[Array, Array, float]:
        """Prices bound the penalty if they are a mixture of the ranks' orders. Take the nearest."""
        increments, filled = self.terms.increments, self.terms.filled
        prices = (increments[np.maximum(filled, 1)] + increments[filled + 1]) / 2
        order = np.argsort(prices, kind="stable")
        prices[order] -= isotonic_regression(prices[order] - self._ranks).x
        return self.terms.base, prices, 0.0


def _steady(logarithms: Array) -> Array:
    """Round off the last bits, in which CPUs differ."""
    return np.round(logarithms * 2**30) / 2**30
