"""A fitted estimator as one .npz file, with no pickle in it."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from itemfair import registry
from itemfair.arrays import Array
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.methods.migrations import Stored, Values, migrated
from itemfair.methods.packing import Packer, Unpacker, interactions_from, under
from itemfair.storage import PathLike, load_arrays, save_arrays

FORMAT_VERSION = 3
_DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
)


class Saveable(BaseEstimator):
    """An estimator that saves its arguments, and the attributes whose names end in "_".

    They may hold numbers, text, NumPy arrays, sparse matrices, pandas objects, other such
    estimators, and lists, tuples, sets and mappings of these.

    Class attributes:
        key: its name in configs, tables and saved models. Yours is set to `module.Class`; a class
            of ours states its own.
    """

    key: ClassVar[str]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not cls.__module__.startswith("itemfair."):
            cls.key = f"{cls.__module__}.{cls.__name__}"
        if "key" in vars(cls):  # our shared bases have none
            registry.KNOWN[cls.key] = cls

    def save(self, path: PathLike) -> None:
        """Write one .npz file, with no pickle in it. A recommender's holds its training data."""
        check_is_fitted(self)
        packer = _ModelPacker()
        meta = {"format": FORMAT_VERSION, **packer.describe(self, "")}
        save_arrays(path, packer.arrays, meta | {"sha256": _digest(packer.arrays, meta)})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a file that `save` wrote, in this release or an earlier one."""
        try:
            model = _open(path)
        except _RefusedError as error:
            raise ItemfairError(f"{path} {error}") from None
        except _DAMAGE as error:
            raise ItemfairError(
                f"{path} is not a whole itemfair model: it is another kind of file, or was cut "
                "short or altered. Save the model again."
            ) from error
        if not isinstance(model, cls):
            raise ItemfairError(
                f"{path} holds a {type(model).__name__}, not a {cls.__name__}. Use itemfair.load."
            )
        return model

    def _stored_params(self) -> Values:
        """Return the arguments to save. Override this to put a file's content for its path."""
        return self.get_params(deep=False)

    def _stored_state(self) -> Values:
        return {name: value for name, value in vars(self).items() if name.endswith("_")}

    def _restore(self, state: Values) -> None:
        """Take back what `_stored_state` gave."""
        self.__dict__.update(state)

    def _check_state(self) -> None:
        """Raise ValueError if what was loaded does not fit together."""

    def _check_arrays(self, **shapes: tuple[int | None, ...]) -> None:
        """Raise ValueError unless these attributes are finite, and have these shapes.

        A size of None stands for any.
        """
        for name, shape in shapes.items():
            array = np.asarray(getattr(self, name))
            sizes = zip(shape, array.shape, strict=True)
            if any(size not in (None, found) for size, found in sizes):
                raise ValueError(f"{name} has the shape {array.shape}, not {shape}")
            if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
                raise ValueError(f"{name} holds something other than finite numbers")


class _RefusedError(Exception):
    """Why a sound file cannot be opened here, as the rest of a sentence about it."""


class _ModelPacker(Packer):
    def pack(self, value: Any, name: str) -> Any:
        if isinstance(value, Saveable):
            return {"kind": "model", **self.describe(value, f"{name}/")}
        return super().pack(value, name)

    def describe(self, model: Saveable, prefix: str) -> Values:
        """An estimator that is an argument is saved without any fit of its own."""
        given, state = model._stored_params(), model._stored_state()
        params = {k: clone(v) if isinstance(v, Saveable) else v for k, v in given.items()}
        return {
            "class": type(model).__name__,
            "key": model.key,
            "params": {k: self.pack(v, f"{prefix}{k}/given") for k, v in params.items()},
            "state": {k: self.pack(v, prefix + k) for k, v in state.items()},
        }


class _ModelUnpacker(Unpacker):
    def __init__(self, arrays: Mapping[str, Array], version: int) -> None:
        super().__init__(arrays)
        self.version = version

    def unpack(self, value: Any) -> Any:
        if isinstance(value, dict) and value["kind"] == "model":
            params, state = (
                {name: self.unpack(each) for name, each in value[part].items()}
                for part in ("params", "state")
            )
            return Stored(self.version, _class_of(value), params, state)
        return super().unpack(value)


def _open(path: PathLike) -> Saveable:
    arrays, meta = load_arrays(path)
    if (version := meta["format"]) > FORMAT_VERSION:
        raise _RefusedError(
            f"has format {version}, and this itemfair reads up to {FORMAT_VERSION}. "
            "Upgrade itemfair."
        )
    if version == 1:
        return _from_format_1(meta, arrays, interactions_from(arrays, meta["data"]))
    if meta.pop("sha256") != _digest(arrays, meta):
        raise ValueError("the content does not match its checksum")
    return _build(_ModelUnpacker(arrays, version).unpack({"kind": "model", **meta}))


def _from_format_1(meta: Values, arrays: dict[str, Array], data: Interactions | None) -> Saveable:
    """Format 1 held recommenders alone, all fitted on the same data. An argument gets none."""
    params = dict(meta["params"])
    state = {k: v for k, v in (arrays | meta["state"]).items() if k.endswith("_") and "/" not in k}
    for name, inner in meta.get("inner", {}).items():
        into, own = (state, data) if name.endswith("_") else (params, None)
        into[name] = _from_format_1(inner, under(arrays, name), own)
    state |= {"interactions_": data, "named_columns": meta["named_columns"]}
    return _build(Stored(1, _class_of(meta), params, {} if data is None else state))


def _build(stored: Stored) -> Saveable:
    """Migrate from the outside in, so that a step still sees what its inner estimators stored."""
    _, kind, params, state = migrated(stored, FORMAT_VERSION)
    model = kind(**_built(params))
    if state:
        model._restore(_built(state))
        model._check_state()
    return model


def _built(value: Any) -> Any:
    """Build the estimators in a value, wherever they stand."""
    if isinstance(value, Stored):
        return _build(value)
    if isinstance(value, dict):
        return {key: _built(each) for key, each in value.items()}
    return type(value)(map(_built, value)) if type(value) in (list, tuple) else value


def _class_of(meta: Values) -> type[Saveable]:
    """Look among the classes that are defined already: a file must not choose code to import."""
    for key, kind in (registry.built_in() | registry.KNOWN).items():
        if kind.__name__ == meta["class"] and key == meta.get("key", key):
            return kind
    raise _RefusedError(
        f"holds a {meta.get('key', meta['class'])}, a class that is not defined here. "
        "Import the module that defines it, or upgrade itemfair, then load it again."
    )


def _digest(arrays: Mapping[str, Array], meta: Values) -> str:
    digest = hashlib.sha256(json.dumps(meta).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.ravel().view(np.uint8).data)
    return digest.hexdigest()
