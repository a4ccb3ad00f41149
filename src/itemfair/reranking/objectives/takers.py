"""Lists in which more items find a taker. This is our extension."""

from dataclasses import dataclass
from typing import Any

from itemfair.errors import ItemfairError
from itemfair.reranking.objectives.base import Objective, Units
from itemfair.reranking.problem import Problem
from itemfair.solvers.welfare import TakersWelfare, Welfare

_ITEM_KNEE, _GROUP_KNEE = 5.0, 50.0


@dataclass(frozen=True)
class Takers(Objective):
    """Σ w·v + strength · Σ_items K·ln(1 + H/K), where H sums the item's positive v over the lists.

    H stands for the item's expected takers, so showing it to someone who does not care gains
    nothing. The diminishing returns follow Saito and Joachims (2022).
    """

    key, title, look = "takers", "Takers (ours)", ("#CC3311", "o")
    usual, log2_strengths = 1.0, (-5.0, 5.0)
    values = (0.25, 0.5, 1, 1.5, 2.2, 3.2, 5, 8, 12, 20)

    scale: str = "all"

    def __post_init__(self) -> None:
        if (self.scale, self.power) != ("all", 1):
            raise ItemfairError(
                "The objective takers scales the scores itself. Leave out the scale and the "
                "power, or choose the objective kl."
            )

    def settings(self) -> dict[str, Any]:
        return {"spare_light": self.spare_light}

    def welfare(self, problem: Problem, units: Units, strength: float) -> Welfare:
        knee = _GROUP_KNEE if self.counts_groups(problem) else _ITEM_KNEE
        return TakersWelfare(units.of_entries, units.count, strength, knee)
