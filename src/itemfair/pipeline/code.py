"""Where a rule's code is, and a digest of it, so that editing a module reruns what imports it."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from itemfair.registry import NEEDS, find

PACKAGE = Path(__file__).parents[1]
# Where the Snakefile is: inside the package if it came from a wheel, and else in the checkout.
ROOT = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
_INSTALLED = {"site-packages", "dist-packages"}


def code_digest(modules: Sequence[Path], files: Iterable[Path] = ()) -> str:
    """Hash some modules, some files, and what the modules import, however indirectly.

    That is itemfair's code and a user's own, but no other installed package.
    """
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


def missing_packages(key: str) -> list[str]:
    """Return what a method `needs` that is not installed, without importing one of ours."""
    needs = find(key).needs if "." in key else NEEDS.get(key, ())
    return [package for package in needs if find_spec(package) is None]


@cache
def _tree(file: Path) -> ast.Module:
    return ast.parse(file.read_bytes(), file)


@cache
def _imports(file: Path) -> frozenset[Path]:
    if file.suffix != ".py":  # compiled
        return frozenset()
    is_ours = file.is_relative_to(PACKAGE) or file.is_relative_to(ROOT / "scripts")
    found: list[Path] = []
    for level, name in _imported_names(_tree(file)):
        if not level and name.startswith("itemfair."):
            found.append(module_file(_public_names().get(name, name)))
        elif not is_ours:
            found += _users_files(file, level, name)
    return frozenset(each for each in found if each.is_file())


def _imported_names(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield whatever may be a module, each with the number of dots before it."""
    nodes = list(_statements(tree))
    if any(isinstance(n, ast.Import) and "itemfair" in ast.unparse(n) for n in nodes):
        nodes = list(ast.walk(tree))  # a name such as itemfair.EASE may stand in any expression
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = f"{node.module}." if node.module else ""
            yield from ((node.level, start + alias.name) for alias in node.names)
            if node.module:
                yield node.level, node.module
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "itemfair":
            yield 0, f"itemfair.{node.attr}"


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Walk past the expressions, which are nine nodes in ten. A Snakefile does so at each start."""
    for block in "body", "orelse", "finalbody", "handlers", "cases":
        for child in getattr(node, block, ()):
            yield child
            yield from _statements(child)


@cache
def _public_names() -> dict[str, str]:
    """Map a name such as itemfair.EASE to the module that defines it."""
    lines = (n for n in _tree(PACKAGE / "__init__.pyi").body if isinstance(n, ast.ImportFrom))
    return {f"itemfair.{alias.name}": f"itemfair.{n.module}" for n in lines for alias in n.names}


def _users_files(importer: Path, level: int, name: str) -> Iterator[Path]:
    """Yield the files that an import in a user's module runs, without running them."""
    parts = name.split(".")
    if level:
        folders = [str(importer.parents[level - 1])]
        yield importer.parents[level - 1] / "__init__.py"
    elif parts[0] in (*sys.stdlib_module_names, "itemfair", "__main__"):
        return
    elif (top := find_spec(parts.pop(0))) and _is_users(top, importer):
        folders = list(top.submodule_search_locations or ())
        yield Path(top.origin or "")
    else:
        return
    for part in parts:
        if not (spec := PathFinder.find_spec(part, folders)):
            return
        yield Path(spec.origin or "")
        folders = (
            list(spec.submodule_search_locations or ())
            if spec.origin
            else [str(Path(folder, part)) for folder in folders]
        )


def _is_users(top: ModuleSpec, importer: Path) -> bool:
    """An installed package counts only if the user's method is part of it."""
    places = map(Path, top.submodule_search_locations or [top.origin or ""])
    return any(_INSTALLED.isdisjoint(p.parts) or importer.is_relative_to(p) for p in places)
