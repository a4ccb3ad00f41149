"""Finding a method by its key. Each is imported only when it is asked for."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from itemfair import methods
from itemfair.errors import ItemfairError

if TYPE_CHECKING:
    from itemfair.methods.base import Recommender

KNOWN: dict[str, type["Recommender"]] = {}  # each subclass enters itself


def module_of(key: str) -> str:
    """Ours are named by their file in this folder, and anyone else's as `module.Class`."""
    return key.rpartition(".")[0] or f"{methods.__name__}.{key}"


def find(key: str) -> type["Recommender"]:
    try:
        if key not in KNOWN:
            import_module(module_of(key))
        return KNOWN[key]
    except (ModuleNotFoundError, KeyError) as error:
        raise ItemfairError(
            f"There is no method {key!r} ({error}). Choose from {', '.join(built_in())}, or name "
            "a subclass of itemfair.Recommender as module.Class, where Python can import it."
        ) from error


@cache
def built_in() -> dict[str, type["Recommender"]]:
    names = [module.name for module in iter_modules(methods.__path__)]
    for name in names:
        import_module(module_of(name))
    return {name: KNOWN[name] for name in names if name in KNOWN}
