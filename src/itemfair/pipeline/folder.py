"""The working folder: one run at a time, and finished files moved out together."""

import fcntl
import filecmp
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from itemfair.errors import ItemfairError
from itemfair.storage import replacing

_LEAST_FREE_BYTES = 100 * 10**6


def check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ItemfairError(
            f"Cannot write in {folder.absolute()}: {error.strerror}. Make it a writable folder on "
            "a disk with room, or work in another."
        ) from error
    if (free := shutil.disk_usage(folder).free) < _LEAST_FREE_BYTES:
        raise ItemfairError(
            f"The disk of {folder.absolute()} is full: {free / 1e6:.0f} MB is left, and a run "
            f"needs {_LEAST_FREE_BYTES / 1e6:.0f} MB. Free some space, then run the command again."
        )


def lock(folder: Path) -> int:
    """Take a folder until this process ends, however it ends; return the lock's descriptor."""
    check_writable(folder)
    descriptor = os.open(folder / "itemfair.lock", os.O_CREAT | os.O_RDWR, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise ItemfairError(
            f"Another run is at work in this folder (it holds {folder.absolute()}/itemfair.lock). "
            "Wait for it to end, or stop it, then run the same command again."
        ) from None
    return descriptor


def remove_partial_files(folders: Iterable[Path]) -> None:
    """Clear away what a killed run was in the middle of writing."""
    for folder in folders:
        for file in folder.rglob(".*.partial"):
            file.unlink(missing_ok=True)


def outdated(copies: Mapping[Path, Path]) -> dict[Path, Path]:
    """Of some {original: copy}, return those whose copy is missing or differs."""
    return {
        original: copy
        for original, copy in copies.items()
        if not (original.exists() and copy.exists() and filecmp.cmp(original, copy, shallow=False))
    }


def copy_together(copies: Mapping[Path, Path]) -> None:
    """Copy {original: copy}. No file is replaced until all have been written."""
    with ExitStack() as stack:
        for original, copy in outdated(copies).items():
            shutil.copyfile(original, stack.enter_context(replacing(copy)))
