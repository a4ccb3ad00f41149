"""Serving users one at a time, from each item's boost and price."""

from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, positive, row_blocks
from itemfair.data.ids import ranks
from itemfair.data.lists import Lists
from itemfair.data.rules import Partition, Rules
from itemfair.errors import ItemfairError
from itemfair.reranking import floors
from itemfair.reranking.candidates import by_score, only, take, without
from itemfair.reranking.objectives.base import Solved
from itemfair.reranking.problem import Problem
from itemfair.reranking.scaling import Scaling, light_weights
from itemfair.reranking.serving.pacing import Counts, Pace, Request
from itemfair.solvers.balance import in_order
from itemfair.solvers.best_response import Offers, improve

_STORED = {"offer_to": "reach"}  # its name in a saved file
_WARM_UP = 5_000, 100_000  # the fewest requests and the most


@dataclass(frozen=True, eq=False)
class Policy:
    """All that is needed to make one user's list. It holds nothing about any user.

    A list is the n candidates with the most w·v + boost·max(v, 0) − price, within the rules.

    Attributes:
        boosts, prices, offer_to, labels: for each item, and last for any item that is not listed.
            That one has the means over the fitted lists, so it is neither pushed nor held back.
            `offer_to` says which further users get the item as a candidate, for its floor's sake.
        names: the groups that `labels` refer to, if there are any.
        median: the median user's history, by which lighter ones are weighted; or 0.
        pace: the limits, if there are any. Their prices come on top of the items' own.
    """

    items: pd.Index
    boosts: Array
    prices: Array
    offer_to: Array
    labels: Array
    names: pd.Index | None
    excluded: Array
    max_per_group: int | None
    scaling: Scaling
    median: float
    mask_below: float
    pace: Pace | None

    @classmethod
    def of(cls, problem: Problem, solved: Solved) -> Self:
        items, listed = problem.candidates.items, solved.lists[solved.lists >= 0]
        groups = problem.groups and problem.groups.with_rest()
        labels = np.append(groups.labels, groups.rest) if groups else np.zeros(len(items) + 1, int)
        pace, own = _pace(problem, solved) if problem.rules.limits else None, solved.prices
        if pace:
            size = len(items) + labels.max() + 1
            paced = np.bincount(pace.constraints(len(items)), pace.first_prices, size)
            own = own - paced[: len(items)] - paced[len(items) + labels[:-1]]
        boosts, prices = (
            np.append(each, each[listed].mean() if len(listed) else 0.0)
            for each in (solved.boosts, own)
        )
        return cls(
            items=items,
            boosts=boosts,
            prices=prices,
            offer_to=np.append(solved.offer_to, np.int8(floors.NOBODY)),
            labels=labels.astype(np.int32),
            names=groups.names if groups else None,
            excluded=problem.banned,
            max_per_group=problem.rules.max_per_group,
            scaling=solved.scaling,
            median=solved.median,
            mask_below=problem.mask_below,
            pace=pace,
        )

    def stored(self) -> dict[str, Any]:
        """Return the parts under their names in a saved file."""
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        parts |= {"scaling": asdict(self.scaling), "pace": self.pace and vars(self.pace.copy())}
        return {_STORED.get(name, name): part for name, part in parts.items()}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> Self:
        parts = {each.name: stored[_STORED.get(each.name, each.name)] for each in fields(cls)}
        if pace := parts["pace"]:
            parts["pace"] = Pace(**pace | {"counts": Counts(*pace["counts"])})
        parts["scaling"] = Scaling(**parts["scaling"])
        return cls(**parts)

    def groups_of(self, count: int) -> Partition | None:
        """Return the groups of this many items, which begin with the policy's."""
        return (
            None if self.names is None else Partition(self.labels[self._listed(count)], self.names)
        )

    def serve(
        self,
        candidates: Lists,
        n: int,
        seen: Sparse | None,
        keep_seen: bool,
        excluded: Array | None = None,
        groups: Partition | None = None,
        banded: bool = True,
    ) -> tuple[Array, Array]:
        """Return lists and scores, for candidates whose items begin with the policy's.

        `seen` has their rows and columns. A user with no value above 0 gets the plain list.
        `excluded` are further items to leave out, and `groups` take the place of the policy's.
        """
        history = seen if seen is None or (seen.data > 0).all() else positive(seen)
        listed = self._listed(len(candidates.items))
        excluded = self.excluded if excluded is None else np.append(self.excluded, excluded)
        candidates = without(by_score(candidates), None if keep_seen else seen, excluded)
        assert candidates.scores is not None
        candidates = only(candidates, candidates.scores >= self.mask_below)
        groups, rules = (
            groups or self.groups_of(len(candidates.items)),
            Rules(excluded, self.max_per_group),
        )
        problem = Problem(candidates, n, history, None, groups, rules, keep_seen, seen=seen)

        counts = (
            np.full(len(candidates.users), np.inf) if history is None else np.diff(history.indptr)
        )
        offers = problem.offers(self.scaling.apply(candidates), light_weights(counts, self.median))
        chosen, scores, new = problem.first(offers), problem.scores, counts == 0
        if self.pace:
            (offers, scores), ends, most, servable = self._offering(problem, offers, self.pace)
            terms = self.boosts[listed], self.prices[listed]
            self.pace.choose(Request(offers, chosen, ends, most, new, *terms, servable), banded)
        else:
            plain = chosen[new]
            improve(offers, chosen, self.boosts[listed], self.prices[listed])
            chosen[new] = plain
        return take(offers.items, in_order(chosen)), take(scores, chosen, -np.inf)

    def warm_up(self, problem: Problem) -> None:
        """Settle the limits' prices, by serving the fitted users singly in a random order."""
        if not (pace := self.pace):
            return
        rng, users = np.random.default_rng(0), pace.users
        rounds = range(-(-max(_WARM_UP[0], 2 * users) // users))
        order = np.concatenate([rng.permutation(users) for _ in rounds])[: _WARM_UP[1]]
        order = np.argsort(ranks(problem.candidates.users))[order]
        seen = problem.history if problem.seen is None else problem.seen
        for block in row_blocks(len(order), len(problem.scores) // users + len(pace.limits)):
            own = problem.candidates.take(rows := order[block])
            self.serve(
                own,
                problem.n,
                None if seen is None else seen[rows],
                problem.keep_seen,
                banded=False,
            )
        pace.first_prices = pace.counts.prices
        pace.reset()

    def check(self) -> None:
        """Raise ValueError unless the parts fit together, as those of an altered file may not."""
        parts = self.boosts, self.prices, self.offer_to, self.labels
        if any(
            each.shape != (len(self.items) + 1,) or not np.isfinite(each).all() for each in parts
        ):
            raise ValueError("the prices do not fit the items")
        groups = 1 if self.names is None else len(self.names)
        if not 0 <= self.labels.min() <= self.labels.max() < groups:
            raise ValueError("the items do not fit the groups")
        if pace := self.pace:
            own = pace.of_group, pace.is_floor, pace.limits, pace.shares, *pace.counts[:3]
            inside = (pace.positions >= 0) & (
                pace.positions < np.where(pace.of_group, groups, len(self.items))
            )
            if (
                not inside.all()
                or {each.shape for each in own} != {inside.shape}
                or len(pace.counts.requests) != 1
            ):
                raise ValueError("the limits do not fit the items")

    def table(self, keep_seen: bool) -> pd.DataFrame:
        """Return a row for each item. The constants stand in every row."""
        if self.pace:
            raise ItemfairError(
                "This model has limits, which are totals, and a table cannot count what it has "
                "served. Serve from the model itself, or fit one without `limits`."
            )
        excluded = np.isin(np.arange(len(self.items)), self.excluded)
        groups = self.groups_of(len(self.items))
        names = groups and groups.names[groups.labels].where(groups.labels != groups.rest)
        return pd.DataFrame(
            {
                "item": self.items,
                "boost": self.boosts[:-1],
                "price": self.prices[:-1],
                "group": names,
                "excluded": excluded.astype(int),
                "n": self.scaling.n,
                "max_per_group": self.max_per_group or self.scaling.n,
                "mask_below": max(self.mask_below, -1e300),
                "shift": int(self.scaling.shift),
                "unit": self.scaling.unit,
                "power": self.scaling.power,
                "median_history": self.median,
                "other_boost": self.boosts[-1],
                "other_price": self.prices[-1],
                "keep_seen": int(keep_seen),
            }
        )

    def _listed(self, count: int) -> slice | Array:
        return (
            slice(-1) if count == len(self.items) else np.minimum(np.arange(count), len(self.items))
        )

    @cached_property
    def _floors(self) -> tuple[floors.Floors, Array]:
        """The floors' items, and which of the floors have some offered at all times."""
        assert self.pace is not None
        constraints = self.pace.constraints(len(self.items))[self.pace.is_floor]
        own = floors.Floors.of(constraints, self.labels[:-1], np.ones(len(constraints)))
        return own, _any_of_each(own, self.offer_to[own.items] > floors.NOBODY)

    def _offering(
        self, problem: Problem, offers: Offers, pace: Pace
    ) -> tuple[floors.Extended, Array, float, Array]:
        """Offer each user a few items of every floor. Return those parts of a `Request`."""
        found, servable = floors.Extended(offers, problem.scores), np.ones(len(pace.limits), bool)
        rates, (own, short) = pace.rates()[pace.is_floor], self._floors
        if not len(rates):
            return found, offers.indptr[1:], 0.0, servable
        own = own._replace(each=np.ceil(floors.AMPLE * rates).astype(np.int64))
        users, turn = np.arange(len(offers.weights)), int(pace.counts.requests[0])
        endless = np.full(len(rates), np.inf), np.full(len(users), np.inf)
        found, entries, buyers = floors.extend(problem, found, own, users, *endless, turn=turn)
        if len(entries):
            offer_to = self.offer_to[found.offers.items[entries]]
            welcome = offer_to + (buyers | (problem.history is None)) >= floors.EVERYONE
            found.offers.scores[entries[~welcome]] = -np.inf
        if len(problem.banned):
            servable[pace.is_floor] = _any_of_each(
                own, ~np.isin(own.items, problem.banned, kind="table")
            )
        most = max(floors.most_in_a_list(rates[short].sum()), 1.0)
        return found, found.offers.indptr[:-1] + np.diff(offers.indptr), most, servable


def _any_of_each(own: floors.Floors, marks: Array) -> Array:
    return np.diff(np.append(0, marks.cumsum())[own.indptr]) > 0


def _pace(problem: Problem, solved: Solved) -> Pace:
    """Begin with the batch's multipliers. Of several limits that share one, the first takes it."""
    limits, total = problem.rules.limits, int(np.sum(solved.lists >= 0)) or 1
    positions = np.array([each.position for each in limits], np.int64)
    of_group = np.array([each.of == "group" for each in limits])
    is_floor = np.array([each.rule == "at_least" for each in limits])
    places = np.array([each.places(total) for each in limits], np.float64)
    shares = places / total * [each.is_share for each in limits]
    constraints, prices = positions + len(solved.prices) * of_group, np.zeros(len(limits))
    if len(solved.multipliers):
        first = np.unique(2 * constraints + is_floor, return_index=True)[1]
        prices[first] = solved.multipliers[constraints[first]]
    prices = np.where(is_floor, np.minimum(prices, 0), np.maximum(prices, 0))
    users = len(solved.lists)
    return Pace(
        positions, of_group, is_floor, places, shares, users, prices, Pace.no_counts(prices)
    )
