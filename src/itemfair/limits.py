"""Limits on size, checked before the memory is taken."""

import resource
from pathlib import Path

import psutil

from itemfair.errors import ItemfairError

MAX_FILE_BYTES = 20 * 10**9
MAX_INTERACTIONS = 500 * 10**6
MAX_RANK = 10_000

_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


def available_memory() -> int:
    """Return the bytes still to be had under the machine's, `ulimit -v`'s and a container's cap."""
    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available]
    address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_space != resource.RLIM_INFINITY:
        room.append(address_space - used.vms)
    if _CGROUP_LIMIT.is_file() and (cap := _CGROUP_LIMIT.read_text().strip()).isdigit():
        room.append(int(cap) - used.rss)
    return max(0, min(room))


def require_memory(needed: float, what: str, remedy: str) -> None:
    """Refuse work whose estimated need, in bytes, is above what is available."""
    available = available_memory()
    if needed > available:
        raise ItemfairError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and {available / 1e9:,.1f} GB is available. {remedy}"
        )
