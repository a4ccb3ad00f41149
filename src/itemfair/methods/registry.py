"""The classes that can be named by a key. This module is quick to import; they are not."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

KNOWN: dict[str, type[Any]] = {}  # each subclass of Saveable enters itself


@cache
def built_in() -> dict[str, type[Any]]:
    """Import the recommenders of this folder. Each file is named after its method's key."""
    names = [module.name for module in iter_modules([str(Path(__file__).parent)])]
    for name in names:
        import_module(f"{__package__}.{name}")
    return {name: KNOWN[name] for name in names if name in KNOWN}
