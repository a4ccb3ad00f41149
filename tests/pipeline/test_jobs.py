"""A rule's script, between its flags and its outputs."""

import subprocess
import sys
from pathlib import Path

import pytest
from helpers import contents, environment

from itemfair.pipeline import folder

SCRIPT = """
from itemfair.errors import ItemfairError
from itemfair.pipeline.job import Output, run

def main(end: str, sizes: list[int], settings: dict, first: Output, second: Output):
    first.write_text(repr([sizes, settings]))
    if end == "refuse":
        raise ItemfairError("Refused.")
    if end == "crash":
        raise KeyError("crashed")
    second.write_text("")

run(main)
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("script.py").write_text(SCRIPT)


def run_job(end="well", **variables):
    """Return the job's exit status and messages."""
    flags = f"--end {end} --sizes 1 2 --settings {{'a':None}} --first out/a --second out/b"
    command = [sys.executable, "script.py", *flags.split(), "--log", "out/log"]
    job = subprocess.run(command, env=environment(**variables), capture_output=True, text=True)
    return job.returncode, job.stderr


@pytest.mark.parametrize("end", ["refuse", "crash"])
def test_a_job_that_fails_leaves_only_its_log(end):
    status, messages = run_job(end)
    assert status == 1
    assert messages.endswith(
        "Refused.\n" if end == "refuse" else f"{Path('out/log').absolute()}.\n"
    )
    assert list(Path("out").iterdir()) == [Path("out/log")]


def test_a_job_of_an_earlier_run_changes_nothing():
    latest = folder.lock(Path(".snakemake"))
    assert run_job(ITEMFAIR_RUN=latest) == (0, "")
    assert Path("out/a").read_text() == "[[1, 2], {'a': None}]"
    Path("out/a").write_text("from other settings")
    before = contents(Path("out"))
    status, messages = run_job(ITEMFAIR_RUN="process 1 on this host, since yesterday")
    assert (status, contents(Path("out"))) == (1, before)
    assert "A later run has begun" in messages
