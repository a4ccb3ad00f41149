"""Finding a class by its key, and opening a saved model. Each class is imported when asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from itemfair.errors import ItemfairError
from itemfair.methods import registry

if TYPE_CHECKING:
    from itemfair.methods.base import Recommender
    from itemfair.storage import PathLike

_ELSEWHERE = {"balanced": "itemfair.reranking.balanced"}


def module_of(key: str) -> str:
    """Ours are found by their key, and anyone else's is named `module.Class`."""
    return key.rpartition(".")[0] or _ELSEWHERE.get(key, f"itemfair.methods.{key}")


def find(key: str) -> type["Recommender"]:
    try:
        if key not in registry.KNOWN:
            import_module(module_of(key))
        return registry.KNOWN[key]
    except (ModuleNotFoundError, KeyError) as error:
        raise ItemfairError(
            f"There is no method {key!r} ({error}). Choose from {', '.join(registry.built_in())}, "
            "or name a subclass of itemfair.Recommender as module.Class, where Python can import "
            "it."
        ) from error


def load(path: "PathLike") -> "Recommender":
    """Open a model that `save` wrote. A subclass of your own must have been imported."""
    find("balanced")
    return import_module("itemfair.methods.saving").load(path)
