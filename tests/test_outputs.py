"""No file is lost, and none is left half written."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import command, contents

from itemfair import ItemfairError
from itemfair.outputs import Destination
from itemfair.storage import replacing

RECORD = ".itemfair-files.json"
AUDIT = "report.html", "metrics.csv", "model.npz", "lists.csv", "costs.csv"
EVALUATION = "report.html", "metrics.csv", "popularity.csv"


def write(by, folder, names, content=b"new", **options):
    Destination(by, folder, **options).deliver({name: content + name.encode() for name in names})


def refused(by, folder, names, phrase, **options):
    before = contents(folder)
    with pytest.raises(ItemfairError, match=phrase):
        Destination(by, folder, **options).check(names)
    with pytest.raises(ItemfairError, match=phrase):
        write(by, folder, names, b"refused", **options)
    assert contents(folder) == before


def test_a_command_replaces_its_own_files_alone(tmp_path):
    write("audit", tmp_path, AUDIT, b"old")
    write("rerank", tmp_path, ["even.csv"])
    refused("evaluate", tmp_path, EVALUATION, "`itemfair audit` wrote")
    refused("rerank", tmp_path, ["model.npz"], "`itemfair audit` wrote")
    refused("rerank", tmp_path, [RECORD], "did not write")
    write("audit", tmp_path, AUDIT)
    assert (tmp_path / "model.npz").read_bytes() == b"newmodel.npz"

    (tmp_path / "kept.csv").write_bytes((tmp_path / "even.csv").read_bytes())
    refused("rerank", tmp_path, ["kept.csv"], "did not write")
    (tmp_path / "costs.csv").write_text("with my notes")
    refused("audit", tmp_path, AUDIT, "edited since")


def test_an_input_is_never_written_to(tmp_path):
    write("rerank", tmp_path, ["a.csv"])
    (tmp_path / "link").symlink_to("a.csv")
    refused("rerank", tmp_path, ["a.csv"], "an input", inputs=[None, tmp_path / "link"])
    refused("rerank", tmp_path, ["part.parquet"], "an input", inputs=[tmp_path])


def test_copies_vouch_for_files_whose_record_is_lost(tmp_path):
    for folder in tmp_path, tmp_path / "work":
        write("audit", folder, AUDIT, b"old")
    (tmp_path / RECORD).unlink()
    refused("audit", tmp_path, AUDIT, "did not write")
    destination = Destination("audit", tmp_path, copies=tmp_path / "work")
    write("audit", tmp_path / "work", AUDIT)
    destination.deliver(dict.fromkeys(AUDIT, b"new"))
    assert (tmp_path / "lists.csv").read_bytes() == b"new"


@pytest.mark.parametrize(
    "damage",
    [b"", b'["ab', b"\xff\x00\xfe", b"7", b"null", b"{}", b'["ab"]', b'{"files": {"a": 1}}'],
)
def test_a_damaged_record_vouches_for_nothing(tmp_path, damage):
    write("rerank", tmp_path, ["a"])
    (tmp_path / RECORD).write_bytes(damage)
    refused("rerank", tmp_path, ["a"], "is damaged")
    write("rerank", tmp_path, ["b"], b"old")
    write("rerank", tmp_path, ["b"])


def test_only_what_a_command_wrote_and_nobody_edited_is_withdrawn(tmp_path):
    write("replicate", tmp_path, ["a/ours", "edited"])
    write("rerank", tmp_path, ["anothers"])
    (tmp_path / "edited").write_text("mine")
    Destination("replicate", tmp_path).withdraw(["a/ours", "edited", "anothers", "absent"])
    assert {file.name for file in tmp_path.rglob("[!.]*")} == {"a", "edited", "anothers"}


def test_commands_at_work_together_all_keep_their_claims(tmp_path):
    for content in b"old", b"new":
        with ThreadPoolExecutor(8) as pool:
            jobs = [pool.submit(write, "rerank", tmp_path, [name], content) for name in "abcdefgh"]
        assert [job.exception() for job in jobs] == [None] * 8


def test_replacing_keeps_the_mode_and_the_link(tmp_path):
    write("rerank", tmp_path, ["a"], b"old")
    real = (tmp_path / "a").rename(tmp_path / "real")
    real.chmod(0o640)
    (tmp_path / "a").symlink_to(real)
    write("rerank", tmp_path, ["a"])
    assert (tmp_path / "a").is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"newa", 0o640)
    with replacing(real) as scratch:
        assert not scratch.stat().st_mode & 0o077


def test_only_a_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in tmp_path, tmp_path / "pipe":
        with pytest.raises(ItemfairError, match="name of a file"), replacing(path):
            pass


@pytest.mark.parametrize("kind", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_loses_nothing_and_its_scratch_goes(tmp_path, kind):
    write("audit", tmp_path, "ab", b"old")
    code = (
        "import os, pathlib; from itemfair.outputs import Destination\n"
        f"pathlib.Path.write_bytes = lambda *_: os.kill(os.getpid(), {int(kind)})\n"
        "Destination('audit', '.').deliver({'a': b'1', 'b': b'2'})"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode
    assert (tmp_path / "a").read_bytes() == b"olda"
    assert len(list(tmp_path.glob(".*.partial"))) == (kind == signal.SIGKILL)
    write("audit", tmp_path, "ab")
    assert sorted(file.name for file in tmp_path.iterdir()) == [RECORD, "a", "b"]


def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    (tmp_path / "a.csv").write_text("user,item\n1,2\n")
    reader, writer = os.pipe()
    os.close(reader)
    inspect = command("inspect", tmp_path / "a.csv", "--json")
    run = subprocess.run(inspect, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert run.returncode == 128 + signal.SIGPIPE
    assert [line for line in run.stderr.splitlines() if not line.startswith("warning")] == []
