import base64
import html
import json
import os
import re
import shutil
import signal
import subprocess
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pytest
from helpers import (
    command,
    contents,
    environment,
    is_alive,
    itemfair,
    ratings,
    refused,
    succeeded,
    wait_until,
)

from itemfair import __version__
from itemfair.studies.audit.launch import AUDIT_FILES

AWKWARD = [
    "=1+1",
    "<b>bold</b> & co",
    "$x^2$ and $",
    "東京事変",
    "_under",
    "NA",
    "007",
    "{{ 1 }}",
    "@a",
]
TABLE = ratings(users=150, items=14, draws=1100).to_frame()
TABLE["item"] = TABLE["item"].map(lambda at: AWKWARD[at] if at < len(AWKWARD) else f"item {at}")


def results(out):
    return {name: (out / name).read_bytes() for name in AUDIT_FILES}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my data")
    file = folder / "it's {a} $file.csv"
    pd.concat([TABLE, TABLE[:3].assign(value=1)]).to_csv(file, index=False)
    succeeded(itemfair("audit", file, "--out", folder / "the audit"))
    return file, folder / "the audit"


def test_reports_advice_mechanisms_and_every_method(audited):
    page = (audited[1] / "report.html").read_text("utf-8")
    assert re.search("<strong>(Use |Nothing beats)", page)
    assert "3 that repeat a user-item pair" in page
    metrics = pd.read_csv(audited[1] / "metrics.csv").query("role == 'chosen'")
    assert len(metrics) == 9
    assert metrics.ndcg.between(0, 1).all()


def test_names_stay_text(audited):
    page = (audited[1] / "report.html").read_text("utf-8")
    assert "<b>" not in page
    drawings = "".join(
        base64.b64decode(s).decode() for s in re.findall(r'svg\+xml;base64,([^"]*)', page)
    )
    for name in AWKWARD:
        assert f"<td>{html.escape(name)}</td>" in page
        assert f">{html.escape(name)}</text>" in drawings
    items = pd.read_csv(audited[1] / "items.csv", dtype=str, keep_default_na=False)["item"]
    assert {"'=1+1", "'@a", *AWKWARD[1:-1]} <= set(items)


def test_shuffled_rows_change_nothing(audited, tmp_path):
    file, out = audited
    pd.read_csv(file, dtype=str, keep_default_na=False).sample(frac=1, random_state=0).to_csv(
        tmp_path / file.name, index=False
    )
    succeeded(itemfair("audit", tmp_path / file.name, "--out", tmp_path))
    assert results(tmp_path) == results(out)


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [(["--min-item-users", 999], "leaves nothing"), (["--ranks", 50], "Rank 50 is too high")],
)
def test_a_refusal_keeps_the_earlier_audit(audited, flags, phrase):
    file, out = audited
    before = results(out)
    refused(itemfair("audit", file, "--out", out, *flags), phrase)
    assert results(out) == before


@pytest.mark.parametrize(
    ("text", "phrase"), [("", "empty"), ("user,item,rating\na,b,1\n\nc,d,inf\n", "ine 4")]
)
def test_bad_files(tmp_path, text, phrase):
    (tmp_path / "a.csv").write_text(text)
    refused(itemfair("audit", tmp_path / "a.csv", "--out", tmp_path / "out"), phrase)


@pytest.mark.parametrize("kind", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_stopping_the_command_stops_its_workflow(audited, tmp_path, kind):
    audit = command("audit", audited[0], "--out", tmp_path)
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background shell ignores it
    options = {"env": environment(), "stderr": subprocess.PIPE, "text": True, "preexec_fn": heed}
    with subprocess.Popen(audit, **options) as run:
        wait_until(lambda: len(psutil.Process(run.pid).children(recursive=True)) > 3)
        started = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(kind)
        assert ("Interrupted" in run.communicate()[1]) == (kind != signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, started)))
    assert not (tmp_path / "work/results/audit/data/data.npz").exists()


def test_the_input_is_never_overwritten(tmp_path):
    TABLE.to_csv(tmp_path / "items.csv", index=False)
    before = contents(tmp_path)
    refused(itemfair("audit", tmp_path / "items.csv", "--out", tmp_path), "would overwrite")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", AUDIT_FILES)
def test_no_file_of_the_users_is_overwritten(audited, tmp_path, name):
    (tmp_path / name).write_text("mine")
    refused(itemfair("audit", audited[0], "--out", tmp_path), "would overwrite", name)
    assert contents(tmp_path) == {Path(name): b"mine"}


def test_a_result_belongs_to_its_input_whatever_became_of_the_folder(audited, tmp_path):
    (tmp_path / "few.yaml").write_text("comparison: {methods: [most_popular, vanilla]}")
    file, out = tmp_path / "b.csv", tmp_path / "out"
    shutil.copytree(audited[1], out, ignore=shutil.ignore_patterns(".*"))

    def audit():
        succeeded(itemfair("audit", file, "--out", out, "--configfile", tmp_path / "few.yaml"))
        return (out / "report.html").read_text("utf-8")

    file.write_text(TABLE.replace("007", "008").to_csv(index=False), "utf-8")
    assert "<td>008</td>" in audit()

    stamp = file.stat()
    file.write_bytes(file.read_bytes().replace(b",008,", b",009,"))
    os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert "<td>009</td>" in (page := audit())

    for name in "report.html", "data.npz":
        os.truncate(out / "work/results/audit/data" / name, 0 if name == "report.html" else 100)
    assert audit() == page


def test_one_config_entry_adds_a_data_set(audited, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        json.dumps({"datasets": {"mine": {"path": str(audited[0])}}})
    )
    target = "results/audit/mine/methods/vanilla.csv"
    succeeded(itemfair("reproduce", target, "--configfile", "mine.yaml", cwd=tmp_path))
    same = pd.read_csv(audited[1] / "metrics.csv").query("method == 'vanilla'")
    assert pd.read_csv(tmp_path / target).query("role != 'fixed'").ndcg.tolist() == list(same.ndcg)


def test_inspect_and_version(audited):
    found = json.loads(succeeded(itemfair("inspect", audited[0], "--json")))
    expected = {
        "users": TABLE.user.nunique(),
        "items": 14,
        "interactions": len(TABLE),
        "value_sum": TABLE.value.sum(),
    }
    assert expected.items() <= found.items()
    assert "Repeated rows 3" in succeeded(itemfair("inspect", audited[0]))
    assert succeeded(itemfair("--version")) == f"itemfair {__version__}\n"
