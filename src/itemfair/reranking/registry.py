"""Finding a re-ranker by its key. Snakefiles import this module, so it imports none unasked."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from itemfair.errors import ItemfairError

if TYPE_CHECKING:
    from itemfair.reranking.base import RerankMethod

# Each is in the file of this folder that is named after it.
BUILT_IN = ("takers", "kl", "gini", "gini_alike", "discount", "fairrec", "pmmf", "filler")
ALL = "all"


def spelt_out(given: Iterable[Any]) -> list[Any]:
    """Put in the place of "all" the built-in keys that are not given themselves."""
    listed = list(given)
    rest = [key for key in BUILT_IN if key not in listed]
    return [one for each in listed for one in (rest if each == ALL else [each])]


def reranker_module(key: str) -> str:
    return key.rpartition(".")[0] or f"itemfair.reranking.{key}"


def find_reranker(key: str) -> type["RerankMethod"]:
    """Return the class that a key names: one of ours, or anyone's as `module.Class`."""
    reason = "it is not a re-ranker"
    try:
        if key in BUILT_IN or key.find(".") > 0:
            for name, found in vars(import_module(module := reranker_module(key))).items():
                is_one = isinstance(found, type) and hasattr(found, "worth_trying")
                if is_one and key in (vars(found).get("key"), f"{module}.{name}"):
                    return found
    except ModuleNotFoundError as error:
        reason = str(error)
    raise ItemfairError(
        f"There is no re-ranker {key!r} ({reason}). Choose from {ALL}, {', '.join(BUILT_IN)}, or "
        "name a subclass of itemfair.RerankMethod as module.Class, with its folder in PYTHONPATH."
    )
