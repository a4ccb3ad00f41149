"""scripts/setup, with a stand-in for Python that notes its calls and ends when told to."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, environment, wait_until

STAND_IN = """#!/bin/sh
case "$*" in
    -c*) exec "$REAL_PYTHON" "$@" ;;
    *"-m venv"*) echo "$*" >>calls; rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python ;;
    *--requirement*) echo "$*" >>calls; touch busy; until [ -e proceed ]; do sleep 0.01; done ;;
esac
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "envs", "scripts":
        shutil.copytree(ROOT / folder, folder)
    shutil.copy(ROOT / "pyproject.toml", ".")
    Path("python").write_text(STAND_IN)
    Path("python").chmod(0o755)
    yield
    Path("proceed").touch()


def begin(*arguments):
    """Start the script, and return once some run of it has reached pip."""
    run = subprocess.Popen(
        ["scripts/setup", *arguments],
        env=environment(PYTHON="./python", REAL_PYTHON=sys.executable),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    wait_until(Path("busy").exists)
    return run


def kill_in_pip(*arguments):
    for name in "proceed", "busy":
        Path(name).unlink(missing_ok=True)
    run = begin(*arguments)
    os.killpg(run.pid, signal.SIGKILL)
    run.wait()


def finish(*arguments):
    """Run the script to its end, and return its calls to venv and pip."""
    Path("calls").write_text("")
    Path("proceed").touch()
    assert begin(*arguments).wait() == 0
    return Path("calls").read_text()


def test_a_second_install_waits_and_does_nothing():
    first, second = begin(), begin()
    assert "Waiting for another install" in second.stderr.readline()
    Path("proceed").touch()
    assert (first.wait(), second.wait()) == (0, 0)
    assert Path("calls").read_text().count("--requirement") == 1


def test_a_killed_first_install_starts_afresh():
    kill_in_pip("dev")
    assert "venv --clear" in finish()
    assert finish() == ""


def test_a_killed_dev_install_spares_a_working_venv():
    finish()
    kill_in_pip("dev")
    assert finish() == ""
    calls = finish("dev")
    assert "--ignore-installed" in calls
    assert "venv --clear" not in calls
