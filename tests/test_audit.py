import base64
import html
import json
import re
import subprocess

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
from itemfair.pipeline.launch import AUDIT_FILES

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


def test_stopping_the_command_stops_its_workflow(audited, tmp_path):
    audit = command("audit", audited[0], "--out", tmp_path)
    with subprocess.Popen(audit, env=environment(), stderr=subprocess.PIPE, text=True) as run:
        wait_until(lambda: len(psutil.Process(run.pid).children(recursive=True)) > 2)
        started = psutil.Process(run.pid).children(recursive=True)
        run.terminate()
        assert "Interrupted" in run.communicate()[1]
    wait_until(lambda: not any(map(is_alive, started)))
    assert not (tmp_path / "work/results/audit/data/data.npz").exists()


def test_the_input_is_never_overwritten(tmp_path):
    TABLE.to_csv(tmp_path / "items.csv", index=False)
    before = contents(tmp_path)
    refused(itemfair("audit", tmp_path / "items.csv", "--out", tmp_path), "would overwrite")
    assert contents(tmp_path) == before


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
