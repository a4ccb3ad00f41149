"""The imports, pyproject.toml and the pins in envs/ agree."""

import ast
import re
import sys
import tomllib
from importlib import metadata

import pytest
from helpers import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

import itemfair

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def declared(*extras):
    extra = [line for name in extras for line in PROJECT["optional-dependencies"][name]]
    return [Requirement(line) for line in PROJECT["dependencies"] + extra]


def pins(file):
    """Return {name: version} for this Python. A line may hold only a pin, a marker and hashes."""
    found = {}
    for line in (ROOT / "envs" / file).read_text("utf-8").replace("\\\n", "").splitlines():
        if line.startswith("-r "):
            found |= pins(line.removeprefix("-r "))
        elif not line.startswith("#"):
            pin = re.fullmatch(
                r"([a-z0-9-]+)==([\w.]+)( ; [^/@]+?)?( +--hash=sha256:\w{64})+", line
            )
            assert pin, line
            if (
                not (marker := Requirement(line.partition(" --hash")[0]).marker)
                or marker.evaluate()
            ):
                found[pin[1]] = Version(pin[2])
    return found


@pytest.mark.parametrize(
    ("file", "extras"),
    [
        ("requirements.txt", ["als", "retail", "slurm", "sources"]),
        ("requirements-dev.txt", PROJECT["optional-dependencies"]),
    ],
)
def test_the_pins_hold_what_is_declared(file, extras):
    pinned = pins(file)
    for wanted in declared(*extras):
        assert pinned[canonicalize_name(wanted.name)] in wanted.specifier, wanted


def test_the_floors_that_are_tested_are_those_declared():
    pinned = pins("requirements-floors.txt")
    for wanted in declared("mosek"):
        (floor,) = (Version(s.version).release for s in wanted.specifier if s.operator == ">=")
        release = pinned[canonicalize_name(wanted.name)].release
        assert release[:2] == (*floor, 0)[:2] and release >= floor, wanted


def test_what_is_imported_is_declared():
    modules = set()
    for file in *(ROOT / "src").rglob("*.py"), *(ROOT / "scripts").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.split(".")[0])
    names = {
        canonicalize_name(wanted.name) for wanted in declared("als", "mosek", "retail", "sources")
    }
    providers = metadata.packages_distributions()
    missing = {
        module
        for module in modules - sys.stdlib_module_names - {"itemfair"}
        if names.isdisjoint(map(canonicalize_name, [module, *providers.get(module, [])]))
    }
    assert missing == {"llvmlite", "pytest"}  # Numba chooses one; only tests use itemfair.testing


def test_the_version_is_the_changelogs_latest_and_the_one_to_cite():
    latest = re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1]
    assert latest == itemfair.__version__
    assert f"\nversion: {latest}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
