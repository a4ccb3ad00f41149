"""GF-CF."""

from numbers import Real
from typing import Any, ClassVar

from itemfair.methods.arguments import Setting, check_numbers
from itemfair.methods.graph import GraphFilter
from itemfair.methods.projection import RANKS


class GFCF(GraphFilter):
    """Score X·R̃ᵀR̃ + α·X·D_i^−½·VVᵀ·D_i^½ (Shen et al., 2021).

    Args:
        n_components: the number of singular vectors in V.
        weight: α.
    """

    key = "gfcf"
    title = "GF-CF"
    look = "#44AA99", ">"
    grid: ClassVar = {
        "weight": Setting((0.0, 0.03, 0.1, 0.3, 1.0, 10.0, 100.0, 1000.0), symbol="α", start=[0.3]),
        "rank": Setting(RANKS, "n_components", start=(128, 256)),
    }

    def __init__(self, n_components: int = 256, *, weight: float = 0.3) -> None:
        self.n_components = n_components
        self.weight = weight

    def _design(self) -> tuple[Any, float, tuple[float, float]]:
        check_numbers(self, weight=(Real, 0))
        return (0.5, -0.5), self.weight, (0, 0.5)
