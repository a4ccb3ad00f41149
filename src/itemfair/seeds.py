"""Random streams that depend on the root seed and a key, and on nothing else."""

import hashlib

import numpy as np


def stream(root: int, *key: str | int) -> np.random.Generator:
    """Return the generator for a key such as ("held_out", "lastfm", 3)."""
    digest = hashlib.sha256("/".join(map(str, key)).encode()).digest()
    return np.random.default_rng([root, int.from_bytes(digest[:16])])


def streams(root: int, count: int, *key: str | int) -> list[np.random.Generator]:
    """Return one generator for each of several repeats."""
    return [stream(root, *key, repeat) for repeat in range(count)]
