"""The recommenders and re-rankers that a key names: ours, or anyone's as `module.Class`.

Snakefiles import this module, so it imports a class only when that is asked for.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from itemfair.errors import ItemfairError

# Each of our classes is in a file that is named after its key: in methods/, or else as stated here.
RERANKERS = {
    "takers": "reranking.objectives",
    "kl": "reranking.objectives",
    "gini": "reranking.objectives",
    "gini_alike": "reranking.objectives",
    "discount": "reranking.baselines",
    "fairrec": "reranking.baselines",
    "pmmf": "reranking",  # a baseline too, but users import it from here
    "filler": "reranking.baselines",
}
_FOLDERS = RERANKERS | {"balanced": "reranking", "trending": "reranking"}
NEEDS = {"als": ("implicit",)}  # the optional packages that fitting imports
ALL = "all"
TREND = "_trend"  # in a table, the end of the key of a method whose scores follow the trend
RECENT = "most_popular" + TREND

KNOWN: dict[str, type[Any]] = {}  # each subclass of Saveable enters itself


def module_of(key: str) -> str:
    return key.rpartition(".")[0] or f"itemfair.{_FOLDERS.get(key, 'methods')}.{key}"


@cache
def built_in() -> dict[str, type[Any]]:
    """Import the recommenders of methods/."""
    names = [module.name for module in iter_modules([str(Path(__file__).with_name("methods"))])]
    for name in names:
        import_module(module_of(name))
    return {name: KNOWN[name] for name in names if name in KNOWN}


def spelt_out(given: Iterable[Any]) -> list[Any]:
    """Put in the place of "all" the keys of our re-rankers that are not given themselves."""
    listed = list(given)
    rest = [key for key in RERANKERS if key not in listed]
    return [one for each in listed for one in (rest if each == ALL else [each])]


def find(key: str) -> type[Any]:
    """Return the recommender that a config or a table names."""
    if isinstance(found := _class_or_reason(key, "recommender", "recommend"), type):
        return found
    raise ItemfairError(
        f"There is no method {key!r} ({found}). Choose from {', '.join(built_in())}, or name a "
        "subclass of itemfair.Recommender as module.Class, where Python can import it."
    )


def find_plain(key: str) -> type[Any]:
    """Return the recommender of a table's row, without any trend."""
    return find(key.removesuffix(TREND))


def title_of(key: str) -> str:
    trend = " with the trend" * key.endswith(TREND)
    return "Recent best sellers" if key == RECENT else find_plain(key).title + trend


def find_reranker(key: str) -> type[Any]:
    """Return the re-ranker that a config or a table names."""
    if isinstance(found := _class_or_reason(key, "re-ranker", "worth_trying"), type):
        return found
    raise ItemfairError(
        f"There is no re-ranker {key!r} ({found}). Choose from {ALL}, {', '.join(RERANKERS)}, or "
        "name a subclass of itemfair.RerankMethod as module.Class, with its folder in PYTHONPATH."
    )


def _class_or_reason(key: str, kind: str, method: str) -> type[Any] | str:
    """Return the class that has this key and this method, or say why there is none."""
    module, other = module_of(key.lstrip(".")), f"it is not a {kind}"
    try:
        defined = {key: KNOWN[key]} if key in KNOWN else vars(import_module(module))
    except ModuleNotFoundError as error:
        return other if str(error.name).startswith("itemfair.") else str(error)
    for name, found in defined.items():
        fits = isinstance(found, type) and hasattr(found, method)
        if fits and key in (vars(found).get("key"), f"{module}.{name}"):
            return found
    return other
