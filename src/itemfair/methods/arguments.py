"""A method's arguments: the values to try, and their checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from itemfair.errors import ItemfairError


@dataclass(frozen=True)
class Setting:
    """The values to try for one of a method's arguments.

    Attributes:
        argument: its name in the constructor, if that is not its name in tables and configs.
        symbol: how pages print it, if not by that name.
        start: the values to try first; by default all. Any other is tried only once the best
            setting so far lies next to it in `values`.
    """

    values: Sequence[Any]
    argument: str = ""
    symbol: str = ""
    start: Sequence[Any] = ()


def seed_of(random_state: Any) -> int:
    """Draw a seed from None, a number, or either of NumPy's generators."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**63))
    return int(check_random_state(random_state).randint(2**31))


def check_numbers(model: BaseEstimator, **kinds: tuple[type, float]) -> None:
    """Refuse a parameter that is not a finite number of its kind, at least some value."""
    for name, (kind, least) in kinds.items():
        value = getattr(model, name)
        if not (isinstance(value, kind) and least <= value < np.inf):  # type: ignore[operator]
            number = "a whole number" if kind is Integral else "a finite number"
            bound = f" of at least {least}" * bool(np.isfinite(least))
            raise ItemfairError(f"{name} must be {number}{bound}, not {value!r}.")
