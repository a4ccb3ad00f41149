"""Finding a method by its key. Each is imported only when it is asked for."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from itemfair import methods

if TYPE_CHECKING:
    from itemfair.methods.base import Recommender

KNOWN: dict[str, type["Recommender"]] = {}  # each subclass enters itself


@cache
def built_in() -> dict[str, type["Recommender"]]:
    names = [module.name for module in iter_modules(methods.__path__)]
    for name in names:
        import_module(f"{methods.__name__}.{name}")
    return {name: KNOWN[name] for name in names if name in KNOWN}
