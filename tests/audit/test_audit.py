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

from itemfair import __version__, load
from itemfair.audit.page import Findings, audit_page
from itemfair.audit.settings import AUDIT_FILES, audit_settings
from itemfair.pipeline.settings import defaults
from itemfair.tables import read_table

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


FEW = "audit: {methods: [most_popular, vanilla]}"


def results(out):
    return {name: (out / name).read_bytes() for name in AUDIT_FILES}


def words(out):
    """Return the page's text, without its tags."""
    page = re.sub("<[^>]*>", "", (out / "report.html").read_text("utf-8"))
    return " ".join(html.unescape(page).split())


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my data")
    file = folder / "it's {a} $file.csv"
    pd.concat([TABLE, TABLE[:3].assign(value=1)]).to_csv(file, index=False)
    succeeded(itemfair("audit", file, "--out", folder / "the audit"))
    return file, folder / "the audit"


def test_the_page_answers_in_order_and_the_tables_have_every_method(audited):
    page = (audited[1] / "report.html").read_text("utf-8")
    headings = " ".join(re.findall("<h2.*?>(.*?)</h2>", page))
    assert re.search("long tail.*cost.*deploy.*gain.*methods.*PCA", headings)
    assert "3 that repeat a user-item pair" in page
    assert "Why its error can be higher" in page
    for header in re.findall("<tr><th>.*", page):
        assert ("Gini" in header) == ("taker</th><th>Long-tail choices found" in header)
    metrics = pd.read_csv(audited[1] / "metrics.csv").query("role == 'chosen'")
    assert len(metrics) == 7
    assert metrics.ndcg.between(0, 1).all()


def test_the_page_says_what_the_test_part_contradicts(audited):
    built = audited[1] / "work/results/audit/data"
    facts, advice = (json.loads((built / f"{n}.json").read_bytes()) for n in ("facts", "advice"))
    tables = {
        n: read_table(built / f"{n}.csv") for n in ("metrics", "by_group", "mechanisms", "auc")
    }
    items = pd.concat([read_table(built / f"item_{n}.csv") for n in ("diagnosis", "gains")], axis=1)
    tables["items"] = items.assign(name="an item")
    tables["metrics"] = tables["metrics"].assign(over_most_popular_low=0.1, ndcg=0.2)
    source = {"path": "a", "reading": {}, "filters": {"min_item_users": 1, "min_user_items": 1}}

    def page(**advised):
        costs = read_table(built / "costs.csv").assign(
            ndcg=0.5, items_hit=9, ndcg_difference_high=0.0
        )
        costs.loc[costs.system == "advised", list(advised)] = list(advised.values())
        found, plan = Findings(costs=costs, **tables), {"strength": 0.1, "method": "ease"}
        plan |= {"setting": {"ridge": 50}}
        return audit_page(found, facts, advice | plan, source, audit_settings(defaults()), 0)

    assert "<strong>Use EASE" in page(items_hit=12)
    assert "was at least as accurate" in page(items_hit=12, ndcg=0.1)
    assert "<strong>Try EASE" in page(items_hit=8, ndcg=0.4, ndcg_difference_high=0.01)
    assert "without re-ranking for now" in page(items_hit=8, ndcg=0.4, ndcg_difference_high=-0.05)
    assert "The lists are too long for this catalogue" in words(audited[1])


