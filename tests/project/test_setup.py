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
    *"-m venv"*) echo "${0##*/} $*" >>calls
        rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python ;;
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


def begin(*arguments, **variables):
    """Start the script, and return once some run of it has reached pip."""
    run = subprocess.Popen(
        ["scripts/setup", *arguments],
        env=environment(PYTHON="./python", REAL_PYTHON=sys.executable, **variables),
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


def test_a_file_system_without_locks_gets_a_warning():
    Path("sitecustomize.py").write_text(
        "import errno, fcntl\n"
        "def refuse(*_): raise OSError(errno.ENOSYS, 'Function not implemented')\n"
        "fcntl.flock = refuse\n"
    )
    Path("proceed").touch()
    run = begin(PYTHONPATH=".")
    assert "cannot be locked (Function not implemented)" in run.communicate()[1]
    assert run.returncode == 0
    assert Path(".venv/installed").exists()


def run_among(pythons, **variables):
    """Run the script where the only Pythons are these {command: "version [system machine]"}."""
    Path("bin").mkdir()
    for tool in "bash", "cksum", "cp", "dirname", "mkdir", "rm", "touch":
        Path("bin", tool).symlink_to(shutil.which(tool))
    for name, kind in pythons.items():
        version, system, machine = [*kind.split(), "linux", "x86_64"][:3]
        pose = (
            f"import platform, sys; sys.version_info = {version.replace('.', ', ')}, 0; "
            f"sys.platform = '{system}'; platform.machine = lambda: '{machine}'"
        )
        Path("bin", name).write_text(STAND_IN.replace('"$@"', f'-c "{pose}\n$2"'))
        Path("bin", name).chmod(0o755)
    Path("proceed").touch()
    variables |= {"PATH": str(Path("bin").absolute()), "REAL_PYTHON": sys.executable}
    return subprocess.run(["scripts/setup"], env=variables, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("pythons", "named", "chosen", "warned"),
    [
        ({"python3": "3.12", "python3.13": "3.13"}, "", "python3", False),
        ({"python3": "3.14", "python3.12": "3.12"}, "", "python3.12", False),
        ({"python3": "3.9", "python3.14": "3.14", "python3.11": "3.11"}, "", "python3.11", False),
        ({"python3": "3.13 darwin x86_64", "python": "3.12 darwin arm64"}, "", "python", False),
        ({"python3": "3.9", "python3.14": "3.14"}, "", "python3.14", True),
        ({"python3": "3.12", "mine": "3.15"}, "mine", "mine", True),
    ],
)
def test_prefers_a_python_that_the_pins_have_wheels_for(pythons, named, chosen, warned):
    run = run_among(pythons, PYTHON=named)
    assert run.returncode == 0, run.stderr
    assert Path("calls").read_text().startswith(f"{chosen} -m venv")
    assert ("no wheels" in run.stderr) == warned


@pytest.mark.parametrize("named", ["", "python3"])
def test_an_old_python_is_refused(named):
    run = run_among({"python3": "3.10"}, PYTHON=named)
    assert run.returncode == 1
    assert "needs Python 3.11" in run.stderr
    assert not Path(".venv").exists()
