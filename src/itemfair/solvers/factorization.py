"""Matrix factorisation by SGD: cosine MF, KL-Mat, exposure-KL and dot-product MF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from itemfair.arrays import Array, Sparse, entry_rows, row_blocks
from itemfair.capacity import MAX_RANK, require_memory
from itemfair.errors import ItemfairError
from itemfair.solvers import sgd
from itemfair.solvers.exposure_kl import exposure_gradient, unit_rows


@dataclass(frozen=True)
class Training:
    """The same training gives every model the same start and the same order of samples."""

    factors: int = 30
    step: float = 1.0
    epochs: int = 50
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Factors:
    """User and item vectors as rows, and the share of steps to which KL-Mat's penalty applied."""

    users: Array
    items: Array
    penalised: float = 0.0

    def unit(self) -> "Factors":
        """Return the factors whose dot products are these factors' cosines."""
        users, items = (unit_rows(side.astype(np.float64)) for side in (self.users, self.items))
        return replace(self, users=users, items=items)

    def scores(self, users: slice | Array) -> Array:
        return self.users[users].astype(np.float64) @ self.items.T

    def at(self, users: Array, items: Array) -> Array:
        products = np.empty(len(users))
        for some in row_blocks(len(users), self.users.shape[1], 2**15):  # to stay in the cache
            pairs = self.users[users[some]], self.items[items[some]]
            products[some] = np.einsum("ij,ij->i", *pairs, dtype=np.float64)
        return products


def fit_cosine(
    X: Sparse,
    training: Training,
    *,
    beta: float = 0.0,
    alpha: Array | None = None,
    strength: float = 0.0,
    temperature: float = 0.03,
) -> Factors:
    """Fit cosines to X / max|X|.

    With `beta` and each user's `alpha` this is KL-Mat. With `strength` (λ) it is exposure-KL: each
    epoch ends with one full-batch step down the divergence of exposure from uniform.
    """
    alpha = np.zeros(X.shape[0]) if alpha is None else alpha
    return fit_cosines(X, training, [(beta, alpha)], strength, temperature)[0]


def fit_cosines(
    X: Sparse,
    training: Training,
    penalties: Sequence[tuple[float, Array]],
    strength: float = 0.0,
    temperature: float = 0.03,
) -> list[Factors]:
    """Do the same for each of several (beta, alpha), side by side, so that one shuffle serves."""
    run = _Run(X, X.data / rating_scale(X), training, start_below=1.0, models=len(penalties))
    penalised = np.zeros(len(penalties), int)
    for _ in run.epochs("the step, beta or strength"):
        for at, ((U, V), (beta, alpha)) in enumerate(zip(run.models, penalties, strict=True)):
            penalised[at] += sgd.cosine_pass(
                run.samples, U, V, training.step, beta, alpha, X.shape[1]
            )
            if strength:
                toward_users, toward_items = exposure_gradient(U, V, X, temperature)
                U -= strength * toward_users
                V -= strength * toward_items
    steps = max(X.nnz * training.epochs, 1)
    return [run.factors(at, count / steps) for at, count in enumerate(penalised.tolist())]


def fit_dot(X: Sparse, training: Training, *, l2: float, start_below: float) -> Factors:
    """Fit dot products to the raw values."""
    run = _Run(X, X.data, training, start_below)
    for _ in run.epochs("the step"):
        sgd.dot_pass(run.samples, *run.models[0], float(training.step), float(l2))
    return run.factors(0)


def rating_scale(X: Sparse) -> float:
    """Return R_max, the largest absolute value."""
    if not X.data.any():
        raise ItemfairError("Every value is 0, so there is nothing to fit.")
    return float(np.abs(X.data).max())


def has_outlier(X: Sparse) -> bool:
    """Say whether R_max is over ten times the median of the values that are not 0."""
    return bool(rating_scale(X) > 10 * np.median(np.abs(X.data[X.data != 0])))


class _Run:
    """The state of one training: each model's padded float32 U and V, and the samples in order."""

    def __init__(
        self, X: Sparse, values: Array, training: Training, start_below: float, models: int = 1
    ) -> None:
        if training.factors > MAX_RANK:
            raise ItemfairError(
                f"{training.factors:,} factors are above the limit of {MAX_RANK:,}. Choose fewer."
            )
        require_memory(
            24 * models * sgd.padded_width(training.factors) * sum(X.shape) + 48 * X.nnz,
            f"Training {training.factors:,} factors",
            "Choose fewer factors.",
        )
        self.training = training
        self.rng = np.random.default_rng(training.seed)
        self.samples = sgd.pack(entry_rows(X), X.indices, values)
        starts = [start_below * self.rng.random((rows, training.factors)) for rows in X.shape]
        self.models = [(sgd.padded(starts[0]), sgd.padded(starts[1])) for _ in range(models)]

    def epochs(self, what_to_lower: str) -> Iterator[int]:
        for epoch in range(1, self.training.epochs + 1):
            sgd.shuffle(self.samples, self.rng.integers(2**63, dtype=np.uint64))
            yield epoch
            sides = (side for model in self.models for side in model)
            if not all(np.isfinite(np.einsum("ij,ij->i", side, side)).all() for side in sides):
                raise ItemfairError(
                    f"SGD diverged in epoch {epoch}, at step {self.training.step:g}: the factors "
                    f"are no longer finite. Lower {what_to_lower}."
                )

    def factors(self, model: int, penalised: float = 0.0) -> Factors:
        U, V = (side[:, : self.training.factors].copy() for side in self.models[model])
        return Factors(U, V, penalised)
