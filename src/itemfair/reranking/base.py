"""The base class of re-rankers, and the problem that each is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from itemfair.arrays import Array, Sparse
from itemfair.data.lists import Lists


@dataclass(frozen=True, eq=False)
class Problem:
    """Candidates in order of score, from which to choose lists of n, and the users' histories."""

    candidates: Lists
    n: int
    history: Sparse
    popularity: Array


class RerankMethod:
    """A way to choose lists, with one knob that trades accuracy for evenness."""

    key: ClassVar[str]
    title: ClassVar[str]

    def choose(self, problem: Problem, value: float) -> Array:
        """Return users × n items, padded with −1."""
        raise NotImplementedError

    def worth_trying(self, problem: Problem, values: Sequence[float]) -> list[float]:
        """Return the values to sweep, in rising order."""
        return sorted(values)
