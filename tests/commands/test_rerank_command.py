import json

import pandas as pd
import pytest
from helpers import contents, itemfair, ratings, refused, succeeded

from itemfair import EASE, rerank, split
from itemfair.cli import main
from itemfair.reading.lists import read_lists

ODD = ["007", "7", "=1+1", "-x", "'a", "NA", 'say "hi", then; go', "a\tb", "two\nlines", "é|ü"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train, validation = split(ratings(users=300, items=300, draws=6000))
    train.to_frame().to_csv("train.csv", index=False)
    validation.to_frame().to_csv("held.csv", index=False)
    EASE(20).fit(train).recommend(n=30).to_csv("candidates.csv", index=False)
    return tmp_path


def test_a_budget_is_met_and_the_printed_flags_repeat_it(folder, capsys):
    common, train = ["rerank", "candidates.csv", "--n", "5"], ["--train", "train.csv"]
    budget = "--max-loss", "10%", "--validation", "held.csv"
    printed = succeeded(itemfair(*common, *train, *budget, "--out", "a.csv"))
    flags = printed.partition("Used ")[2].partition(".\n")[0].split()
    assert main([*common, *flags, "--out", "b.csv"]) == 0
    assert (folder / "a.csv").read_bytes() == (folder / "b.csv").read_bytes()
    capsys.readouterr()
    main(["evaluate", "candidates.csv", "a.csv", *train, "--test=held.csv", "--n=5", "--json"])
    plain, even = json.loads(capsys.readouterr().out)
    loss = 1 - even["ndcg"] / plain["ndcg"]
    assert loss <= 0.1
    assert f"falls by {loss:.2%}" in printed
    assert even["gini"] < plain["gini"] - 0.05


@pytest.mark.parametrize("name", ["lists.csv", "lists.tsv", "lists.csv.gz", "lists.parquet"])
def test_ids_and_scores_come_back_the_same(name, tmp_path):
    rows = [(u, i, 1 / (3 + (a * b) % 11)) for a, u in enumerate(ODD) for b, i in enumerate(ODD)]
    table = pd.DataFrame(rows, columns=["user", "item", "score"])
    table.to_parquet(source := tmp_path / "candidates.parquet")
    assert main(["rerank", str(source), "--n=3", "--strength=1", f"--out={tmp_path / name}"]) == 0
    lists, expected = read_lists(tmp_path / name), rerank(table, 3, 1)
    found = zip(lists.users[lists.rows], lists.items[lists.columns], lists.scores, strict=True)
    assert set(found) == set(expected[["user", "item", "score"]].itertuples(index=False))


def test_groups_come_from_a_file(folder):
    table = pd.read_csv("candidates.csv")
    sellers = {item: item % 3 for item in set(table["item"])}
    pd.DataFrame(sellers.items(), columns=["item", "seller"]).to_csv("sellers.csv", index=False)
    main(["rerank", "candidates.csv", "--n=5", "--strength=1", "--groups=sellers.csv", "--out=a"])
    expected = rerank(table, 5, 1, groups=sellers)
    pd.testing.assert_frame_equal(
        pd.read_csv("a").sort_values(["user", "rank"], ignore_index=True), expected
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--strength 1 --out held.csv", "did not write"),
        ("--strength 1 --out .", "did not write"),
        ("--strength 1 --out candidates.csv", "an input"),
        ("--strength -1 --out a", "at least 0"),
        ("--max-loss 2% --out a", "go together"),
        ("--max-loss 2% --scale all --train train.csv --validation held.csv --out a", "chooses"),
    ],
)
def test_a_refusal_changes_no_file(flags, message, folder, capsys):
    before = contents(folder)
    assert main(["rerank", "candidates.csv", *flags.split()]) == 1
    assert message in capsys.readouterr().err
    assert contents(folder) == before


def test_only_its_own_output_is_replaced_and_never_as_an_input(folder):
    for strength in "0.1", "0.2":
        assert main(["rerank", "candidates.csv", "--n=5", "--strength", strength, "--out=a"]) == 0
    refused(itemfair("rerank", "a", "--strength=1", "--out=./a"), "an input")
    refused(itemfair("rerank", "a", "--max-loss=2", "--out=b"), "2% or 0.02")
