"""The checker of imports can fail."""

import os
import shutil
import subprocess
import sys

from helpers import ROOT

CHECK = "import sys, importlinter.cli as cli; sys.exit(cli.lint_imports(no_cache=True))"


def test_an_upward_import_breaks_a_contract_and_so_does_reading_behind_the_door(tmp_path):
    package = tmp_path / "itemfair"
    shutil.copytree(ROOT / "src/itemfair", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (package / "metrics/upward.py").write_text("def f():\n    import itemfair.methods.ease\n")
    (package / "reranking/behind.py").write_text("import itemfair.reading.lists\n")
    run = subprocess.run(
        [sys.executable, "-c", CHECK],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert "itemfair.metrics.upward -> itemfair.methods.ease" in run.stdout
    assert "itemfair.reranking.behind -> itemfair.reading.lists" in run.stdout
