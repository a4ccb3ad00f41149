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

import numpy as np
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
from warm import TWIN

from itemfair import Trending, __version__, load
from itemfair.audit.settings import AUDIT_FILES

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


def printed(out):
    """Run the page's code, and return its names."""
    page = (out / "report.html").read_text("utf-8")
    exec(html.unescape(re.search("<pre>(.*)</pre>", page, re.DOTALL)[1]), names := {})
    return names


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
    assert re.search("gains.*pays.*deploy.*groups.*long tail.*methods.*PCA", headings)
    assert "3 that repeat a user-item pair" in page
    assert "Why its error can be higher" in page
    for header in re.findall("<tr><th>.*", page):
        assert ("Gini" in header) == ("taker</th><th>Long-tail choices found" in header)
    metrics = pd.read_csv(audited[1] / "metrics.csv").query("role == 'chosen'")
    assert len(metrics) == 7
    assert metrics.ndcg.between(0, 1).all()


def test_a_page_that_advises_no_re_ranking_comes_with_the_plain_lists(audited, monkeypatch):
    file, out = audited
    assert re.search(r"Use [^.]* without re-ranking\.", words(out))
    assert "re-ranking found a taker for no more items: +0" in words(out)
    assert "The lists are too long for this catalogue" in words(out)
    model, items = load(out / "model.npz"), pd.read_csv(out / "items.csv")
    pd.testing.assert_frame_equal(model.recommend(), model.estimator_.recommend(n=20))
    assert items.exposure_advised.equals(items.exposure_plain)
    monkeypatch.chdir(file.parent)
    assert printed(out)["model"].strength == model.strength_ == 0


def test_no_result_names_a_folder(audited):
    for name, content in results(audited[1]).items():
        assert audited[0].parent.name.encode() not in content, name


