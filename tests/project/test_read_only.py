"""A read-only install and no home, as in a container.

Root ignores permissions, so here a file stands wherever a cache's folder would be made.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ratings, succeeded

CACHES = "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR", "NUMBA_CACHE_DIR"


@pytest.fixture(autouse=True)
def container(checkout, tmp_path, monkeypatch):
    for module in list((checkout / "src").rglob("__init__.py")):
        module.with_name("__pycache__").unlink()
        module.with_name("__pycache__").touch()
    for name in CACHES:
        monkeypatch.delenv(name, raising=False)
    for name, value in (checkout.env | {"HOME": os.devnull, "TMPDIR": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


def python(*arguments):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return succeeded(subprocess.run([sys.executable, *arguments], **streams))


def cache():
    code = "import itemfair, os; print(os.environ.get('XDG_CACHE_HOME', ''))"
    return python("-c", code).strip()


def test_estimators_and_plots_import_in_silence():
    assert python("-c", "import numba; from itemfair import KLMat; import matplotlib.figure") == ""


def test_an_audit_runs():
    ratings(users=150, items=14, draws=1100).to_frame().to_csv("ratings.csv", index=False)
    Path("few.yaml").write_text("comparison: {methods: [most_popular, vanilla, item_weighted]}")
    python("-m", "itemfair", "audit", "ratings.csv", "--out", "out", "--configfile", "few.yaml")
    assert "Item-Weighted PCA" in Path("out/report.html").read_text("utf-8")
    assert any(Path(cache()).rglob("*.nbi"))


def test_a_writable_home_keeps_its_caches(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cache() == ""
    assert not any(tmp_path.iterdir())


def test_the_cache_is_reused_only_while_it_is_private():
    first = cache()
    assert cache() == first
    Path(first).chmod(0o777)
    second = cache()
    assert second != first
    assert Path(second).stat().st_mode & 0o777 == 0o700
