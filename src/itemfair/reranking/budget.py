"""Choosing the penalty that makes lists most even for a given loss of validation NDCG."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from itemfair.arrays import Array, Sparse
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError
from itemfair.metrics.exposure import gini
from itemfair.metrics.lists import Outcome
from itemfair.reranking.balancing import Partition, Penalty, balance
from itemfair.reranking.candidates import by_score

SCALINGS = ("all", 1), ("user", 1), ("all", 3), ("user", 3)  # pairs of scale and power
_OCTAVES = -9.0, 1.0  # the strengths that are searched, as powers of 2
_HALVINGS = 7


@dataclass(frozen=True)
class Attempt:
    """A penalty's result on validation data.

    Attributes:
        loss: the share of the plain lists' NDCG that it loses.
        gini: that of the items' exposure. With groups, an item counts at its group's mean.
    """

    penalty: Penalty
    ndcg: float
    loss: float
    gini: float


class Search:
    """Penalties tried on candidates that were made without the validation data.

    `relevant` has a row for each user of the candidates. Its columns are their items, and then
    any other items of the catalogue. No penalty is solved twice, so ask one search for all budgets.

    Attributes:
        plain: the attempt of strength 0.
        tried: every other attempt so far.
    """

    def __init__(
        self, candidates: Lists, relevant: Sparse, n: int, groups: Partition | None = None
    ) -> None:
        self._candidates, self._relevant = by_score(candidates), relevant
        self._n, self._groups = n, groups
        self.tried: dict[Penalty, Attempt] = {}
        ndcg, evenness = self._measure(Penalty(0.0))
        self.plain = Attempt(Penalty(0.0), ndcg, 0.0, evenness)

    def within(self, max_loss: float, scalings: Sequence[tuple[str, int]] = SCALINGS) -> Attempt:
        """Bisect the strength for each scaling, and return the evenest attempt within the budget.

        If the plain lists have no hit, nothing can be judged, and they are returned.
        """
        check_budget(max_loss)
        allowed = [self.plain]
        for scale, power in scalings if self.plain.ndcg else ():
            low, high = _OCTAVES
            for _ in range(_HALVINGS):
                middle = (low + high) / 2
                attempt = self.attempt(Penalty(float(f"{2**middle:.3g}"), scale, power))
                if round(attempt.loss, 10) <= max_loss:
                    allowed.append(attempt)
                    low = middle
                else:
                    high = middle
        return min(allowed, key=lambda attempt: (round(attempt.gini, 10), round(attempt.loss, 10)))

    def attempt(self, penalty: Penalty) -> Attempt:
        if penalty not in self.tried:
            ndcg, evenness = self._measure(penalty)
            self.tried[penalty] = Attempt(penalty, ndcg, 1 - ndcg / self.plain.ndcg, evenness)
        return self.tried[penalty]

    def _measure(self, penalty: Penalty) -> tuple[float, float]:
        lists = balance(self._candidates, self._n, penalty, self._groups).lists
        if not lists.size or not self._relevant.nnz:
            return 0.0, np.nan
        outcome = Outcome(lists, self._relevant, np.zeros(self._relevant.shape[1]))
        return float(outcome.each_user("ndcg").mean()), gini(self._shared(outcome.exposure))

    def _shared(self, exposure: Array) -> Array:
        if (groups := self._groups) is None:
            return exposure
        totals = np.bincount(groups.labels, exposure[: len(groups.labels)], len(groups.sizes))
        return np.repeat(totals / groups.sizes, groups.sizes)


def check_budget(max_loss: Any) -> None:
    if not (isinstance(max_loss, Real) and 0 <= float(max_loss) < 1):
        raise ItemfairError(
            f"max_loss must be a share from 0 up to 1, such as 0.02 for 2%, not {max_loss!r}."
        )
