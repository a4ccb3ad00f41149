"""KL-Mat."""

from numbers import Real
from typing import Any, ClassVar

from itemfair.arrays import Sparse
from itemfair.methods.arguments import Setting, check_numbers
from itemfair.methods.vanilla_mf import CosineMF
from itemfair.solvers.factorization import Factors, Training, fit_cosine
from itemfair.solvers.rank_lasso import fit_alpha


class KLMat(CosineMF):
    """Cosine matrix factorisation with KL-Mat's penalty (Wang). At beta = 0 it is the baseline.

    Args:
        n_factors, step, epochs, outliers, random_state: as for `CosineMF`.
        beta: the weight of the penalty.

    Attributes:
        alpha_: the Lasso's coefficient for each user.
        penalised_share_: the share of steps in which the penalty was defined, and so applied.
    """

    key = "klmat"
    title = "KL-Mat"
    look = "#CC79A7", "P"
    grid: ClassVar = {"beta": Setting((100, 10_000), symbol="β")}

    def __init__(
        self,
        n_factors: int = 30,
        *,
        beta: float = 1e-3,
        step: float = 1.0,
        epochs: int = 50,
        outliers: str = "auto",
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            n_factors, step=step, epochs=epochs, outliers=outliers, random_state=random_state
        )
        self.beta = beta

    def _train(self, X: Sparse, training: Training) -> Factors:
        check_numbers(self, beta=(Real, 0))
        factors = fit_cosine(X, training)
        alpha = fit_alpha(factors, X).alpha
        if self.beta:
            factors = fit_cosine(X, training, beta=self.beta, alpha=alpha)
        self.alpha_, self.penalised_share_ = alpha, factors.penalised
        return factors
