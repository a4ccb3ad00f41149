"""Made-up files in the shapes that other tools write, and the values that they must give."""

import json

import pandas as pd
import pytest
from helpers import ROOT, contents

from itemfair import cli
from itemfair.outputs import Destination

CASES = ROOT / "tests/cases"
SAME = {"ndcg": 0.7099, "recall": 0.7083, "gini": 0.4583}


@pytest.fixture
def run(capsys, monkeypatch):
    """Return the metrics that the command prints, or its error."""
    monkeypatch.chdir(CASES)

    def run(*line, test="test.csv"):
        shared = ["--train", "train.csv", "--test", test, "--n", "3", "--json"]
        code = cli.main(["evaluate", *map(str, line), *shared])
        out, error = capsys.readouterr()
        return error if code else json.loads(out)[0]

    return run


@pytest.mark.parametrize(
    "line",
    [
        "lists.csv",
        "output-beside-rating.csv --list-score als_output",
        "rank-beside-rating.csv",
        "clipped-scores.csv",
        "ranks-against-scores.trec",
        "aligned.trec",
        "one-row-a-user.csv",
        "by-user.json",
        "padded.csv",
        "parts.parquet",
    ],
)
def test_each_form_of_the_lists_gives_the_same(run, line):
    found = run(*line.split())
    assert {key: found[key] for key in SAME} == pytest.approx(SAME, abs=5e-5)


def test_qrels_give_the_same(run):
    assert run("lists.csv", test="test.qrels") == run("lists.csv")


def test_what_cannot_be_judged_stops(run):
    assert "--list-score" in run("output-beside-rating.csv")
    assert "not top-n lists" in run("test-pairs-only.csv")


@pytest.mark.parametrize("file", ["genres.csv", "genres-in-brackets.csv"])
def test_genres_are_told_apart(run, tmp_path, file):
    run("lists.csv", "--groups", file, "--out", tmp_path)
    sizes = pd.read_csv(tmp_path / "groups.csv", index_col="group")["items"]
    assert sizes.to_dict() == {"Action": 10, "Comedy": 12, "Drama": 10}


def test_sellers_who_never_sold_count(run, tmp_path):
    found = run("lists.csv", "--groups", "sellers.csv", "--out", tmp_path)
    assert found["group_gini"] == pytest.approx(0.4524, abs=5e-5)
    assert len(pd.read_csv(tmp_path / "groups.csv")) == 7
    (tmp_path / "unsold").write_text("item\n" + "".join(f"{i}\n" for i in range(121, 127)))
    for catalogue in "sellers.csv", tmp_path / "unsold":
        assert run("lists.csv", "--catalogue", catalogue)["gini"] == found["gini"] > SAME["gini"]


def test_the_flags_check_rules(run, tmp_path):
    (tmp_path / "gone").write_text("103\n")
    (tmp_path / "limits").write_text("item,group,at_least,at_most\n121,,2,\n,shop 0,,10%\n")
    rules = ["--exclude", tmp_path / "gone", "--limits", tmp_path / "limits", "--max-per-group", 2]
    found = run("lists.csv", "--groups", "sellers.csv", *rules, "--out", tmp_path / "out")
    top = pd.read_csv("lists.csv").query("rank <= 3").merge(pd.read_csv("sellers.csv"))
    breaches = pd.read_csv(tmp_path / "out/breaches.csv")
    assert found["breaches"] == len(breaches)
    assert breaches[["rule", "places", "limit"]].to_numpy().tolist() == [
        ["exclude", sum(top["item"] == 103), 0],
        ["at_least", 0, 2],
        ["at_most", sum(top.seller == "shop 0"), 3],
        *[["max_per_group", 3, 2]] * sum(top.value_counts(["user", "seller"]) > 2),
    ]
    assert (
        "<td>shop 0</td>" in (tmp_path / "out/report.html").read_text("utf-8").split("Breaches")[-1]
    )


def test_a_report_holds_no_absolute_path(run, tmp_path):
    files = [tmp_path / name / "lists.csv" for name in ("old", "new")]
    for file in files:
        file.parent.mkdir()
        file.write_bytes((CASES / "lists.csv").read_bytes())
    assert run(*files, "--out", tmp_path / "out")["system"] == "old/lists.csv"
    for file in (tmp_path / "out").iterdir():
        assert tmp_path.name not in file.read_text("utf-8")


def test_out_replaces_only_its_own_files(run, tmp_path):
    assert run("lists.csv", "--groups", "sellers.csv", "--out", tmp_path)["system"] == "lists"
    assert run("padded.csv", "--out", tmp_path)["system"] == "padded"
    assert "Metric & padded" in (tmp_path / "metrics.tex").read_text("utf-8")
    Destination("audit", tmp_path / "audit").deliver({"metrics.csv": b"an audit's"})
    before = contents(tmp_path)
    assert "an input" in run("lists.csv", "--catalogue", tmp_path / "items.csv", "--out", tmp_path)
    assert "`itemfair audit` wrote" in run("lists.csv", "--out", tmp_path / "audit")
    assert contents(tmp_path) == before
