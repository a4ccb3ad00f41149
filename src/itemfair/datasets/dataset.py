"""What describes a public data set. Each has a file in this folder that defines `DATASET`."""

import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd

from itemfair.datasets.records import Records
from itemfair.datasets.synthetic import long_tailed
from itemfair.errors import ItemfairError
from itemfair.storage import replacing

GROUPLENS = "https://files.grouplens.org/datasets/"
OWN = "own-"  # how the key of a user's own file begins
_MAX_MEMBER_BYTES = 200 * 10**6  # the largest real member has 25 MB


@dataclass(frozen=True)
class Dataset:
    """An archive, the members read from it, and the checksums of its bytes and of its records.

    Attributes:
        sha256: None if the members are served singly. They are then pinned by their records, and
            a sole member may have its own `member_sha256`.
        parse: turns the members' bytes into records.
        stand_in: turns synthetic ratings, a number of items and a generator into each member's
            lines or bytes.
        demo_size: the stand-in's users, items and draws, unless the config gives them.
        binary: whether the records' values say nothing of how much a user likes an item.
    """

    title: str
    stem: str
    folder_url: str
    sha256: str | None
    members: tuple[str, ...]
    fingerprint: str
    parse: Callable[..., Records]
    stand_in: Callable[[pd.DataFrame, int, np.random.Generator], Sequence[list[str] | bytes]]
    demo_size: tuple[int, int, int] = 300, 200, 9000
    member_sha256: str | None = None
    binary: bool = False

    @property
    def archive(self) -> str:
        return f"{self.stem}.zip"

    @property
    def served(self) -> tuple[str, ...]:
        """The files to download from `folder_url`."""
        return (self.archive,) if self.sha256 else self.members

    @property
    def prefixes(self) -> tuple[str, ...]:
        """Where packing and unpacking tools put the members."""
        return f"{self.stem}/", "", f"{self.stem}/{self.stem}/"

    def find(self, folder: Path) -> list[Path]:
        """Return the archive in a folder, or else its unpacked members, or else nothing."""
        unpacked = ([folder / (prefix + m) for m in self.members] for prefix in self.prefixes)
        for files in [folder / self.archive], *unpacked:
            if all(file.is_file() for file in files):
                return files
        return []

    def how_to_get(self) -> str:
        urls = " and ".join(self.folder_url + name for name in self.served)
        place = "it (packed or unpacked) in" if self.sha256 else f"them in {self.stem}/ within"
        place = "it in" if self.member_sha256 else place
        return (
            f"Download {urls} on any machine, put {place} a folder, and "
            "name that folder with --data-dir DIR or ITEMFAIR_DATA. To try the pipeline on "
            "synthetic data instead, run `scripts/reproduce --demo` or `itemfair reproduce --demo`."
        )

    def read(self, files: Sequence[Path], *, verify: bool = True) -> Records:
        """Read the archive, or its unpacked members."""
        if not files:
            raise ItemfairError(
                f"The data folder holds neither {self.archive} nor its unpacked "
                f"{' and '.join(self.members)}. {self.how_to_get()}"
            )
        try:
            records = self.parse(*self.members_in(files))
        except (ValueError, OverflowError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise ItemfairError(
                f"{files[0]} is not a readable copy of {self.stem} ({error}). It may be cut short, "
                f"or a saved web page. {self.how_to_get()}"
            ) from error
        if verify and records.fingerprint() != self.fingerprint:
            raise ItemfairError(
                f"The {len(records.table):,} records in {files[0]} differ from those of the "
                f"pinned {self.stem}: it is another edition, or was edited. {self.how_to_get()}"
            )
        return records

    def members_in(self, files: Sequence[Path]) -> list[bytes]:
        if files[0].suffix != ".zip":
            return [file.read_bytes() for file in files]
        with zipfile.ZipFile(files[0]) as archive:
            sizes = {info.filename: info.file_size for info in archive.infolist()}
            for prefix in self.prefixes:
                members = [prefix + member for member in self.members]
                if all(member in sizes for member in members):
                    if max(sizes[member] for member in members) > _MAX_MEMBER_BYTES:
                        raise ValueError("a member is far larger than the real one")
                    return [archive.read(member) for member in members]
        raise ValueError(f"it lacks {' or '.join(self.members)}")

    def write_stand_in(self, path: Path, rng: np.random.Generator, **size: int) -> None:
        """Write synthetic data with the same members and formats."""
        size = size or dict(zip(("users", "items", "draws"), self.demo_size, strict=True))
        table = long_tailed(rng=rng, **size)
        table = table.iloc[np.argsort(table.user + rng.random(len(table)))].astype(int)
        members = zip(self.members, self.stand_in(table, size["items"], rng), strict=True)
        with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            for member, lines in members:
                content = lines if isinstance(lines, bytes) else "\r\n".join(lines)
                archive.writestr(zipfile.ZipInfo(f"{self.stem}/{member}"), content)


def find_dataset(key: str) -> Dataset:
    try:
        return import_module(f"{__package__}.{key}").DATASET
    except (ModuleNotFoundError, AttributeError):
        files = sorted(Path(__file__).parent.glob("*.py"))
        known = (file.stem for file in files if "\nDATASET = " in file.read_text("utf-8"))
        raise ItemfairError(
            f"There is no data set {key!r}. Choose from {', '.join(known)}."
        ) from None


def title_of(key: str) -> str:
    return "Your data" if key.startswith(OWN) else find_dataset(key).title
