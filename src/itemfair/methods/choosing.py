"""Choosing among settings, in a way that round-off cannot sway."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

MARGIN = 2e-4  # of NDCG: above what CPUs differ by, and below a validation split's own noise

Point = dict[str, Any]  # a value for each setting


def first_of_the_best(scores: Iterable[float]) -> int:
    """Return the position of the first score that is within `MARGIN` of the highest."""
    values = np.fromiter(scores, float)
    return int(np.argmax(values >= values.max() - MARGIN))


def climb(
    grid: Mapping[str, Sequence[Any]],
    first: Sequence[Point],
    measure: Callable[[Sequence[Point]], Iterable[float]],
) -> Point:
    """Measure some points of a grid, and then the best one's neighbours until none is left.

    The walk goes as far as it gains along one setting before it looks along the next.
    """
    tried: list[Point] = []
    scores: list[float] = []
    waiting = list(first)
    while waiting:
        tried += waiting
        scores += measure(waiting)
        best = tried[first_of_the_best(scores)]
        lines = ([p for p in _neighbours(best, *axis) if p not in tried] for axis in grid.items())
        waiting = next(filter(None, lines), [])
    return best


def _neighbours(point: Point, name: str, values: Sequence[Any]) -> list[Point]:
    at = values.index(point[name])
    return [point | {name: value} for value in values[max(at - 1, 0) : at + 2]]
