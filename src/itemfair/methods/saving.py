"""A fitted model as one .npz file, with no pickle in it."""

import zipfile
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from itemfair.errors import ItemfairError
from itemfair.interactions import Interactions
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
    state = {k: v for k, v in vars(model).items() if k.endswith("_") and k not in _FROM_THE_DATA}
    arrays |= {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    meta = {
        "format": FORMAT_VERSION,
        "class": type(model).__name__,
        "key": model.key,
        "params": {name: _storable(v, model.item_ids_) for name, v in model.get_params().items()},
        "state": {name: _plain(value) for name, value in state.items() if name not in arrays},
        "named_columns": hasattr(model, "feature_names_in_"),
        "data": data,
    }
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
        model = _class_of(meta, path)(**meta["params"])
        for name, value in (arrays | meta["state"]).items():
            if name.endswith("_"):
                setattr(model, name, value)
        model._remember(Interactions.from_arrays(arrays, meta["data"]))
    except ItemfairError:
        raise
    except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise ItemfairError(
            f"{path} is not a whole itemfair model: it is another kind of file, or was cut short. "
            "Save the model again."
        ) from error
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
