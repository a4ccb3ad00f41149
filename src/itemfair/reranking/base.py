"""The base class of the ways to re-rank."""

from collections.abc import Sequence
from typing import Any, ClassVar

from itemfair.arrays import Array
from itemfair.reranking.problem import Problem


class RerankMethod:
    """A way to choose lists, with one knob that gives up accuracy as it rises.

    A subclass defines `choose` and `values`. It can then join any `frontier`.

    Class attributes:
        key: its name in configs and tables. Yours is set to `module.Class`.
        title: its name in figures; by default the class's.
        look: its colour and marker; by default a pair that is free.
        knob: what its knob is called.
        values: the settings of the knob to sweep, from mild to strong.
    """

    key: ClassVar[str]
    title: ClassVar[str]
    look: ClassVar[tuple[str, str] | None]
    knob: ClassVar[str] = "strength"
    values: ClassVar[Sequence[float]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.key = vars(cls).get("key", f"{cls.__module__}.{cls.__name__}")
        cls.title, cls.look = vars(cls).get("title", cls.__name__), vars(cls).get("look")

    def choose(self, problem: Problem, value: float) -> Array:
        """Return users × n positions in the catalogue, best first and padded with −1."""
        raise NotImplementedError

    def worth_trying(self, problem: Problem, values: Sequence[float]) -> list[float]:
        """Return those of the values that a sweep should try, in rising order."""
        return sorted(values)
