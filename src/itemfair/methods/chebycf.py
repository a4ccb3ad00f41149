"""ChebyCF."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from numpy.polynomial.chebyshev import chebfit

from itemfair.errors import ItemfairError
from itemfair.methods.arguments import Setting, check_numbers
from itemfair.methods.graph import GraphFilter


class ChebyCF(GraphFilter):
    """Score X·D_i^−β·(f(I − 2R̃ᵀR̃) + α·VVᵀ)·D_i^β (Kim et al., 2025).

    f is the polynomial of degree K whose value at −cos(π(k + ½)/(K + 1)) is ½ − ½·sign(x)·|x|^φ,
    for x = −cos(πk/K) and k = 0 … K. The defaults are the authors' for Gowalla.

    Args:
        n_components: η, the number of singular vectors in V.
        degree: K.
        flatness: φ, which widens the plateau in the middle of f.
        weight: α.
        power: β, from 0 to 1.
    """

    key = "chebycf"
    title = "ChebyCF"
    look = "#AA4499", "d"
    grid: ClassVar = {
        "flatness": Setting((0.5, 1.0, 1.5, 4.0, 10.0, 25.0, 60.0, 150.0), symbol="φ", start=[4.0]),
        "power": Setting((0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6), symbol="β", start=[0.1]),
        "rank": Setting([256], "n_components"),  # more would treble the time of a search
    }

    def __init__(
        self,
        n_components: int = 512,
        *,
        degree: int = 8,
        flatness: float = 1.5,
        weight: float = 0.2,
        power: float = 0.4,
    ) -> None:
        self.n_components = n_components
        self.degree = degree
        self.flatness = flatness
        self.weight = weight
        self.power = power

    def _design(self) -> tuple[Any, float, tuple[float, float]]:
        check_numbers(
            self, degree=(Integral, 1), flatness=(Real, 0), weight=(Real, 0), power=(Real, 0)
        )
        if self.power > 1:
            raise ItemfairError(f"power must be at most 1, not {self.power!r}.")
        steps = np.arange(self.degree + 1)
        nodes = -np.cos(np.pi * (steps + 0.5) / (self.degree + 1))
        x = np.sin(np.pi * (steps / self.degree - 0.5))  # −cos(πk/K), but exactly 0 in the middle
        values = 0.5 - 0.5 * np.sign(x) * np.abs(x) ** self.flatness
        return chebfit(nodes, values, self.degree), self.weight, (self.power, self.power)
