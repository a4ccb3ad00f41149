"""Parsing the GroupLens files into records, and checking them by fingerprint."""

import csv
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from itemfair.datasets.sources import SOURCES, Source
from itemfair.errors import ItemfairError
from itemfair.interactions import Interactions
from itemfair.storage import PathLike, load_arrays, save_arrays

_COLUMNS = {"user": "<i8", "item": "<i8", "value": "<f8"}
_MAX_MEMBER_BYTES = 200 * 10**6  # the largest real member has 25 MB


@dataclass(frozen=True, eq=False)
class Records:
    """The columns user, item and value in file order, with the items' names and genres."""

    table: pd.DataFrame
    names: dict[int, str] = field(default_factory=dict)
    genres: dict[int, list[str]] = field(default_factory=dict)

    def fingerprint(self) -> str:
        """Return a SHA-256 that packing, line ends and timestamps do not change."""
        digest = hashlib.sha256(json.dumps(list(self.genres.items())).encode())
        for column, dtype in _COLUMNS.items():
            digest.update(self.table[column].to_numpy(dtype).tobytes())
        return digest.hexdigest()

    def interactions(self) -> Interactions:
        return Interactions.from_columns(self.table.user, self.table["item"], self.table.value)

    def arranged(self, table: pd.DataFrame, users: Any, items: Any) -> Interactions:
        """Return some of the records as a matrix, with these rows and columns in this order."""
        users, items = pd.Index(users), pd.Index(items)
        rows, columns = users.get_indexer(table.user), items.get_indexer(table["item"])
        data = Interactions.from_codes(rows, columns, table.value, users, items)
        return replace(data, names={i: self.names[i] for i in items if i in self.names})

    def in_file_order(self, table: pd.DataFrame) -> Interactions:
        """Arrange some of the records, with users and items in order of first appearance."""
        ids = ((self.table[role].drop_duplicates(), table[role]) for role in ("user", "item"))
        return self.arranged(table, *(every[every.isin(kept)].to_numpy() for every, kept in ids))

    def save(self, path: PathLike) -> None:
        arrays = {column: self.table[column].to_numpy() for column in _COLUMNS}
        save_arrays(path, arrays, [list(self.names.items()), list(self.genres.items())])

    @classmethod
    def load(cls, path: PathLike) -> Self:
        arrays, (names, genres) = load_arrays(path)
        return cls(pd.DataFrame(arrays), dict(names), dict(genres))


def read_records(name: str, files: Sequence[Path], *, verify: bool = True) -> Records:
    """Read a source from its archive or its unpacked members."""
    source = SOURCES[name]
    if not files:
        raise ItemfairError(
            f"The data folder holds neither {source.archive} nor its unpacked "
            f"{' and '.join(source.members)}. {source.how_to_get()}"
        )
    try:
        records = _PARSERS[name](*_members(source, files))
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ItemfairError(
            f"{files[0]} is not a readable copy of {source.stem} ({error}). It may be cut short, "
            f"or a saved web page. {source.how_to_get()}"
        ) from error
    if verify and records.fingerprint() != source.fingerprint:
        raise ItemfairError(
            f"The {len(records.table):,} records in {files[0]} differ from those of the papers' "
            f"{source.stem}: it is another edition, or was edited. {source.how_to_get()}"
        )
    return records


def _members(source: Source, files: Sequence[Path]) -> list[bytes]:
    if files[0].suffix != ".zip":
        return [file.read_bytes() for file in files]
    with zipfile.ZipFile(files[0]) as archive:
        sizes = {info.filename: info.file_size for info in archive.infolist()}
        for prefix in source.prefixes:
            members = [prefix + member for member in source.members]
            if all(member in sizes for member in members):
                if max(sizes[member] for member in members) > _MAX_MEMBER_BYTES:
                    raise ValueError("a member is far larger than the real one")
                return [archive.read(member) for member in members]
    raise ValueError(f"it lacks {' or '.join(source.members)}")


def _table(content: bytes, sep: str, columns: list[int], header: int | None) -> pd.DataFrame:
    table = pd.read_csv(io.BytesIO(content), sep=sep, usecols=columns, header=header)
    return table.set_axis(list(_COLUMNS), axis="columns").astype(_COLUMNS)


def _lastfm(plays: bytes, artists: bytes) -> Records:
    names = pd.read_csv(  # the names hold bare quotation marks
        io.BytesIO(artists), sep="\t", usecols=[0, 1], quoting=csv.QUOTE_NONE, na_filter=False
    )
    return Records(_table(plays, "\t", [0, 1, 2], 0), dict(names.itertuples(index=False)))


def _movielens(ratings: bytes, movies: bytes) -> Records:
    rows = [line.decode("latin-1").split("::") for line in movies.splitlines() if line]
    return Records(
        _table(ratings, ":", [0, 2, 4], None),  # one ":" keeps pandas on its fast parser
        {int(item): title for item, title, _ in rows},
        {int(item): genres.split("|") for item, _, genres in rows},
    )


def _movielens_small(ratings: bytes) -> Records:
    return Records(_table(ratings, ",", [0, 1, 2], 0))


_PARSERS: dict[str, Callable[..., Records]] = {
    "lastfm": _lastfm,
    "movielens": _movielens,
    "movielens_small": _movielens_small,
}
