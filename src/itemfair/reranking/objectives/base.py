"""Our re-rankers: each maximises the lists' scores plus a term for the items, within any rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from itemfair.arrays import Array
from itemfair.data.ids import ranks
from itemfair.errors import ItemfairError
from itemfair.reranking import constraints, floors
from itemfair.reranking.base import RerankMethod
from itemfair.reranking.candidates import take
from itemfair.reranking.problem import Problem
from itemfair.reranking.scaling import SCALES, Scaling, light_weights
from itemfair.solvers.balance import solve, weighted_score
from itemfair.solvers.best_response import Offers
from itemfair.solvers.constraints import Constraints
from itemfair.solvers.welfare import Welfare

GAP = 0.0009  # of the plain lists' total score
_PRICE_GAP = 0.01  # of the strength, for each place: it binds where the scores vary little


@dataclass(frozen=True, eq=False)
class Solved:
    """Re-ranked lists, and the terms on which users chose them.

    Attributes:
        lists, scores: users × n items in order of score, padded with −1; and their given scores.
        gap: the most by which any lists could beat these, over the plain lists' total.
        median: the median user's history, by which the lighter ones are weighted; or 0.
        boosts, prices, offer_to: for each item. `offer_to` says to whom else it was offered.
        multipliers: the part of the prices that holds each constraint. Empty if there is none.
    """

    lists: Array
    scores: Array
    gap: float
    scaling: Scaling
    median: float
    boosts: Array
    prices: Array
    offer_to: Array
    multipliers: Array


@dataclass(frozen=True, eq=False)
class Units:
    """What an objective counts: the items, or their groups.

    Attributes:
        of_items, of_entries: the unit of each item, and of each candidate.
        most: the most places that one unit could have.
    """

    of_items: Array
    of_entries: Array
    count: int
    most: int


class _Weighed(NamedTuple):
    """The scaled and weighted candidates, how that was done, and which users have a history."""

    offers: Offers
    scaling: Scaling
    median: float
    known: Array


@dataclass(frozen=True)
class Objective(RerankMethod):
    """Σ weight·v + a concave term, where v is the scaled score. Its knob is the term's strength.

    Attributes:
        scale, power: how `Scaling` makes v.
        spare_light: whether users with little history weigh more.
        across_groups: whether the term counts groups, if the problem has any, rather than items.

    Class attributes:
        usual: the strength to use if none is given.
        log2_strengths: the strengths that a budget searches, as powers of 2.
    """

    scale: str = "user"
    power: int = 1
    spare_light: bool = True
    across_groups: bool = True

    usual: ClassVar[float]
    log2_strengths: ClassVar[tuple[float, float]]

    def __post_init__(self) -> None:
        if not (isinstance(self.scale, str) and self.scale in SCALES):
            raise ItemfairError(f"scale must be one of {', '.join(SCALES)}, not {self.scale!r}.")
        if not (isinstance(self.power, Integral) and self.power in (1, 2, 3)):
            raise ItemfairError(f"power must be 1, 2 or 3, not {self.power!r}.")

    def welfare(self, problem: Problem, units: Units, strength: float) -> Welfare:
        """Return the term."""
        raise NotImplementedError

    def variants(self) -> list[Self]:
        """Return the scalings among which a budget chooses."""
        return [self]

    def fairest(self, problem: Problem, lists: Sequence[Array]) -> int:
        """Say which of the variants' lists meets the objective's aim best."""
        return 0

    def settings(self) -> dict[str, Any]:
        """Return the keywords of `rerank` that a budget may have chosen, but for the strength."""
        return {"scale": self.scale, "power": int(self.power), "spare_light": self.spare_light}

    def counts_groups(self, problem: Problem) -> bool:
        return self.across_groups and problem.groups is not None

    def choose(self, problem: Problem, value: float) -> Array:
        return self.solve(problem, value).lists

    def solve(self, problem: Problem, strength: float) -> Solved:
        """Users with no history keep their plain lists, unless the limits cannot hold that way."""
        weighed = self._weigh(problem := problem.without_excluded())
        if not len(problem.scores):
            raise ItemfairError("Every candidate is excluded. Give others, or exclude fewer.")
        plain = problem.first(weighed.offers)
        least, most = constraints.bounds(problem, int((plain >= 0).sum()))
        widenings = floors.widenings(problem, weighed.offers, weighed.known, least.copy(), most)
        if strength and (rest := self._ungrouped(problem, weighed.offers)) >= 0:
            least[rest] = most[rest] = constraints.tally(problem, self.choose(problem, 0))[rest]
        for wider in widenings:
            solved, feasible = self._attempt(
                problem, weighed, wider, plain, (least, most), strength
            )
            if feasible:
                return solved
        raise constraints.conflict(problem, solved.lists)

    def _attempt(
        self,
        problem: Problem,
        weighed: _Weighed,
        wider: floors.Widening,
        first: Array,
        limits: tuple[Array, Array],
        strength: float,
    ) -> tuple[Solved, bool]:
        """Solve from the `first` lists, among the offers of one widening."""
        (offers, scores), (least, most) = wider.found, limits
        scaling, median = weighed.scaling, weighed.median
        chosen = first + (first >= 0) * (offers.indptr - weighed.offers.indptr)[:-1, None]
        fixed = chosen[aside := ~wider.takers]
        chosen[aside] = -1
        taken = constraints.tally(problem, take(offers.items, fixed))
        limited = slice(None) if np.isfinite([least, most]).any() else slice(0)
        bounds = Constraints((least - taken)[limited], (most - taken)[limited], offers.groups)
        places = np.count_nonzero(chosen >= 0)
        plain = weighted_score(offers, chosen) or places or 1
        strength = self._scaled(strength, scaling)
        tolerance = GAP * plain
        units = self._units(problem, offers, chosen)
        if strength:
            tolerance = min(tolerance, max(_PRICE_GAP * strength * places, 1e-9 * plain))
            welfare = self.welfare(problem, units, strength)
        else:
            welfare = Welfare(units.of_entries, units.count)
        turns = np.argsort(ranks(problem.candidates.users))
        found = solve(offers, chosen, turns, welfare, units.of_items, bounds, tolerance)

        chosen[aside] = fixed
        solved = Solved(
            take(offers.items, chosen),
            take(scores, chosen, -np.inf),
            (found.bound - found.value) / plain,
            *(
                scaling,
                median,
                found.boosts,
                found.prices,
                wider.offer_to,
                bounds.multipliers.posted,
            ),
        )
        return solved, found.feasible

    def _weigh(self, problem: Problem) -> _Weighed:
        served = np.diff(problem.candidates.indptr) > 0
        history = served if problem.history is None else np.diff(problem.history.indptr)
        known = served & (history > 0)
        scaling = Scaling.fit(problem.candidates, problem.n, self.scale, self.power, known)
        spared = self.spare_light and problem.history is not None and known.any()
        median = float(np.median(history[known])) if spared else 0.0
        offers = problem.offers(scaling.apply(problem.candidates), light_weights(history, median))
        return _Weighed(offers, scaling, median, known)

    def _scaled(self, strength: float, scaling: Scaling) -> float:
        """The scale `none` is solved as `all`, to fit single precision."""
        scaled = float(strength) / (scaling.unit**self.power if self.scale == "none" else 1)
        if not scaled <= 1e6:
            raise ItemfairError(
                f"A strength of {strength:g} is over a million times the mean score. Lower it: "
                f"{self.usual:g} times the mean score is a fair start."
            )
        return scaled

    def _units(self, problem: Problem, offers: Offers, chosen: Array) -> Units:
        if self.counts_groups(problem):
            return Units(
                offers.groups, offers.groups.take(offers.items), len(offers.room), chosen.size
            )
        return Units(np.arange(len(offers.groups)), offers.items, len(offers.groups), len(chosen))

    def _ungrouped(self, problem: Problem, offers: Offers) -> int:
        """Return the constraint on candidates with no group, which keep their places; or −1."""
        if problem.groups is None or not self.across_groups or (rest := problem.groups.rest) < 0:
            return -1
        return len(offers.groups) + rest if (offers.groups == rest)[offers.items].any() else -1
