"""scripts/setup, with a stand-in for pip that notes its calls and ends when told to."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from helpers import ROOT, environment, wait_until

STAND_IN = """#!/bin/sh
case "$*" in *--requirement*)
    echo "$*" >>calls
    until [ -e proceed ]; do sleep 0.01; done
esac
"""


@pytest.fixture
def begin(tmp_path):
    """Return a function that starts the script; the first start is left inside pip."""
    for folder in "envs", "scripts":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "calls").touch()
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").write_text(STAND_IN)
    (tmp_path / ".venv/bin/python").chmod(0o755)

    def begin():
        run = subprocess.Popen(
            tmp_path / "scripts/setup",
            env=environment(PYTHON=sys.executable),
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        wait_until((tmp_path / "calls").read_text)
        return run

    yield begin
    (tmp_path / "proceed").touch()


def test_a_second_install_waits_and_does_nothing(begin, tmp_path):
    first, second = begin(), begin()
    assert "Waiting for another install" in second.stderr.readline()
    (tmp_path / "proceed").touch()
    assert (first.wait(), second.wait()) == (0, 0)
    assert len((tmp_path / "calls").read_text().splitlines()) == 1


def test_a_killed_install_is_done_afresh(begin, tmp_path):
    first = begin()
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    (tmp_path / "proceed").touch()
    assert begin().wait() == 0
    calls = (tmp_path / "calls").read_text().splitlines()
    assert ["--ignore-installed" in call for call in calls] == [False, True]
