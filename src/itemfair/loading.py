"""Opening a saved model of any class."""

from typing import Any

import itemfair.reranking.balanced  # noqa: F401  # a file can name only a class that is defined
from itemfair.methods.saving import Saveable
from itemfair.storage import PathLike


def load(path: PathLike) -> Any:
    """Open a model or a re-ranker that `save` wrote. A class of yours must have been imported."""
    return Saveable.load(path)
