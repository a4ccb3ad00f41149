"""The error and the warning that itemfair addresses to its users."""

from collections.abc import Iterator
from contextlib import contextmanager


class ItemfairError(ValueError):
    """A problem that the user can put right. The message names the cause and the remedy."""


class ItemfairWarning(UserWarning):
    """A result that stands, but needs care in reading."""


@contextmanager
def prefixed(prefix: str) -> Iterator[None]:
    """Say which file or system an error inside the block is about."""
    try:
        yield
    except ItemfairError as error:
        raise ItemfairError(f"{prefix}{error}") from None


def explain(error: Exception) -> str | None:
    """Return the message for an error that the user can put right, and None for any other."""
    if isinstance(error, ItemfairError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Memory ran out. Allow more, or use fewer cores, a lower rank or less data."
    if isinstance(error, OSError):
        where = f" ({error.filename})" if error.filename else ""
        return (
            f"{error.strerror or error}{where}. Check that the disk has room and that the folder "
            "is writable, then run the same command again. Finished results are kept."
        )
    return None
