import json

import pandas as pd
import pytest
from helpers import contents, itemfair, ratings, refused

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
    assert main([*common, *train, *budget, "--out", "a.csv"]) == 0
    printed = capsys.readouterr().out
    flags = printed.partition("Used ")[2].partition(".\n")[0].split()
    assert main([*common, *train, *flags, "--out", "b.csv"]) == 0
    assert (folder / "a.csv").read_bytes() == (folder / "b.csv").read_bytes()
    capsys.readouterr()
    main(["evaluate", "candidates.csv", "a.csv", *train, "--test=held.csv", "--n=5", "--json"])
    plain, even = json.loads(capsys.readouterr().out)
    loss = 1 - even["ndcg"] / plain["ndcg"]
    assert loss <= 0.1
    assert f"falls by {loss:.2%}" in printed
    assert even["coverage"] > plain["coverage"]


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


def test_one_command_obeys_the_rules_and_prints_their_costs(folder, capsys):
    sellers = "".join(f"{item},s{item % 3}\n" for item in range(301))
    (folder / "sellers.csv").write_text(f"item,seller\n{sellers}")
    (folder / "limits.csv").write_text("item,group,at_least,at_most\n300,,9,\n,s1,,20%\n")
    (folder / "gone.txt").write_text("0\n2\n")
    (folder / "shares.csv").write_text("seller,share\ns0,30%\ns1,20%\ns2,50%\n")
    flags = "--n=5 --train=train.csv --groups=sellers.csv --max-per-group=3 --limits=limits.csv"
    flags = [*flags.split(), "--exclude=gone.txt"]
    more = "--validation=held.csv --shares=shares.csv --out=a.csv"
    assert main(["rerank", "candidates.csv", *flags, *more.split()]) == 0
    printed = capsys.readouterr().out
    for rule in "--exclude", "--max-per-group", "--limits", "The objective kl":
        assert f"{rule} costs" in printed
    assert printed.count("of their validation NDCG") == 4
    assert main(["rerank", "candidates.csv", *flags, "--out=b.csv", "--table=terms.csv"]) == 1
    assert "A table cannot count" in capsys.readouterr().err
    assert main(["evaluate", "candidates.csv", "a.csv", *flags, "--test=held.csv", "--json"]) == 0
    assert [bool(row["breaches"]) for row in json.loads(capsys.readouterr().out)] == [True, False]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--strength 1 --out held.csv", "did not write"),
        ("--strength 1 --out .", "did not write"),
        ("--strength 1 --out candidates.csv", "an input"),
        ("--strength -1 --out a", "at least 0"),
        ("--max-loss 2% --out a", "go together"),
        ("--out a", "Say what to do"),
        ("--exclude held.csv --out a --table held.csv", "an input"),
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


def test_the_encoding_holds_for_the_rules_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "c": "user,item,score\n" + "".join(f"{u},{i}é,{9 - i}\n" for u in "abc" for i in range(4)),
        "groups": "item,group\n0é,à\n1é,à\n2é,ü\n3é,ü\n",
        "shares": "group,share\nà,50%\nü,50%\n",
        "limits": "item,at_most\n2é,0\n1é,0\n",
        "exclude": "item\n0é\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "latin-1")
    flags = [f"--{name}={name}" for name in list(files)[1:]]
    assert main(["rerank", "c", "--n=1", "--out=out.csv", "--encoding=latin-1", *flags]) == 0
    assert pd.read_csv("out.csv")["item"].tolist() == ["3é"] * 3


@pytest.mark.parametrize(
    ("flag", "text", "message"),
    [
        ("--shares", "group,share\na,50%\nb,0.5\n", "with and without %"),
        ("--limits", "item,at_most,at_most\n1,2,3\n", "item, at_most, at_most"),
    ],
)
def test_rules_that_could_be_read_in_two_ways_are_refused(folder, capsys, flag, text, message):
    (folder / "rule.csv").write_text(text)
    assert main(["rerank", "candidates.csv", "--out=out.csv", flag, "rule.csv"]) == 1
    assert message in capsys.readouterr().err


def test_a_rule_with_a_text_id_among_numbers_can_be_written_as_parquet(folder):
    pd.read_csv("candidates.csv").to_parquet("candidates.parquet")
    (folder / "limits.csv").write_text("item,at_least\nnew,3\n")
    (folder / "new.txt").write_text("new\n")
    command = "rerank", "candidates.parquet", "--n=5", "--catalogue=new.txt", "--out=lists.parquet"
    assert main([*command, "--limits=limits.csv"]) == 0
    assert (pd.read_parquet("lists.parquet")["item"] == "new").sum() >= 3
    assert main([*command, "--strength=1", "--table=terms.parquet"]) == 0
    assert "new" in set(pd.read_parquet("terms.parquet")["item"])
