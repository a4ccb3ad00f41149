"""A rule's script, between its start and its outputs."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from helpers import contents, environment, is_alive, wait_until

from itemfair.pipeline import folder, start

SCRIPT = """
import os, signal, sys, tempfile
preloaded = "pandas" in sys.modules
from itemfair.errors import ItemfairError
from itemfair.pipeline.job import current_job
from itemfair.storage import write_text

with current_job() as job:
    job.outputs[0].write_text(f"{preloaded} {tempfile.gettempdir()}")
    if job["end"] == "refuse":
        raise ItemfairError("Refused.")
    if job["end"] == "crash":
        raise KeyError("crashed")
    if job["end"] == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if job["end"] == "never":
        write_text("waiting", str(os.getpid()))
        signal.pause()
    job.outputs[1].write_text("")
"""
RUN = "from itemfair.pipeline import preloader; preloader.launch(); input()"
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a preloader")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("script.py").write_text(SCRIPT)
    Path(".snakemake").mkdir()


@pytest.fixture
def run():
    """Yield a stand-in for Snakemake, once its preloader answers."""
    with subprocess.Popen([sys.executable, "-c", RUN], stdin=subprocess.PIPE) as run:
        with socket.socket(socket.AF_UNIX) as probe:
            wait_until(lambda: probe.connect_ex(start.address(run.pid)) == 0)
        yield run
        run.kill()


def start_job(end="well", **variables):
    script = sys.executable, "-m", "itemfair.pipeline.start", "script.py", "--label", "r"
    files = "--log", "out/log", "--inputs", "--outputs", "out/a", "out/b"
    return subprocess.Popen(
        [*script, *files, "--settings", json.dumps({"end": end})],
        env=environment(**variables),
        stderr=subprocess.PIPE,
        text=True,
    )


def run_job(end="well", **variables):
    """Return the job's exit status and messages."""
    job = start_job(end, **variables)
    messages = job.communicate()[1]
    return job.returncode, messages


@pytest.mark.parametrize("end", ["refuse", "crash"])
def test_a_job_that_fails_leaves_only_its_log(end):
    assert run_job(end)[0] == 1
    assert list(Path("out").iterdir()) == [Path("out/log")]


def test_a_job_of_an_earlier_run_changes_nothing():
    latest = folder.lock(Path(".snakemake"))
    assert run_job(ITEMFAIR_RUN=latest) == (0, "")
    Path("out/a").write_text("from other settings")
    before = contents(Path("out"))
    status, messages = run_job(ITEMFAIR_RUN="process 1 on this host, since yesterday")
    assert (status, contents(Path("out"))) == (1, before)
    assert "A later run has begun" in messages


@LINUX
def test_a_preloader_serves_its_own_run_for_as_long_as_that_lives(run, tmp_path):
    own, address = {"ITEMFAIR_PARENT": str(run.pid)}, Path(start.address(run.pid))
    assert address.stat().st_mode & 0o077 == 0
    assert run_job(**own, TMPDIR=str(tmp_path)) == (0, "")
    assert Path("out/a").read_text() == f"True {tmp_path}"
    assert run_job(ITEMFAIR_PARENT="1", TMPDIR=str(tmp_path)) == (0, "")
    assert Path("out/a").read_text() == f"False {tmp_path}"
    assert [run_job(end, **own)[0] for end in ("refuse", "crash")] == [1, 1]
    assert "A job was killed" in run_job("killed", **own)[1]

    for stopped in "the job", "the run":
        endless = start_job("never", **own)
        wait_until(Path("waiting").exists)
        fork = psutil.Process(int(Path("waiting").read_text()))
        Path("waiting").unlink()
        (endless if stopped == "the job" else run).kill()
        assert endless.wait(60) != 0
        wait_until(lambda fork=fork: not is_alive(fork))
    wait_until(lambda: not address.exists())
