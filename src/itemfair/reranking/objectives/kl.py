"""KL-Mat's aim, put on the lists themselves. This is our extension."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from itemfair.arrays import Array
from itemfair.data.ids import examples, positions
from itemfair.errors import ItemfairError
from itemfair.reranking.constraints import tally
from itemfair.reranking.objectives.base import Objective, Units
from itemfair.reranking.problem import Problem
from itemfair.solvers.welfare import KLWelfare, Welfare

SHARES = ("items", "equal", "demand")
_SCALINGS = ("all", 1), ("user", 1), ("all", 3), ("user", 3)  # pairs of scale and power


@dataclass(frozen=True)
class KL(Objective):
    """Σ w·v − strength · Σ e·ln(e / target), where e counts an item's or a group's places.

    That is the KL divergence of exposure from the targets, in that one direction.

    Attributes:
        shares: the targets: one of `SHARES`, or a mapping from each group to its share.
    """

    key, title, look = "kl", "KL (ours)", ("#AA3377", "^")
    usual, log2_strengths = 0.1, (-9.0, 1.0)
    values = (0.01, 0.025, 0.05, 0.08, 0.11, 0.15, 0.2, 0.3, 0.45, 0.7)

    shares: Any = field(default="items", hash=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.shares, Mapping) or str(self.shares) in SHARES):
            raise ItemfairError(
                f"shares must be {', '.join(SHARES)}, or a mapping from each group to its share, "
                f"not {self.shares!r}."
            )

    def variants(self) -> list[Self]:
        return [replace(self, scale=scale, power=power) for scale, power in _SCALINGS]

    def fairest(self, problem: Problem, lists: Sequence[Array]) -> int:
        targets, items = self.targets(problem), len(problem.candidates.items)
        units = slice(items, None) if self.counts_groups(problem) else slice(items)
        divergences = [rel_entr(tally(problem, each)[units], targets).sum() for each in lists]
        return int(np.argmin(np.round(divergences, 4)))

    def welfare(self, problem: Problem, units: Units, strength: float) -> Welfare:
        return KLWelfare(units.of_entries, self.targets(problem), units.most, strength)

    def targets(self, problem: Problem) -> Array:
        """Return a positive number for each item or group, in proportion to its target share."""
        groups = problem.groups if self.across_groups else None
        names = groups.names if groups else problem.candidates.items
        if not isinstance(self.shares, str):
            return _given_shares(pd.Series(self.shares), names, groups.rest if groups else -1)
        if self.shares == "demand":  # half a choice stands in for none
            demand = problem.trained("shares='demand'")[1]
            return np.maximum(groups.totals(demand) if groups else demand, 0.5)
        return groups.totals() if groups and self.shares == "items" else np.ones(len(names))


def _given_shares(shares: pd.Series, names: pd.Index, rest: int) -> Array:
    amounts = pd.to_numeric(shares, errors="coerce").to_numpy(float)
    if not (valid := (amounts > 0) & (amounts < np.inf)).all():
        raise ItemfairError(
            f"Each share must be a number above 0, and that of {examples(shares.index[~valid])} "
            "is not. To show nothing of a group, exclude its items."
        )
    found = positions(names, shares.index)
    if (missing := (found < 0) & (np.arange(len(names)) != rest)).any():
        raise ItemfairError(
            f"`shares` has none for {examples(names[missing])}. Give each group its share; to "
            "bound only some of them, use `limits`."
        )
    return amounts[found]
