"""The matrix C in max tr(CP), for each of the three PCAs. docs/derivation.md derives it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from itemfair.arrays import Array, Sparse, column_sums, with_values
from itemfair.capacity import require_memory
from itemfair.errors import ItemfairError
from itemfair.solvers.products import symmetric_product

METHODS = ("vanilla", "column_normalized", "item_weighted")


@dataclass(frozen=True, eq=False)
class TraceObjective:
    """C = (leftᵀ·right + rightᵀ·left) / 2, for two users × items matrices with one pattern."""

    left: Sparse
    right: Sparse

    @property
    def items(self) -> int:
        return int(self.left.shape[1])

    def dense(self) -> Array:
        require_memory(
            5 * 8 * self.items**2,
            f"A dense eigendecomposition on {self.items:,} items",
            "Use the sparse solver, with a lower rank and no error bound, or keep fewer items.",
        )
        return symmetric_product(self.left, self.right)

    def on_columns(self, keep: Array) -> Self:
        if keep.all():
            return self
        return type(self)(self.left[:, keep], self.right[:, keep])


def objective(
    X: Sparse, method: str, gamma: float = -1.0, weights: Any = None, target: str = "signs"
) -> TraceObjective:
    """Return a method's objective. The last three arguments apply to item_weighted alone.

    Its scores are to agree with the "signs" of X (2023), or with its "values" (2025).
    """
    if method == "vanilla":
        return TraceObjective(X, X)
    if method == "column_normalized":
        scaled = with_values(X, X.data * _norm_power(X, X.data, -1)[X.indices])
        return TraceObjective(scaled, scaled)
    if method == "item_weighted":
        if target not in ("signs", "values"):
            raise ItemfairError(f"The objective is 'signs' or 'values', not {target!r}.")
        aims = np.sign(X.data) if target == "signs" else X.data
        weights = _norm_power(X, aims, gamma) if weights is None else _checked(weights, X.shape[1])
        return TraceObjective(X, with_values(X, aims * weights[X.indices]))
    raise ItemfairError(f"Unknown method {method!r}. Choose from {', '.join(METHODS)}.")


def _norm_power(X: Sparse, values: Array, exponent: float) -> Array:
    """Return each column's norm to a power, and 0 for an empty column."""
    norms = np.sqrt(column_sums(X, values**2))
    with np.errstate(over="ignore"):
        powers = np.power(norms, exponent, out=np.zeros_like(norms), where=norms > 0)
    if not np.isfinite(powers).all():
        raise ItemfairError(f"gamma = {exponent} gives weights that are not finite. Try -2 to 0.")
    return powers


def _checked(weights: Any, items: int) -> Array:
    array = np.asarray(weights, dtype=np.float64)
    if array.shape != (items,):
        raise ItemfairError(f"Give one weight for each of the {items} items, not {array.shape}.")
    if not np.isfinite(array).all() or (array < 0).any():
        raise ItemfairError("Item weights must be finite and not negative.")
    return array
