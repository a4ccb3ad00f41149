"""Serving users one at a time, from each item's boost and price."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, positive
from itemfair.data.lists import Lists
from itemfair.data.rules import Partition, Rules
from itemfair.reranking import floors
from itemfair.reranking.candidates import by_score, only, take, without
from itemfair.reranking.objectives.base import Solved
from itemfair.reranking.problem import Problem
from itemfair.reranking.scaling import Scaling, light_weights
from itemfair.solvers.balance import in_order
from itemfair.solvers.best_response import improve

_STORED = {"offer_to": "reach"}  # its name in a saved file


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

    @classmethod
    def of(cls, problem: Problem, solved: Solved) -> Self:
        items, listed = problem.candidates.items, solved.lists[solved.lists >= 0]
        boosts, prices = (
            np.append(each, each[listed].mean() if len(listed) else 0.0)
            for each in (solved.boosts, solved.prices)
        )
        groups = problem.groups and problem.groups.with_rest()
        labels = np.append(groups.labels, groups.rest) if groups else np.zeros(len(items) + 1)
        return cls(
            items=items,
            boosts=boosts,
            prices=prices,
            offer_to=np.append(solved.offer_to, np.int8(floors.NOBODY)),
            labels=labels.astype(np.int32),
            names=groups.names if groups else None,
            excluded=problem.rules.excluded,
            max_per_group=problem.rules.max_per_group,
            scaling=solved.scaling,
            median=solved.median,
            mask_below=problem.mask_below,
        )

    def stored(self) -> dict[str, Any]:
        """Return the parts under their names in a saved file."""
        parts = vars(self) | {"scaling": asdict(self.scaling)}
        return {_STORED.get(name, name): part for name, part in parts.items()}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> Self:
        parts = {each.name: stored[_STORED.get(each.name, each.name)] for each in fields(cls)}
        return replace(cls(**parts), scaling=Scaling(**stored["scaling"]))

    def serve(
        self, candidates: Lists, n: int, seen: Sparse | None, keep_seen: bool
    ) -> tuple[Array, Array]:
        """Return lists and scores, for candidates whose items begin with the policy's.

        `seen` has their rows and columns. A user with no value above 0 gets the plain list.
        """
        history = seen if seen is None or (seen.data > 0).all() else positive(seen)
        count, known = len(candidates.items), len(self.items)
        listed = slice(-1) if count == known else np.minimum(np.arange(count), known)
        candidates = without(by_score(candidates), None if keep_seen else seen, self.excluded)
        assert candidates.scores is not None
        candidates = only(candidates, candidates.scores >= self.mask_below)
        groups = None if self.names is None else Partition(self.labels[listed], self.names)
        rules = Rules(self.excluded, self.max_per_group)
        problem = Problem(candidates, n, history, None, groups, rules, keep_seen, seen=seen)

        counts = (
            np.full(len(candidates.users), np.inf) if history is None else np.diff(history.indptr)
        )
        offers = problem.offers(self.scaling.apply(candidates), light_weights(counts, self.median))
        offers, _, scores = floors.extend(problem, offers, self.offer_to[listed])
        chosen = problem.first(offers)
        plain = chosen[new := counts == 0]
        improve(offers, chosen, self.boosts[listed], self.prices[listed])
        chosen[new] = plain
        return take(offers.items, in_order(chosen)), take(scores, chosen, -np.inf)

    def check(self) -> None:
        """Raise ValueError unless the parts fit together, as those of an altered file may not."""
        parts, groups = (self.boosts, self.prices, self.offer_to, self.labels), self.names
        if any(
            each.shape != (len(self.items) + 1,) or not np.isfinite(each).all() for each in parts
        ):
            raise ValueError("the prices do not fit the items")
        if not 0 <= self.labels.min() <= self.labels.max() < (1 if groups is None else len(groups)):
            raise ValueError("the items do not fit the groups")

    def among(self, offered: Array) -> Self:
        """Return the policy for a choice of the items."""
        return replace(self, offer_to=self.offer_to * np.append(offered, False))

    def table(self) -> pd.DataFrame:
        """Return a row for each item. The constants stand in every row."""
        excluded = np.isin(np.arange(len(self.items)), self.excluded)
        groups = None if self.names is None else Partition(self.labels[:-1], self.names)
        names = groups and groups.names[groups.labels].where(groups.labels != groups.rest)
        return pd.DataFrame(
            {
                "item": self.items,
                "boost": self.boosts[:-1],
                "price": self.prices[:-1],
                "group": names,
                "excluded": excluded.astype(int),
                "offer_to": np.array([None, "buyers", "everyone"])[self.offer_to[:-1]],
                "n": self.scaling.n,
                "max_per_group": self.max_per_group or self.scaling.n,
                "mask_below": max(self.mask_below, -1e300),
                "shift": int(self.scaling.shift),
                "unit": self.scaling.unit,
                "power": self.scaling.power,
                "median_history": self.median,
                "other_boost": self.boosts[-1],
                "other_price": self.prices[-1],
            }
        )
