"""Exposure-KL."""

from numbers import Real
from typing import Any, ClassVar

from itemfair.arrays import Sparse
from itemfair.methods.arguments import Setting, check_numbers
from itemfair.methods.vanilla_mf import CosineMF
from itemfair.solvers.factorization import Factors, Training, fit_cosine


class ExposureKL(CosineMF):
    """Cosine matrix factorisation that evens out exposure: our extension, not the paper's method.

    Args:
        n_factors, step, epochs, outliers, random_state: as for `CosineMF`.
        strength: λ, the size of the step against uneven exposure after each epoch.
        temperature: τ of the softmax that stands in for a top-N list.
    """

    key = "exposure_kl"
    title = "Exposure-KL"
    look = "#E69F00", "X"
    grid: ClassVar = {"strength": Setting((10, 100), symbol="λ")}

    def __init__(
        self,
        n_factors: int = 30,
        *,
        strength: float = 30.0,
        temperature: float = 0.03,
        step: float = 1.0,
        epochs: int = 50,
        outliers: str = "auto",
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            n_factors, step=step, epochs=epochs, outliers=outliers, random_state=random_state
        )
        self.strength = strength
        self.temperature = temperature

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        return "each epoch scores over 100 million pairs" if users * items > 10**8 else None

    def _train(self, X: Sparse, training: Training) -> Factors:
        check_numbers(self, strength=(Real, 0), temperature=(Real, 1e-6))
        return fit_cosine(X, training, strength=self.strength, temperature=self.temperature)
