"""A clone on Windows, where Git would end each line of a text file with CRLF."""

import shutil
import subprocess

from helpers import ROOT


def test_scripts_and_samples_keep_their_bytes(tmp_path):
    def git(*arguments):
        subprocess.run(["git", "-c", "core.autocrlf=true", *arguments], cwd=tmp_path, check=True)

    names = ".gitattributes", "scripts/setup", ".ci/run", "envs/requirements.txt"
    names += "tests/cases/books.csv", "tests/cases/films.csv"  # with CRLF, and without
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    git("init", "--quiet")
    git("add", ".")
    git("checkout-index", "--all", "--prefix=clone/")
    for name in names:
        assert (tmp_path / "clone" / name).read_bytes() == (ROOT / name).read_bytes(), name
