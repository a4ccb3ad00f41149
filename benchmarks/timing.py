"""CPU time, which other work on the machine disturbs least."""

import resource
import time
from collections.abc import Callable
from typing import Any


def best_time(repeats: int, work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work(*arguments, **options)
        times.append(time.process_time() - start)
    return min(times)


def children_time() -> float:
    """Return the CPU time of all the child processes that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
