"""Writing files whole or not at all, with the same bytes for the same content."""

import glob
import json
import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import psutil
from numpy.typing import NDArray

from itemfair.errors import ItemfairError

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block ends without error.

    A symbolic link stays one, and the file keeps its mode and its group.
    """
    target = Path(os.path.realpath(path))
    old = target.stat() if target.exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        raise ItemfairError(f"{path} is a folder, a pipe or a device. Give the name of a file.")
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(target)
    scratch = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        if old:
            scratch.touch(0o600)  # a private file is never open to others, even while written
        yield scratch
        if old:
            with suppress(PermissionError):  # only to a group of one's own
                os.chown(scratch, -1, old.st_gid)
            with suppress(PermissionError):  # some shared drives have no modes
                scratch.chmod(stat.S_IMODE(old.st_mode))
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _remove_abandoned(target: Path) -> None:
    """Remove this file's scratch copies whose writers were killed."""
    for scratch in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
        writer = scratch.name.removeprefix(f".{target.name}.").removesuffix(".partial")
        if re.fullmatch("[0-9]{1,9}", writer) and not psutil.pid_exists(int(writer)):
            scratch.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8. The bytes of a file's name that are not UTF-8 come out as escapes."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def save_arrays(path: PathLike, arrays: Mapping[str, NDArray[Any]], meta: Any = None) -> None:
    """Write numeric arrays and one JSON value (for ids, names and settings) as an .npz file."""
    document = np.frombuffer(json.dumps(meta).encode(), dtype=np.uint8)
    named: dict[str, Any] = {"meta": document, **arrays}
    # NumPy before 2.2 has no `allow_pickle` here, and would store the keyword as an array.
    if any(np.asarray(array).dtype.hasobject for array in named.values()):
        raise ValueError("An array of objects could be saved only as a pickle.")
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, **named)


def load_arrays(path: PathLike) -> tuple[dict[str, NDArray[Any]], Any]:
    with np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    arrays.pop("allow_pickle", None)  # `5c9c6fc` wrote this entry under NumPy before 2.2
    return arrays, json.loads(arrays.pop("meta").tobytes())
