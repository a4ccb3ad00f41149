"""A digest of each file that a job writes, so that a damaged one is never used."""

import hashlib
from pathlib import Path

from itemfair.errors import ItemfairError
from itemfair.storage import write_text

_RECORDS = Path(".snakemake/itemfair/digests")


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def record(file: Path, content: Path) -> None:
    """Note that `file` is about to get the content of another."""
    write_text(_record_of(file), f"{file_digest(content)} {file}")


def verify(file: Path) -> None:
    if _record_of(file).is_file() and file_digest(file) != _record_of(file).read_text("utf-8")[:64]:
        raise ItemfairError(
            f"{file.absolute()} was damaged or edited after it was built. Delete it, and the same "
            "command will build it again."
        )


def damaged(folder: Path) -> list[Path]:
    """Return the files in a working folder that are no longer as they were built."""
    notes = (each.read_text("utf-8").partition(" ") for each in (folder / _RECORDS).glob("*.txt"))
    built = {folder / name: digest for digest, _, name in notes}
    return [file for file in built if file.is_file() and file_digest(file) != built[file]]


def _record_of(file: Path) -> Path:
    return _RECORDS / f"{hashlib.sha256(bytes(file)).hexdigest()}.txt"
