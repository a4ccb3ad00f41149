"""The order in which `np.argsort` left equal values before it used vector instructions.

The authors' MovieLens matrix is mostly decided by that order, and today's NumPy gives another on
each kind of CPU.
"""

import numpy as np

from itemfair.arrays import Array

_SMALL = 16


def classic_argsort(values: Array) -> Array:
    """Quicksort with a median-of-three pivot; small ranges are sorted stably."""
    key, order = values.tolist(), list(range(len(values)))

    def swap(i: int, j: int) -> None:
        order[i], order[j] = order[j], order[i]

    ranges = [(0, len(order) - 1)]
    while ranges:
        low, high = ranges.pop()
        if high - low < _SMALL:
            order[low : high + 1] = sorted(order[low : high + 1], key=key.__getitem__)
            continue
        middle = (low + high) // 2
        for left, right in (low, middle), (middle, high), (low, middle):
            if key[order[right]] < key[order[left]]:
                swap(left, right)
        pivot, up, down = key[order[middle]], low, high - 1
        swap(middle, down)
        while True:
            up, down = up + 1, down - 1
            while key[order[up]] < pivot:
                up += 1
            while key[order[down]] > pivot:
                down -= 1
            if up >= down:
                break
            swap(up, down)
        swap(up, high - 1)
        ranges += (low, up - 1), (up + 1, high)
    return np.array(order, dtype=int)
