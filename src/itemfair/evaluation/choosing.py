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
    """Measure some points of a grid, and then the best one's neighbours until none is left."""
    tried: list[Point] = []
    scores: list[float] = []
    waiting = list(first)
    while waiting:
        tried += waiting
        scores += measure(waiting)
        best = tried[first_of_the_best(scores)]
        waiting = [point for point in _neighbours(grid, best) if point not in tried]
    return best


def _neighbours(grid: Mapping[str, Sequence[Any]], point: Point) -> Iterable[Point]:
    for name, values in grid.items():
        at = values.index(point[name])
        yield from (point | {name: value} for value in values[max(at - 1, 0) : at + 2])