def test_a_shop_gets_lists_within_its_rules_and_code_that_makes_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = ratings(users=400, items=120, draws=9000).to_frame()
    table = table.assign(value=table.value - 1, day=table.index * 7919 % 360)
    gone = table["item"].value_counts().index[2]
    table = table[(table["item"] != gone) | (table.day < 165)]
    table = pd.concat([table, table[(table.day < 50) & (table["item"] != gone)].assign(day=350)])
    table["when"] = np.datetime64("2023-01-01") + table.day.to_numpy("m8[D]")
    file, out = tmp_path / "it's a file.txt", tmp_path / "out"
    table[["item", "when", "value", "user"]].to_csv(file, sep=";", index=False, header=False)
    sellers = pd.Series([*(["=a", "<b>", *"cdefgh"] * 15), "new", "idle"], name="seller")
    sellers.to_frame().assign(other=1).to_csv("sellers.csv", index_label="item")
    banned = table["item"].value_counts().index[0]
    Path("banned.txt").write_text(f"{banned}\n")
    Path("limits.csv").write_text("item,group,at_least,at_most\n120,,30,\n,c,,8%\n")
    Path("few.yaml").write_text("audit: {methods: [most_popular, vanilla], list_length: 8}")
    flags = "--user 4 --item 1 --value 3 --time 2 --min-item-users 12 --min-user-items 4 "
    flags += "--at 2023-10-15 --max-loss 10% --objective kl --configfile few.yaml "
    flags += "--groups sellers.csv --group seller --max-per-group 2 --limits limits.csv "
    flags += "--exclude banned.txt --sold-since 2023-09-01"
    said = succeeded(itemfair("audit", file, "--out", out, *flags.split()))

    chosen = table[table.value > 0].groupby(["user", "item"]).when.agg(["min", "max"])
    written = pd.read_csv(out / "lists.csv")
    kept = pd.read_csv(out / "items.csv").query("users > 0")["item"]
    again = chosen.query("min < '2023-10-15' <= max").reset_index()
    again = again[again.user.isin(written.user) & again["item"].isin(kept)]
    assert f"leaves out {len(again):,} items" in said and "Items that find a taker: " in said
    assert f"Later repeats: {len(again):,} " in words(out)
    assert "from 2023-10-15 on" in words(out)
    seller = written["item"].map(sellers)
    assert written.groupby(["user", seller]).size().max() == 2
    assert (written["item"] == 120).sum() >= 30
    assert (seller == "c").mean() <= 0.08
    assert not {gone, banned} & {*written["item"]}
    steps = ["exclude", "sold_since", "max_per_group", "limits", "kl"]
    rules = pd.read_csv(out / "rules.csv", index_col="step")
    assert (list(rules.index), rules.notna().all(axis=None)) == (steps, True)
    assert (rules.score > 0).to_dict() == {step: step != "sold_since" for step in steps}
    assert isinstance(load(out / "model.npz").estimator, Trending)  # which drops that item itself

    made, saved = printed(out), load(out / "model.npz")
    pd.testing.assert_frame_equal(made["lists"], saved.recommend())
    pd.testing.assert_frame_equal(made["model"].recommend(X=table), saved.recommend(X=table))
    assert made["lists"]["item"].astype(int).equals(written["item"])
    advised = pd.read_csv(out / "costs.csv").set_index("system").loc["advised"]
    assert advised.validation_loss + advised.validation_error <= advised.max_loss == 0.1
    assert advised.strength == made["model"].strength > 0

    assert {"'=a", "<b>", "idle"} < {*pd.read_csv(out / "groups.csv").group}
    page = (out / "report.html").read_text("utf-8")
    assert "<td>=a</td>" in page
    assert "<td>&lt;b&gt;</td>" in page
    assert tmp_path.name not in page
    assert re.search(r"Sellers go from \d+ to \d+", words(out))

    stamp = Path("limits.csv").stat()
    Path("limits.csv").write_text(Path("limits.csv").read_text().replace("30", "60"))
    os.utime("limits.csv", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert "trying" not in succeeded(itemfair("audit", file, "--out", out, *flags.split()))
    assert (pd.read_csv(out / "lists.csv")["item"] == 120).sum() >= 60


def test_a_sample_new_users_and_a_method_left_out_are_all_told(tmp_path):
    table = ratings(users=20_000, items=12_000, draws=40_000).to_frame()
    table.assign(rank=1).to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "mine.yaml").write_text(
        "audit: {methods: [most_popular, vanilla, exposure_kl], max_interactions: 1500}"
    )
    flags = "--out . --value none --not-lists --ranks 2 --max-loss 0 --configfile mine.yaml"
    said = succeeded(itemfair("audit", "a.csv", *flags.split(), cwd=tmp_path))
    assert "trying vanilla" in said
    text = words(tmp_path)
    for phrase in "come from a random", "with no history: ", "The lists stay plain: only":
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
    succeeded(itemfair("audit", file, "--out", tmp_path, via=TWIN))
    assert results(tmp_path) == results(out)


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--min-item-users", 999], "leaves nothing"),
        (["--ranks", 50], "Rank 50 is too high"),
        (["--at", "2024-01-01"], "needs the time"),
        (["--max-per-group", 2], "need each item's group"),
        (["--group", "a"], "with --groups"),
    ],
)
def test_a_refusal_keeps_the_earlier_audit(audited, flags, phrase):
    file, out = audited
    before = results(out)
    refused(itemfair("audit", file, "--out", out, *flags), phrase)
    assert results(out) == before


def test_lists_are_not_taken_for_choices(tmp_path):
    TABLE.assign(rank=1).to_csv(tmp_path / "a.csv", index=False)
    refused(itemfair("audit", tmp_path / "a.csv", "--out", tmp_path / "out"), "--not-lists")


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
    for flag in "--groups", "--limits", "--exclude", "--shares":
        refused(itemfair("audit", "a", "--out", tmp_path, flag, tmp_path / "items.csv"), "an input")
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


def test_one_config_entry_adds_a_data_set_which_may_be_a_folder(audited, tmp_path):
    (tmp_path / "parts").mkdir()
    for at in 0, 1:
        TABLE[at::2].to_parquet(tmp_path / f"parts/{at}.parquet", index=False)
    (tmp_path / "mine.yaml").write_text("datasets: {mine: {path: parts}}")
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
