import gc
import os
import shutil

# Before NumPy loads: on matrices this small, further threads of BLAS and OpenMP only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OMP_NUM_THREADS", "2")  # itemfair's own threads are still tested

import pytest
from helpers import ROOT, itemfair
from warm import TWIN, WARM

COMPILED = shutil.ignore_patterns("__pycache__")


class Checkout:
    """A copy of the project, in a path with a space, whose code and figures a test may change."""

    def __init__(self, path):
        self.path = path
        self.env = {"PYTHONPATH": str(path / "src")}
        for folder in "src", "scripts", "workflow", "config", "profiles", "figures":
            shutil.copytree(ROOT / folder, path / folder, ignore=COMPILED)
        shutil.copy(ROOT / "Snakefile", path)
        for module in list(path.glob("src/**/__init__.py")):
            self._share(module.with_name("__pycache__"))

    def _share(self, cache):
        """Python and Numba both check what they find there against the source."""
        original = ROOT / cache.relative_to(self.path)
        original.mkdir(exist_ok=True)
        cache.symlink_to(original)

    def __truediv__(self, name):
        return self.path / name

    def reproduce(self, *arguments, **options):
        return itemfair("reproduce", *arguments, cwd=self.path, env=self.env, **options)

    def reproduce_from(self, folder, *arguments):
        return itemfair("reproduce", *arguments, "-d", self.path, cwd=folder, env=self.env)


@pytest.fixture(scope="session", autouse=True)
def quick_pythons():
    gc.freeze()  # else the collector walks all that was imported, again and again
    gc.set_threshold(50_000)
    yield
    WARM.stop()
    TWIN.stop()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return Checkout(tmp_path_factory.mktemp("a checkout"))
