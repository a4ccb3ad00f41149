"""Limits on size, checked before the memory is taken."""

import resource
from collections.abc import Iterator
from contextlib import suppress
from numbers import Integral
from pathlib import Path

import psutil

from itemfair.errors import ItemfairError

MAX_FILE_BYTES = 20 * 10**9
MAX_INTERACTIONS = 500 * 10**6
MAX_COLUMNS = 1000
MAX_RANK = 10_000

_BYTES_PER_ROW = 100
_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_CAP_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # cgroups v2 and v1


def available_memory() -> int:
    """Return the bytes still to be had under the machine's, `ulimit -v`'s and any cgroup's cap."""
    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available, *(cap - used.rss for cap in _cgroup_caps())]
    address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_space != resource.RLIM_INFINITY:
        room.append(address_space - used.vms)
    return max(0, min(room))


def _cgroup_caps() -> Iterator[int]:
    """Yield the caps on this process's cgroup and those above it: a container's, a Slurm job's."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controller, place = line.split(":", 2)
        if controller in _CAP_FILES:
            own = Path(place.lstrip("/"))
            for group in own, *own.parents:
                with suppress(OSError, ValueError):  # not visible from here, or "max"
                    yield int((_CGROUPS / controller / group / _CAP_FILES[controller]).read_text())


def require_memory(needed: float, what: str, remedy: str) -> None:
    """Refuse work whose estimated need, in bytes, is above what is available."""
    available = available_memory()
    if needed > available:
        raise ItemfairError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and {available / 1e9:,.1f} GB is available. {remedy}"
        )


def require_room(rows: int = 0, size: int = 0, columns: int = 0) -> None:
    """Refuse a file that has too many rows, bytes or columns."""
    remedy = "Keep a sample of the users, or fewer columns."
    if size > MAX_FILE_BYTES:
        raise ItemfairError(
            f"The file is above the limit of {MAX_FILE_BYTES / 1e9:g} GB, unpacked. {remedy}"
        )
    if columns > MAX_COLUMNS:
        raise ItemfairError(
            f"The file is above the limit of {MAX_COLUMNS:,} columns. Write one row for each "
            "interaction, with a user, an item and a value."
        )
    if rows > MAX_INTERACTIONS:
        raise ItemfairError(f"The file is above the limit of {MAX_INTERACTIONS:,} rows. {remedy}")
    require_memory(rows * _BYTES_PER_ROW, f"Reading {rows:,} rows or more", remedy)


def check_list_length(n: object) -> None:
    if not isinstance(n, Integral) or int(n) < 1:
        raise ItemfairError(f"n must be a whole number of at least 1, not {n!r}.")
