"""The working folder: one run at a time, and finished files moved out together."""

import fcntl
import filecmp
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from itemfair.errors import ItemfairError
from itemfair.storage import replacing, write_text

_LEAST_FREE_BYTES = 100 * 10**6
_STATE, _LOCK, _RUN = Path(".snakemake"), "itemfair.lock", "ITEMFAIR_RUN"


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


def lock(folder: Path) -> str:
    """Take a folder until this process ends, however it ends. Return the name that it signs."""
    check_writable(folder)
    file = folder / _LOCK
    descriptor = os.open(file, os.O_CREAT | os.O_RDWR, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise ItemfairError(
            f"Another run is at work in this folder: {file.read_text('utf-8')}. "
            "Wait for it to end, or stop it, then run the same command again."
        ) from None
    except OSError as error:  # some cluster file systems have no locks
        print(
            f"warning: {folder.absolute()} cannot be locked ({error.strerror}). Start no second "
            "run there until this one has ended.",
            file=sys.stderr,
        )
    holder = f"process {os.getpid()} on {os.uname().nodename}, since {time.ctime()}"
    os.ftruncate(descriptor, 0)
    os.write(descriptor, holder.encode())
    os.fsync(descriptor)  # for jobs on other hosts
    return holder


def history(results: Path) -> Path:
    """Return a file that is as old as Snakemake's memory of a folder of results."""
    check_writable(_STATE)
    file = _STATE / "itemfair/history" / hashlib.sha256(bytes(results)).hexdigest()[:16]
    if not file.exists():
        write_text(file, f"{results}, since {time.time()}")
    return file


def begin_run(written: Iterable[Path]) -> None:
    """Take the working folder for this process and its jobs, and tidy the folders they write."""
    os.environ[_RUN] = lock(_STATE)
    remove_partial_files(written)


def superseded() -> bool:
    """Say whether this job has outlived its run, and a later run has taken the folder."""
    return _RUN in os.environ and (_STATE / _LOCK).read_text("utf-8") != os.environ[_RUN]


def remove_partial_files(folders: Iterable[Path]) -> None:
    """Clear away what a killed run was in the middle of writing."""
    for folder in folders:
        for path in list(folder.rglob(".*.partial")):
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)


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
