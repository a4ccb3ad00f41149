"""Finding a method by its key, and opening a saved model of any class.

Snakefiles import this module, so it imports a class only when that is asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from itemfair.errors import ItemfairError
from itemfair.methods import registry

if TYPE_CHECKING:
    from itemfair.methods.base import Recommender
    from itemfair.storage import PathLike

_ELSEWHERE = {"balanced": "itemfair.reranking.balanced"}  # it imports all that it can hold


def module_of(key: str) -> str:
    """Ours are found by their key, and anyone else's is named `module.Class`."""
    return key.rpartition(".")[0] or _ELSEWHERE.get(key, f"itemfair.methods.{key}")


def find(key: str) -> type["Recommender"]:
    """Return the recommender that a config or a table names."""
    reason = "it is not a recommender"
    try:
        if key not in registry.KNOWN:
            import_module(module_of(key))
    except ModuleNotFoundError as error:
        reason = str(error)
    if not hasattr(registry.KNOWN.get(key), "recommend"):
        raise ItemfairError(
            f"There is no method {key!r} ({reason}). Choose from {', '.join(registry.built_in())}, "
            "or name a subclass of itemfair.Recommender as module.Class, where Python can import "
            "it."
        )
    return registry.KNOWN[key]


def load(path: "PathLike") -> Any:
    """Open a model or a re-ranker that `save` wrote. A class of yours must have been imported."""
    from itemfair.methods.saving import Saveable  # scikit-learn is slow to import

    for module in _ELSEWHERE.values():
        import_module(module)
    return Saveable.load(path)
