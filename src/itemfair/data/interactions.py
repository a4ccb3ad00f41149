"""A users × items matrix that remembers its ids."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse, entry_rows, keep_entries, with_values
from itemfair.data.ids import extended
from itemfair.data.log import Log
from itemfair.errors import ItemfairError
from itemfair.storage import PathLike, load_arrays, save_arrays

_REPEATS = [f"repeats.{name}" for name in Log._fields]


@dataclass(frozen=True, eq=False)
class Interactions:
    """Who interacted with what.

    Attributes:
        matrix: users × items. A stored 0 is an interaction whose value is 0.
        users: the id of each row.
        items: the id of each column.
        names: a display name for each item that has one, by id.
        notes: how the data was read, as JSON values.
        times: when each pair was first chosen, in Unix seconds and in the order of `matrix.data`.
        repeats: the dated rows of the pairs that had several, which a split by time needs.
    """

    matrix: Sparse
    users: pd.Index
    items: pd.Index
    names: dict[Any, str] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    times: Array | None = None
    repeats: Log | None = None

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
        `notes["repeated"]` counts the rows that it removes. The pair keeps its first time.
        """
        cells, order = _sorted(rows.astype(np.int64) * len(items) + columns)
        new = np.append(True, cells[1:] != cells[:-1])[: len(cells)]
        starts, values = (
            np.flatnonzero(new),
            np.asarray(values)[order].astype(np.float64, copy=False),
        )
        repeats = None
        if times is None:
            values = np.maximum.reduceat(values, starts)
        else:
            log = Log(new.cumsum() - 1, values, np.asarray(times, dtype=np.float64)[order])
            (_, values, times), repeats = log.merged(), log.repeats()
        repeated, cells = len(cells) - len(starts), cells[starts]
        indptr = np.searchsorted(cells, np.arange(len(users) + 1) * len(items))
        where = (each.astype(np.int32) for each in (cells % max(len(items), 1), indptr))
        matrix = sparse.csr_array((values, *where), shape=(len(users), len(items)))
        return cls(matrix, users, items, {}, {"repeated": repeated}, times, repeats)

    def keep(self, mask: Array) -> Self:
        """Return the same users and items, with only the stored entries that a mask selects."""
        kept = replace(self, matrix=keep_entries(self.matrix, mask), times=None, repeats=None)
        if self.times is None:
            return kept
        repeats = None if self.repeats is None else self.repeats.of_entries(mask)
        return replace(kept, times=self.times[mask], repeats=repeats)

    def select(self, users: Array, items: Array) -> Self:
        """Return only the users and the items that two masks select."""
        kept = self.keep(users[entry_rows(self.matrix)] & items[self.matrix.indices])
        ids = self.items[items]
        names = {item: self.names[item] for item in ids if item in self.names}
        matrix = kept.matrix[users][:, items]
        return replace(kept, matrix=matrix, users=self.users[users], items=ids, names=names)

    def including(self, items: pd.Index) -> Self:
        """Append an empty column for each of these items that has none."""
        X, items = self.matrix, extended(self.items, items)
        wider = sparse.csr_array((X.data, X.indices, X.indptr), (X.shape[0], len(items)))
        return replace(self, matrix=wider, items=items)

    def log(self) -> Log:
        """Return every dated row, with the repeats."""
        if self.times is None:
            usual = "Name their column timestamp, or choose it with --time or `time=`."
            remedy = self.notes.get("time_problem", usual)
            raise ItemfairError(f"This needs the times of the interactions. {remedy}")
        if self.repeats is None and self.notes.get("repeated"):
            raise ItemfairError(
                "This needs the time of every row, but a saved model does not keep the repeated "
                "ones. Read the data from its file again."
            )
        pairs = Log(np.arange(self.matrix.nnz), self.matrix.data, self.times)
        if self.repeats is None:
            return pairs
        counts = np.bincount(self.repeats.entries, minlength=self.matrix.nnz)
        log = pairs.where(np.repeat(pairs.entries, np.maximum(counts, 1)))
        repeated = counts[log.entries] > 0
        # No row is above its entry, even where the matrix has been turned into signs.
        log.values[repeated] = np.minimum(log.values[repeated], self.repeats.values)
        log.times[repeated] = self.repeats.times
        return log

    def of_rows(self, log: Log) -> Self:
        """Return the same users and items, with the entries that some rows of `log()` make."""
        mask = np.bincount(log.entries, minlength=self.matrix.nnz) > 0
        _, values, times = log.merged()
        matrix = with_values(keep_entries(self.matrix, mask), values)
        return replace(self, matrix=matrix, times=times, repeats=log.repeats().of_entries(mask))

    def choice_times(self) -> Array:
        """Return the time of each entry above 0; of none, if there are no times."""
        return np.empty(0) if self.times is None else self.times[self.matrix.data > 0]

    @property
    def is_dated(self) -> bool:
        """Whether the choices have times, and not all the same."""
        return bool(len(times := self.choice_times()) and np.ptp(times) > 0)

    def young_items(self) -> pd.Index:
        """Return the items that were first chosen in the last fifth of the data's span."""
        times, first = self.choice_times(), np.full(len(self.items), np.nan)
        np.fmin.at(first, self.matrix.indices[self.matrix.data > 0], times)
        return self.items[first >= times.max() - np.ptp(times) / 5]

    def last_sold(self) -> Array:
        """Return the latest time at which anyone chose each item, or NaN if nobody did."""
        log, latest = self.log(), np.full(len(self.items), np.nan)
        chosen = log.where(log.values > 0)
        np.fmax.at(latest, self.matrix.indices[chosen.entries], chosen.times)
        return latest

    def to_frame(self, *, repeats: bool = False) -> pd.DataFrame:
        """Return the columns user, item, value and, if there are times, timestamp.

        There is a row for each pair or, with `repeats`, for each dated row that was read.
        """
        entries, values, times = (
            self.log()
            if repeats and self.times is not None
            else (slice(None), self.matrix.data, self.times)
        )
        columns = {
            "user": self.users[entry_rows(self.matrix)[entries]],
            "item": self.items[self.matrix.indices[entries]],
            "value": values,
        }
        return pd.DataFrame(columns if times is None else columns | {"timestamp": times})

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
        """Return what a saved model keeps: all but the repeats."""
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
        repeats = Log(*(arrays[name] for name in _REPEATS)) if _REPEATS[0] in arrays else None
        names, notes = dict(meta["names"]), meta["notes"]
        return cls(matrix, users, items, names, notes, arrays.get("times"), repeats)

    def save(self, path: PathLike) -> None:
        arrays, meta = self.to_arrays()
        if self.repeats is not None:
            arrays |= zip(_REPEATS, self.repeats, strict=True)
        save_arrays(path, arrays, meta)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.from_arrays(*load_arrays(path))


def _sorted(cells: Array) -> tuple[Array, Array]:
    """Return the cells in order, and that order. Sorting both in one integer is far quicker."""
    bits = len(cells).bit_length()
    if int(cells.max(initial=0)).bit_length() + bits > 63:
        return cells[order := np.argsort(cells)], order
    cells <<= bits
    cells |= np.arange(len(cells))
    cells.sort()
    return cells >> bits, cells & (2**bits - 1)
