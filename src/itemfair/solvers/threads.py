"""Threads that change no result: the work is cut the same way however many there are."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def own_threads() -> Iterator[int]:
    """Hold BLAS to one thread, since its round-off depends on their number. Yield our own number.

    That is OMP_NUM_THREADS, which Snakemake sets for a job, or else what BLAS had: all cores,
    unless threadpoolctl has set a limit.
    """
    asked = os.environ.get("OMP_NUM_THREADS", "")
    had = min((pool["num_threads"] for pool in _pools().info()), default=1)
    granted = int(asked) if asked.isdecimal() else had
    with _pools().limit(limits=1, user_api="blas"):
        yield granted


def for_each(work: Callable[[slice], None], blocks: Sequence[slice]) -> None:
    """Do the work for each block, in any order."""
    with own_threads() as threads:
        if min(threads, len(blocks)) <= 1:
            list(map(work, blocks))
        else:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(work, blocks))
