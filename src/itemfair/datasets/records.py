"""A public data set as its files list it."""

import hashlib
import io
import json
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.storage import PathLike, load_arrays, save_arrays

_COLUMNS = {"user": "<i8", "item": "<i8", "value": "<f8", "time": "<f8"}


@dataclass(frozen=True, eq=False)
class Records:
    """The columns user, item, value and perhaps time, in file order; and names and genres."""

    table: pd.DataFrame
    names: dict[int, str] = field(default_factory=dict)
    genres: dict[int, list[str]] = field(default_factory=dict)

    def fingerprint(self) -> str:
        """Return a SHA-256 that packing, line ends and unread columns do not change."""
        digest = hashlib.sha256(json.dumps(list(self.genres.items())).encode())
        for column, dtype in _COLUMNS.items():
            if column in self.table:
                digest.update(self.table[column].to_numpy(dtype).tobytes())
        return digest.hexdigest()

    def interactions(self) -> Interactions:
        return Interactions.from_columns(*map(self.table.get, _COLUMNS))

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
        arrays = {key: self.table[key].to_numpy() for key in _COLUMNS if key in self.table}
        save_arrays(path, arrays, [list(self.names.items()), list(self.genres.items())])

    @classmethod
    def load(cls, path: PathLike) -> Self:
        arrays, (names, genres) = load_arrays(path)
        return cls(pd.DataFrame(arrays), dict(names), dict(genres))


def parse_table(content: bytes, sep: str, columns: list[int], header: int | None) -> pd.DataFrame:
    """Read the user, item, value and perhaps time from these columns of delimited text."""
    table = pd.read_csv(io.BytesIO(content), sep=sep, usecols=columns, header=header)
    kinds = dict(list(_COLUMNS.items())[: len(columns)])
    return table.set_axis(list(kinds), axis="columns").astype(kinds)
