"""Lists with a low Gini of exposure. This is our extension."""

from dataclasses import dataclass

from itemfair.reranking.objectives.base import Objective, Units
from itemfair.reranking.problem import Problem
from itemfair.solvers.welfare import GiniWelfare, Welfare


@dataclass(frozen=True)
class Gini(Objective):
    """Σ w·v − strength · (all the places) · Gini / 2, after Do and Usunier (2022)."""

    key, title, look = "gini", "Gini (ours)", ("#33BBEE", "v")
    usual, log2_strengths = 0.7, (-4.0, 2.0)
    values = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.4, 1.7)

    def welfare(self, problem: Problem, units: Units, strength: float) -> Welfare:
        return GiniWelfare(units.of_entries, units.count, units.most, strength)
