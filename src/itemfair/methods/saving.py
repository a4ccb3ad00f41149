"""A fitted model as one .npz file, with no pickle in it."""

import zipfile
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.methods import registry
from itemfair.storage import PathLike, load_arrays, save_arrays

if TYPE_CHECKING:
    from itemfair.methods.base import Recommender

FORMAT_VERSION = 1
_FROM_THE_DATA = ("interactions_", "user_ids_", "item_ids_", "n_features_in_", "feature_names_in_")


def save(model: "Recommender", path: PathLike) -> None:
    arrays, data = model.interactions_.to_arrays()
    if odd := [i for i in data["users"] + data["items"] if not isinstance(i, str | int | float)]:
        raise ItemfairError(f"Only ids that are text or numbers can be saved, not {odd[0]!r}.")
    meta = {"format": FORMAT_VERSION, **_describe(model, model.item_ids_, arrays), "data": data}
    try:
        save_arrays(path, arrays, meta)
    except TypeError as error:
        raise ItemfairError(
            f"The model cannot be saved ({error}). Set random_state to a number or None, and keep "
            "what is fitted in NumPy arrays, numbers or text."
        ) from error


def load(path: PathLike) -> "Recommender":
    """Open a model that `save` wrote. A subclass of your own must have been imported."""
    try:
        arrays, meta = load_arrays(path)
        if meta["format"] > FORMAT_VERSION:
            raise ItemfairError(
                f"{path} has format {meta['format']}, and this itemfair reads up to "
                f"{FORMAT_VERSION}. Upgrade itemfair."
            )
        return _rebuild(meta, arrays, Interactions.from_arrays(arrays, meta["data"]), path)
    except ItemfairError:
        raise
    except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise ItemfairError(
            f"{path} is not a whole itemfair model: it is another kind of file, or was cut short. "
            "Save the model again."
        ) from error


def _describe(
    model: "Recommender", items: pd.Index, arrays: dict[str, Array], prefix: str = ""
) -> dict[str, Any]:
    """Return a model as JSON values, and add its arrays to `arrays`.

    A model that it wraps, as a parameter or fitted on the same data, goes under `inner`.
    """
    params = model.get_params(deep=False)
    state = {k: v for k, v in vars(model).items() if k.endswith("_") and k not in _FROM_THE_DATA}
    own = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    arrays |= {prefix + name: value for name, value in own.items()}
    inner = {
        name: _describe(value, items, arrays, f"{prefix}{name}/")
        for name, value in (params | state).items()
        if type(value) in registry.KNOWN.values()
    }
    return {
        "class": type(model).__name__,
        "key": model.key,
        "params": {name: _storable(v, items) for name, v in params.items() if name not in inner},
        "state": {name: _plain(v) for name, v in state.items() if name not in own | inner},
        "named_columns": hasattr(model, "feature_names_in_"),
        **({"inner": inner} if inner else {}),
    }


def _rebuild(
    meta: dict[str, Any], arrays: dict[str, Array], data: Interactions | None, path: PathLike
) -> "Recommender":
    """Undo `_describe`. Without data, the model is a parameter, and is not fitted."""
    params, state = dict(meta["params"]), arrays | meta["state"]
    for name, inner in meta.get("inner", {}).items():
        own = {k.partition("/")[2]: v for k, v in arrays.items() if k.startswith(f"{name}/")}
        fitted = name.endswith("_")
        (state if fitted else params)[name] = _rebuild(inner, own, data if fitted else None, path)
    model = _class_of(meta, path)(**params)
    if data is None:
        return model
    for name, value in state.items():
        if name.endswith("_") and "/" not in name:
            setattr(model, name, value)
    model._remember(data)
    if meta["named_columns"]:
        model.feature_names_in_ = model.item_ids_.to_numpy(object)
    return model


def _class_of(meta: dict[str, Any], path: PathLike) -> type["Recommender"]:
    """Look among the classes that are defined already: a file must not choose code to import."""
    known = registry.built_in() | registry.KNOWN
    for key, method in known.items():
        if method.__name__ == meta["class"] and key == meta.get("key", key):
            return method
    raise ItemfairError(
        f"{path} holds a {meta.get('key', meta['class'])}, a class that is not defined here. "
        "Import the module that defines it, or upgrade itemfair, then load it again."
    )


def _storable(value: Any, items: pd.Index) -> Any:
    """Return a parameter as JSON values. Weights by id go in the order of the items."""
    if isinstance(value, Mapping | pd.Series):
        value = np.array([value[item] for item in items])
    return np.asarray(value).tolist()


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
