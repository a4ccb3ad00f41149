"""A users × items matrix that remembers its ids."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse, entry_rows, keep_entries
from itemfair.storage import PathLike, load_arrays, save_arrays


@dataclass(frozen=True, eq=False)
class Interactions:
    """Who interacted with what.

    Attributes:
        matrix: users × items. A stored 0 is an interaction whose value is 0.
        users: the id of each row.
        items: the id of each column.
        names: a display name for each item that has one, by id.
        notes: how the data was read, as JSON values.
        times: when each took place, in Unix seconds and in the order of `matrix.data`.
    """

    matrix: Sparse
    users: pd.Index
    items: pd.Index
    names: dict[Any, str] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    times: Array | None = None

    @classmethod
    def from_columns(cls, users: Any, items: Any, values: Any, times: Any = None) -> Self:
        """Build from columns of equal length, whatever the order of their rows."""
        rows, user_ids = pd.factorize(pd.Series(users), sort=True)
        columns, item_ids = pd.factorize(pd.Series(items), sort=True)
        return cls.from_codes(rows, columns, values, pd.Index(user_ids), pd.Index(item_ids), times)

    @classmethod
    def from_codes(
        cls,
        rows: Array,
        columns: Array,
        values: Any,
        users: pd.Index,
        items: pd.Index,
        times: Any = None,
    ) -> Self:
        """Build from positions in `users` and `items`.

        A repeated user-item pair keeps its largest value. That rule ignores the order of the rows,
        stays on the scale of the values, and makes a row that was exported twice harmless.
        `notes["repeated"]` counts the rows that it removes. The pair keeps its latest time.
        """
        cells = rows.astype(np.int64) * len(items) + columns
        order = np.argsort(cells)
        cells = cells[order]
        starts = np.flatnonzero(np.diff(cells, prepend=-1))

        def largest(numbers: Any) -> Array:
            return np.maximum.reduceat(np.asarray(numbers, dtype=np.float64)[order], starts)

        values, times = largest(values), None if times is None else largest(times)
        where = tuple(index.astype(np.int32) for index in np.divmod(cells[starts], len(items)))
        matrix = sparse.csr_array((values, where), shape=(len(users), len(items)))
        return cls(matrix, users, items, {}, {"repeated": len(cells) - len(starts)}, times)

    def keep(self, mask: Array) -> Self:
        """Return the same users and items, with only the stored entries that a mask selects."""
        times = None if self.times is None else self.times[mask]
        return replace(self, matrix=keep_entries(self.matrix, mask), times=times)

    def to_frame(self) -> pd.DataFrame:
        """Return one row for each interaction, with the columns user, item and value."""
        return pd.DataFrame(
            {
                "user": self.users[entry_rows(self.matrix)],
                "item": self.items[self.matrix.indices],
                "value": self.matrix.data,
            }
        )

    def labels(self) -> list[str]:
        """Return each item's name, or else its id."""
        return [self.names.get(item, str(item)) for item in self.items]

    def fingerprint(self) -> str:
        """Return a SHA-256 of the ids and values."""
        digest = hashlib.sha256(json.dumps([self.users.tolist(), self.items.tolist()]).encode())
        for part in (self.matrix.indptr, self.matrix.indices, self.matrix.data):
            digest.update(part.astype("<f8"))
        return digest.hexdigest()

    def to_arrays(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays = {name: getattr(self.matrix, name) for name in ("data", "indices", "indptr")}
        if self.times is not None:
            arrays["times"] = self.times
        return arrays, {
            "users": self.users.tolist(),
            "items": self.items.tolist(),
            "names": list(self.names.items()),
            "notes": self.notes,
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array], meta: dict[str, Any]) -> Self:
        users, items = pd.Index(meta["users"]), pd.Index(meta["items"])
        parts = arrays["data"], arrays["indices"], arrays["indptr"]
        matrix = sparse.csr_array(parts, shape=(len(users), len(items)))
        return cls(matrix, users, items, dict(meta["names"]), meta["notes"], arrays.get("times"))

    def save(self, path: PathLike) -> None:
        save_arrays(path, *self.to_arrays())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.from_arrays(*load_arrays(path))
