"""Writing results into a user's folder, without replacing any file of theirs."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from itemfair.errors import ItemfairError
from itemfair.storage import replacing, write_text

_RECORD = ".itemfair-files.json"  # the digests of what itemfair has written in a folder


def check_ours(folder: Path, names: Iterable[str], also: Iterable[Path] = ()) -> None:
    """Refuse if any of these files exists, and is not as itemfair wrote it.

    Files that equal one of `also` count as ours too.
    """
    ours = {*_recorded(folder), *(_digest(file.read_bytes()) for file in also if file.is_file())}
    for file in (folder / name for name in names):
        if file.exists() and not (file.is_file() and _digest(file.read_bytes()) in ours):
            raise ItemfairError(
                f"This would overwrite {file}, which itemfair did not write, or which has been "
                "edited since. Move it away, or choose another --out."
            )


def deliver(folder: Path, files: Mapping[str, bytes], also: Iterable[Path] = ()) -> None:
    """Write {name: content}. No file is replaced until all have been written."""
    same = {
        n for n, c in files.items() if (folder / n).is_file() and (folder / n).read_bytes() == c
    }
    check_ours(folder, files.keys() - same, also)
    # The record comes first and only grows, so that a kill leaves no file of ours unknown.
    write_text(
        folder / _RECORD, json.dumps(sorted({*_recorded(folder), *map(_digest, files.values())}))
    )
    with ExitStack() as stack:
        for name, content in files.items():
            stack.enter_context(replacing(folder / name)).write_bytes(content)


def has_record(folder: Path) -> bool:
    return (folder / _RECORD).is_file()


def _recorded(folder: Path) -> list[str]:
    return json.loads((folder / _RECORD).read_bytes()) if has_record(folder) else []


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
