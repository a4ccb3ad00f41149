"""A rule's script, between its start and its outputs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import contents, environment

from itemfair.pipeline import folder

SCRIPT = """
import os, signal, sys, tempfile
preloaded = "pandas" in sys.modules
from itemfair.errors import ItemfairError
from itemfair.pipeline.job import current_job

with current_job() as job:
    job.outputs[0].write_text(f"{preloaded} {tempfile.gettempdir()}")
    if job["end"] == "refuse":
        raise ItemfairError("Refused.")
    if job["end"] == "crash":
        raise KeyError("crashed")
    if job["end"] == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    job.outputs[1].write_text("")
"""


def run_job(end="well", **variables):
    Path("script.py").write_text(SCRIPT)
    start = sys.executable, "-m", "itemfair.pipeline.start", "script.py", "--rule", "r"
    files = "--log", "out/log", "--inputs", "--outputs", "out/a", "out/b"
    return subprocess.run(
        [*start, *files, "--settings", json.dumps({"end": end})],
        env=environment(**variables),
        capture_output=True,
        text=True,
    )


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("end", ["refuse", "crash"])
def test_a_job_that_fails_leaves_only_its_log(end):
    assert run_job(end).returncode == 1
    assert list(Path("out").iterdir()) == [Path("out/log")]


def test_a_job_of_an_earlier_run_changes_nothing():
    latest = folder.lock(Path(".snakemake"))
    assert run_job(ITEMFAIR_RUN=latest).returncode == 0
    Path("out/a").write_text("from other settings")
    before = contents(Path("out"))
    orphan = run_job(ITEMFAIR_RUN="process 1 on this host, since yesterday")
    assert (orphan.returncode, contents(Path("out"))) == (1, before)
    assert "A later run has begun" in orphan.stderr
