"""Choosing the greatest strength that a given loss of validation NDCG allows."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from itemfair.arrays import Array, Sparse
from itemfair.errors import ItemfairError
from itemfair.metrics.ranking import held, ndcg
from itemfair.reranking.objectives.base import Objective
from itemfair.reranking.problem import Problem

_HALVINGS = 7
_MOST_NEEDED = 100  # users with a hit, however small the budget


@dataclass(frozen=True, eq=False)
class Attempt:
    """An objective's result on validation data, at one strength.

    Attributes:
        loss: the share of NDCG that it loses, against lists that only obey the rules.
        error: the standard error of that, paired over users.
        lists: those that it makes.
        reason: why the lists stay plain, if the data was too little to tell.
    """

    objective: Objective
    strength: float
    ndcg: float
    loss: float
    error: float
    lists: Array
    reason: str = ""


class Validation:
    """Held-out choices, by which lists are judged. Only users with a history count.

    `relevant` has a row for each user of the problem. Its columns are the problem's items, and
    then any others. Nothing is solved twice, so ask one object for all budgets.
    """

    def __init__(self, problem: Problem, relevant: Sparse) -> None:
        self._problem = problem
        known = np.diff(problem.trained("A budget")[0].indptr) > 0
        self._judged = np.flatnonzero(known & (np.diff(relevant.indptr) > 0))
        self._relevant = relevant[self._judged]
        self._tried: dict[tuple[Objective, float], tuple[Array, Array]] = {}
        self.users_with_a_hit = int(
            held(problem.plain()[self._judged], self._relevant).any(1).sum()
        )

    def ndcg(self, lists: Array) -> Array:
        """Return the NDCG of each user who counts."""
        return ndcg(lists[self._judged], self._relevant) if len(self._judged) else np.zeros(1)

    def within(self, objective: Objective, max_loss: float) -> Attempt:
        """Return the strongest attempt whose loss, plus one standard error, is within the budget.

        Where the objective has several scalings, the one with the evenest lists wins.
        """
        check_budget(max_loss)
        needed = round(1 / max(max_loss, 1 / _MOST_NEEDED))
        if self.users_with_a_hit < needed:
            return self._plain(
                objective,
                f"only {self.users_with_a_hit:,} users have a validation item in their plain "
                f"list, and telling a loss of {100 * max_loss:g}% takes at least {needed}",
            )
        found = (self._bisect(each, max_loss) for each in objective.variants())
        if allowed := [attempt for attempt in found if attempt]:
            return allowed[objective.fairest(self._problem, [each.lists for each in allowed])]
        return self._plain(
            objective,
            f"on the validation data of {len(self._judged):,} users, not even the mildest "
            f"re-ranking is sure to lose under {100 * max_loss:g}%",
        )

    def attempt(self, objective: Objective, strength: float, reason: str = "") -> Attempt:
        before, (lists, after) = self._solve(objective, 0.0)[1], self._solve(objective, strength)
        losses = (before - after) / (before.mean() or 1)
        error = float(losses.std(ddof=1) / np.sqrt(len(losses))) if len(losses) > 1 else 0.0
        mean, loss = float(after.mean()), float(losses.mean())
        return Attempt(objective, strength, mean, loss, error, lists, reason)

    def _solve(self, objective: Objective, strength: float) -> tuple[Array, Array]:
        if (key := (objective, strength)) not in self._tried:
            lists = objective.choose(self._problem, strength)
            self._tried[key] = lists, self.ndcg(lists)
        return self._tried[key]

    def _bisect(self, objective: Objective, max_loss: float) -> Attempt | None:
        (low, high), allowed = objective.log2_strengths, None
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            attempt = self.attempt(objective, float(f"{2**middle:.3g}"))
            if round(attempt.loss + attempt.error, 10) <= max_loss:
                low, allowed = middle, attempt
            else:
                high = middle
        return allowed

    def _plain(self, objective: Objective, cause: str) -> Attempt:
        remedy = "Give more data, a larger budget, or a strength."
        return self.attempt(objective, 0.0, f"The lists stay plain: {cause}. {remedy}")


def check_budget(max_loss: Any) -> None:
    if not (isinstance(max_loss, Real) and 0 <= float(max_loss) < 1):
        raise ItemfairError(
            f"max_loss must be a share from 0 up to 1, such as 0.02 for 2%, not {max_loss!r}."
        )
