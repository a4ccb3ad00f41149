"""A place for the caches of Numba, Snakemake and Matplotlib where the home cannot be written."""

import os
import tempfile
import warnings
from pathlib import Path

from itemfair.errors import ItemfairWarning


def make_room_for_caches() -> None:
    """Name a temporary folder in the environment, so that jobs find it too, if one is needed."""
    try:
        if not _is_writable("XDG_CACHE_HOME", "~/.cache"):
            os.environ["XDG_CACHE_HOME"] = str(_private_folder())
        if "MPLCONFIGDIR" not in os.environ and not _is_writable("XDG_CONFIG_HOME", "~/.config"):
            os.environ["MPLCONFIGDIR"] = str(_private_folder() / "matplotlib")
    except OSError:
        warnings.warn(
            "Neither your home nor a temporary folder can be written, so compiled code and fonts "
            "have no cache. Name a writable folder in TMPDIR.",
            ItemfairWarning,
            stacklevel=2,
        )


def _is_writable(variable: str, default: str) -> bool:
    """Say whether a folder can be written, or else made."""
    folder = os.environ.get(variable) or os.path.expanduser(default)  # noqa: PTH111, never raises
    path = Path(folder)
    nearest = next((each for each in (path, *path.parents) if os.access(each, os.F_OK)), path)
    return path.is_absolute() and nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def _private_folder() -> Path:
    """Numba runs what it finds in its cache, so nobody else may be able to write there."""
    folder = Path(tempfile.gettempdir(), f"itemfair-cache-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid == os.getuid() and not status.st_mode & 0o022:
        return folder
    return Path(tempfile.mkdtemp(prefix="itemfair-cache-"))
