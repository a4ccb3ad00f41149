"""The problem that each re-ranker is given, with users and items as positions."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from itemfair.arrays import Array, Sparse
from itemfair.data.lists import Lists
from itemfair.data.rules import Partition, Rules
from itemfair.errors import ItemfairError
from itemfair.reranking.candidates import list_width, take, without
from itemfair.solvers.balance import in_order
from itemfair.solvers.best_response import Offers, first_that_fit, improve

_NO_CAP = 2**30


@dataclass(frozen=True, eq=False)
class Problem:
    """Candidates from which to choose lists of n. Users and items are positions.

    Attributes:
        candidates: each user's, in order of score. Their `items` are the whole catalogue.
        history: users × items: what these users chose in the training data, if that is known.
        popularity: each item's number of training users, likewise.
        keep_seen: whether a list may hold an item of the user's history.
        mask_below: candidates with a lower score were taken for masks, and left out.
        seen: the history together with what the users disliked, if that is more.
    """

    candidates: Lists
    n: int
    history: Sparse | None = None
    popularity: Array | None = None
    groups: Partition | None = None
    rules: Rules = field(default_factory=Rules)
    keep_seen: bool = False
    mask_below: float = -np.inf
    seen: Sparse | None = None

    @property
    def scores(self) -> Array:
        """The score of each candidate, user after user."""
        assert self.candidates.scores is not None
        return self.candidates.scores

    def trained(self, purpose: str) -> tuple[Sparse, Array]:
        """Return the history and the popularity, or say what they are needed for."""
        if self.history is None or self.popularity is None:
            raise ItemfairError(f"{purpose} needs the training data. Give it as `train`.")
        return self.history, self.popularity

    @cached_property
    def banned(self) -> Array:
        """The items that no list may hold: those excluded, and those under a cap of 0."""
        closed = [each for each in self.rules.limits if each.rule == "at_most" and not each.amount]
        if not closed:
            return self.rules.excluded
        items, groups = (
            [each.position for each in closed if each.of == of] for of in ("item", "group")
        )
        grouped: Any = np.flatnonzero(np.isin(self.groups.labels, groups)) if self.groups else []
        return np.unique(np.concatenate([self.rules.excluded, items, grouped])).astype(np.int64)

    def without_excluded(self) -> Self:
        return replace(self, candidates=without(self.candidates, items=self.banned))

    def plain(self) -> Array:
        """Return each user's n best candidates, as `RerankMethod.choose` does."""
        return take(self.candidates.columns, self.first(self.offers(np.empty(0))))

    def best(self, worth: Array) -> Array:
        """Return each user's n candidates of the greatest worth, shown in order of score."""
        offers, nothing = self.offers(worth), np.zeros(len(self.candidates.items))
        improve(offers, chosen := self.first(offers), nothing, nothing)
        return take(offers.items, in_order(chosen))

    def offers(self, worth: Array, weights: Array | None = None) -> Offers:
        """Return the candidates as the solver takes them, with other numbers for their scores."""
        lists, groups = self.candidates, self.groups
        room = np.full(len(groups.names) if groups else 1, self.rules.max_per_group or _NO_CAP)
        if groups and groups.rest >= 0:
            room[groups.rest] = _NO_CAP
        return Offers(
            np.require(lists.indptr, np.int64, ["C", "W"]),  # one set of types, so one compilation
            np.require(lists.columns, np.int32, ["C", "W"]),
            np.require(worth, np.float32, ["C", "W"]),
            np.ones(len(lists.users)) if weights is None else weights,
            groups.labels if groups else np.zeros(len(lists.items), np.int32),
            room,
        )

    def first(self, offers: Offers) -> Array:
        """Return the entries of the plain lists, as far as `max_per_group` allows them."""
        return first_that_fit(offers, list_width(offers.indptr, self.n))
