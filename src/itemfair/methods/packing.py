"""Values as JSON beside named NumPy arrays, and back. Nothing here can run code from a file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse
from itemfair.data.frames import to_pandas
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError

_PLAIN = frozenset({str, int, float, bool, type(None)})
_COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}
_PARTS = "data", "indices", "indptr"


class Packer:
    """Turns values into JSON, in which an object says its `kind`. Their arrays gather in `arrays`.

    Interactions that several models share are stored once.
    """

    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}
        self._shared: dict[Interactions, str] = {}

    def pack(self, value: Any, name: str) -> Any:
        """Return the JSON for a value. The names of its arrays begin with `name`."""
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            value = value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, list | range):
            if _PLAIN.issuperset(map(type, value)):
                return list(value)
            return [self.pack(each, f"{name}/{at}") for at, each in enumerate(value)]
        if isinstance(value, np.ndarray) and value.dtype != object:
            self.arrays[name] = value
            return {"kind": "array", "name": name}
        if isinstance(value, Interactions):
            return self._interactions(value, name)
        kind, parts = _take_apart(to_pandas(value), name)
        return {"kind": kind, **{k: self.pack(v, f"{name}/{k}") for k, v in parts.items()}}

    def _interactions(self, data: Interactions, name: str) -> dict[str, Any]:
        if data in self._shared:
            return {"kind": "shared", "name": self._shared[data]}
        arrays, meta = data.to_arrays()
        if odd := [
            i for i in meta["users"] + meta["items"] if not isinstance(i, str | int | float)
        ]:
            raise ItemfairError(f"Only ids that are text or numbers can be saved, not {odd[0]!r}.")
        self._shared[data] = name
        self.arrays |= {f"{name}/{part}": array for part, array in arrays.items()}
        return {"kind": "interactions", "name": name, "meta": meta}


class Unpacker:
    """Undoes `Packer`, for values in the order in which they were packed."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays
        self._shared: dict[str, Interactions] = {}

    def unpack(self, value: Any) -> Any:
        if isinstance(value, list):
            return value if _PLAIN.issuperset(map(type, value)) else list(map(self.unpack, value))
        if not isinstance(value, dict):
            return value
        kind, name = value["kind"], value.get("name")
        if kind == "array":
            return self.arrays[value["name"]]
        if kind == "interactions":
            own = under(self.arrays, value["name"])
            self._shared[value["name"]] = interactions_from(own, value["meta"])
        if kind in ("interactions", "shared"):
            return self._shared[str(name)]
        return _put_together(kind, {k: self.unpack(v) for k, v in value.items() if k != "kind"})


def under(arrays: Mapping[str, Array], name: str) -> dict[str, Array]:
    """Return the arrays that belong to one value, by the rest of their names."""
    start = f"{name}/"
    return {key.removeprefix(start): each for key, each in arrays.items() if key.startswith(start)}


def interactions_from(arrays: dict[str, Array], meta: dict[str, Any]) -> Interactions:
    """Rebuild training data. Compiled code will trust its indices, so they are checked first."""
    if any(arrays[part].dtype.kind != "i" for part in ("indices", "indptr")):
        raise ValueError("the training data's indices are not whole numbers")
    data = Interactions.from_arrays(arrays, meta)
    X = _checked(data.matrix)
    if not (X.has_canonical_format and np.isfinite(X.data).all()):
        raise ValueError("the training data has repeated entries, NaN or infinity")
    return data


def _checked(X: Sparse) -> Sparse:
    if (np.diff(X.indptr) < 0).any():  # SciPy lets this pass if the last is 0
        raise ValueError("a sparse matrix has rows that end before they begin")
    X.check_format(full_check=True)
    return X


def _take_apart(value: Any, name: str) -> tuple[str, dict[str, Any]]:
    if isinstance(value, np.ndarray):
        return "objects", {"values": list(value.flat), "shape": value.shape}
    if sparse.issparse(value):
        rows = value.tocsr()
        about = {"shape": value.shape, "format": value.format, "matrix": sparse.isspmatrix(value)}
        return "sparse", about | {part: getattr(rows, part) for part in _PARTS}
    if isinstance(value, pd.Index):
        return "index", {"values": _cells(value), "names": list(value.names)}
    if isinstance(value, pd.Series):
        return "series", {"values": _cells(value), "index": value.index, "label": value.name}
    if isinstance(value, pd.DataFrame):
        columns = [_cells(column) for _, column in value.items()]
        return "frame", {"values": columns, "index": value.index, "columns": value.columns}
    if isinstance(value, Mapping):
        return "mapping", {"keys": list(value), "values": list(value.values())}
    for kind, collection in _COLLECTIONS.items():
        if isinstance(value, collection):
            return kind, {"values": list(value) if kind == "tuple" else sorted(value, key=repr)}
    raise ItemfairError(
        f"The model cannot be saved: {name.partition('/')[0]} holds a {type(value).__name__}. Set "
        "random_state to a number or None, and keep what is fitted in NumPy arrays, sparse "
        "matrices, pandas objects, numbers or text."
    )


def _put_together(kind: str, parts: dict[str, Any]) -> Any:
    values = parts.get("values", [])
    match kind:
        case "objects":
            return np.fromiter(values, object).reshape(parts["shape"])
        case "sparse":
            form = sparse.csr_matrix if parts["matrix"] else sparse.csr_array
            rows = form(tuple(parts[part] for part in _PARTS), shape=parts["shape"])
            return _checked(rows).asformat(parts["format"])
        case "index":
            return pd.Index(values, tupleize_cols=len(parts["names"]) > 1).set_names(parts["names"])
        case "series":
            return pd.Series(values, parts["index"], name=parts["label"])
        case "frame":
            frame = pd.DataFrame(dict(enumerate(values)), pd.RangeIndex(len(parts["index"])))
            return frame.set_axis(parts["index"]).set_axis(parts["columns"], axis=1)
        case "mapping":
            return dict(zip(parts["keys"], values, strict=True))
    return _COLLECTIONS[kind](values)


def _cells(column: pd.Index | pd.Series) -> Array | list[Any]:
    """Return numbers as an array, and anything else as a list in which None is missing."""
    if isinstance(column.dtype, np.dtype) and column.dtype != object:
        return column.to_numpy()
    return [None if cell is pd.NA else cell for cell in column.tolist()]