def test_the_printed_code_makes_the_lists_and_the_model_that_were_written(tmp_path):
    table = ratings(users=300, items=120, draws=5000).to_frame()
    table = table.assign(value=table.value - 1, when=1e9 + table.index * 7919 % 5003)
    file, out = tmp_path / "it's a file.txt", tmp_path / "out"
    table[["item", "when", "value", "user"]].to_csv(file, sep=";", index=False, header=False)
    groups = pd.DataFrame({"item": range(120), "seller": ["=a", "<b>|c"] * 60, "other": 1})
    groups.to_csv(sellers := tmp_path / "sellers.csv", index=False)
    (tmp_path / "few.yaml").write_text(FEW)
    flags = "--user 4 --item 1 --value 3 --time 2 --min-item-users 12 --min-user-items 8 "
    flags += "--split last --max-loss 10% --groups sellers.csv --group seller --configfile few.yaml"
    succeeded(itemfair("audit", file.name, "--out", out, *flags.split(), cwd=tmp_path))

    page = (out / "report.html").read_text("utf-8")
    exec(html.unescape(re.search("<pre>(.*)</pre>", page, re.DOTALL)[1]), names := {})
    written = pd.read_csv(out / "lists.csv", dtype={"user": str, "item": str})
    assert 100 < written.user.nunique() < 290
    pd.testing.assert_frame_equal(names["lists"], written, check_dtype=False)
    pd.testing.assert_frame_equal(names["lists"], load(out / "model.npz").recommend())
    advised = pd.read_csv(out / "costs.csv").set_index("system").loc["advised"]
    assert advised.validation_loss <= advised.max_loss == 0.1
    assert advised.strength == names["model"].strength > 0
    assert "each user's latest one" in words(out)

    def own_groups():
        return set(pd.read_csv(out / "groups.csv").query("kind == 'own'").group)

    assert own_groups() == {"'=a", "<b>", "c"}
    assert "<td>=a</td>" in page
    assert "<td>&lt;b&gt;</td>" in page
    stamp = sellers.stat()
    sellers.write_text(sellers.read_text().replace("|c", "|d"))
    os.utime(sellers, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    succeeded(itemfair("audit", file.name, "--out", out, *flags.split(), cwd=tmp_path))
    assert own_groups() == {"'=a", "<b>", "d"}


def test_a_sample_new_users_lists_and_a_method_left_out_are_all_told(tmp_path):
    table = ratings(users=20_000, items=12_000, draws=40_000).to_frame()
    table.assign(rank=1).to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "mine.yaml").write_text(
        "audit: {methods: [most_popular, vanilla, exposure_kl], max_interactions: 1500}"
    )
    flags = "--out . --value none --ranks 2 --max-loss 0 --configfile mine.yaml"
    said = succeeded(itemfair("audit", "a.csv", *flags.split(), cwd=tmp_path))
    assert "looks like recommendation lists" in said
    assert "trying vanilla" in said
    text = words(tmp_path)
    for phrase in "looks like recommendation lists", "come from a random", "with no history: ":
        assert phrase in text
    assert "Exposure-KL was left out: each epoch scores over 100 million pairs." in text
    assert len(pd.read_csv(tmp_path / "items.csv")) == table["item"].nunique()
    assert pd.read_csv(tmp_path / "lists.csv").user.nunique() == table.user.nunique()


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
    rows = pd.read_csv(file, dtype=str, keep_default_na=False)
    rows.sample(frac=1, random_state=0).to_csv(file, index=False)
    succeeded(itemfair("audit", file, "--out", tmp_path))
    assert results(tmp_path) == results(out)


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--min-item-users", 999], "leaves nothing"),
        (["--ranks", 50], "Rank 50 is too high"),
        (["--split", "time"], "needs the time"),
        (["--group", "a"], "with --groups"),
    ],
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
    groups = "--groups", tmp_path / "items.csv"
    refused(itemfair("audit", "a.csv", "--out", tmp_path, *groups), "an input")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", AUDIT_FILES)
def test_no_file_of_the_users_is_overwritten(audited, tmp_path, name):
    (tmp_path / name).write_text("mine")
    refused(itemfair("audit", audited[0], "--out", tmp_path), "would overwrite", name)
    assert contents(tmp_path) == {Path(name): b"mine"}


def test_a_result_belongs_to_its_input_whatever_became_of_the_folder(audited, tmp_path):
    (tmp_path / "few.yaml").write_text(FEW)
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
    assert pd.read_csv(tmp_path / target).ndcg.tolist() == list(same.ndcg)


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
