"""Where a rule's code is, and a digest of it, so that editing a module reruns what imports it."""

import ast
import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# Where the Snakefile is: inside the package if it came from a wheel, and else in the checkout.
ROOT = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]


def code_digest(modules: Sequence[Path], files: Iterable[Path] = ()) -> str:
    """Hash some modules, all of itemfair that they import however indirectly, and some files."""
    reached, waiting = set(modules), list(modules)
    while waiting:
        new = _imports(waiting.pop()) - reached
        reached |= new
        waiting += new
    contents = sorted(file.read_bytes() for file in reached.union(files))
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def module_file(name: str) -> Path:
    """Return the file of a module: one of ours, such as "itemfair.seeds", or a user's."""
    if name.startswith("itemfair."):
        return PACKAGE.joinpath(*name.split(".")[1:]).with_suffix(".py")
    return Path(str(import_module(name).__file__))


@cache
def _imports(file: Path) -> frozenset[Path]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    ours = (module_file(name) for name in names if name.startswith("itemfair."))
    return frozenset(file for file in ours if file.is_file())
