"""The last step of a run, in a folder that is no checkout."""

import shutil
from pathlib import Path

import pytest
from helpers import ROOT, contents, python, succeeded

TABLE = Path("pca/fig6_singular_value.csv")


@pytest.mark.parametrize("as_module", [False, True])
def test_a_users_own_readme_stays_and_a_module_copies_nothing(tmp_path, monkeypatch, as_module):
    monkeypatch.chdir(tmp_path)
    built, own = Path("results/figures"), Path("figures")
    (built / "pca").mkdir(parents=True)
    shutil.copy(ROOT / "figures" / TABLE, built / TABLE)
    (built / "README.md").write_text("ours")
    own.mkdir()
    (own / "README.md").write_text("theirs")
    flags = f"--files {built / TABLE} {built}/README.md --results results --check False "
    flags += f"--accept False --deliver {not as_module} --verdict verdict.json --log log"
    script = ROOT / "scripts/shared/publish.py"
    succeeded(python(script, *flags.split()))
    copied = {} if as_module else {TABLE: (built / TABLE).read_bytes()}
    assert contents(own) == {Path("README.md"): b"theirs"} | copied
    assert "All 1 tables match" in Path("verdict.json").read_text()
