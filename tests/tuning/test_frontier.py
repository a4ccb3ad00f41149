"""`itemfair.frontier` and its command, against `evaluate` and `rerank`."""

import doctest
import re

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, ratings
from toy_reranker import PopularityTax

import itemfair
from itemfair import EASE, ItemfairError, ItemfairWarning, RerankMethod, cli, evaluate, rerank
from itemfair.metrics.lists import METRICS
from itemfair.registry import RERANKERS
from itemfair.report.frontier import FILES
from itemfair.reranking.pmmf import PMMF

pytestmark = pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")

N, TOY = 5, "toy_reranker.PopularityTax"
LOG = ratings(users=400, items=200, draws=9000).to_frame()
TRAIN, TEST = itemfair.split(LOG.assign(item="i" + LOG["item"].astype(str)))
OFFERS = EASE(50).fit(TRAIN).recommend(n=40)


def frontier(rerankers, offers=OFFERS, test=TEST, **options):
    return itemfair.frontier(offers, test, train=TRAIN, n=N, rerankers=rerankers, **options)


class Swap(RerankMethod):
    """Give each user the candidates that follow their first few."""

    values = (1, 2, 20)

    def choose(self, problem, value):
        return problem.candidates.top(N + value)[:, value:]


@pytest.mark.parametrize(
    ("key", "settings", "grouped"),
    [
        ("takers", {"objective": "takers"}, False),
        ("takers", {"objective": "takers"}, True),
        ("kl", {}, False),
        ("gini_alike", {"objective": "gini", "spare_light": False}, False),
    ],
)
def test_each_row_is_what_rerank_and_evaluate_give(key, settings, grouped):
    offers = OFFERS[OFFERS.user > 9]  # test users with no list count too
    groups = {f"i{item}": item % 7 for item in range(210)} if grouped else None
    curves = frontier(key, offers, values={key: [3, 0.5]}, groups=groups).curves
    shared = {"train": TRAIN, "n": N, "groups": groups}
    lists = {str(s): rerank(offers, strength=s, **settings, **shared) for s in (0.5, 3)}
    expected = evaluate({"plain": offers} | lists, TEST, **shared).metrics
    columns = [*METRICS, *["group_gini"] * grouped]
    pd.testing.assert_frame_equal(curves[columns], expected[columns])
    assert curves.loss.tolist() == pytest.approx((1 - expected.ndcg / expected.ndcg[0]).tolist())
    assert curves.gap.tolist()[1:] == [each.attrs["gap"] for each in lists.values()]


def test_a_curve_is_read_at_the_loss_itself_between_the_settings_around_it():
    curves = frontier(Swap).curves
    losses = [curves.loss[1] / 2, curves.loss[2:].mean(), 0.999]
    plain, *read = frontier(Swap, losses=losses).at_loss.to_dict("records")
    one_user = 1 / (plain["ndcg"] * np.count_nonzero(np.diff(TEST.matrix.indptr)))
    for row, most, ends in zip(read, losses, (curves[:2], curves[2:]), strict=False):
        assert row["reached"]
        assert most - one_user < row["loss"] <= most
        assert ends.hits.min() < row["hits"] < ends.hits.max()
        assert row["hits_difference"] == row["hits"] - plain["hits"]
        assert row["ndcg_difference_low"] < -most * plain["ndcg"] < row["ndcg_difference_high"]
    assert (read[2]["reached"], read[2]["hits"]) == (False, curves.hits[3])


def test_an_early_setting_that_loses_more_does_not_end_a_curve():
    class Dip(Swap):
        def worth_trying(self, problem, values):
            return [20, 1, 2]

    curves = frontier(Dip).curves
    row = frontier(Dip, losses=[curves.loss[2:].mean()]).at_loss.iloc[1]
    assert curves.average_popularity[3] < row.average_popularity < curves.average_popularity[2]


def test_a_sweep_that_falls_short_of_a_loss_is_told():
    with pytest.warns(ItemfairWarning, match="Toy tax loses only 0.0% at its last value"):
        frontier(TOY, values={TOY: [0]})


def test_the_others_are_set_against_the_first():
    read = frontier({"one": Swap, "two": PopularityTax, "same": Swap}, losses=[0.05]).at_loss
    read = read.set_index("way")
    assert read.against_first["two"] == read.items_hit["two"] - read.items_hit["one"]
    assert (
        read.against_first_low["two"] < read.against_first["two"] < read.against_first_high["two"]
    )
    assert read.filter(like="against").loc["same"].tolist() == [0, 0, 0]


def test_neither_the_order_of_the_rows_nor_the_test_data_sways_the_lists():
    first = frontier("all")
    shuffled = frontier("all", OFFERS.sample(frac=1, random_state=0))
    assert first.at_loss.way.unique().tolist() == ["plain", *RERANKERS]
    pd.testing.assert_frame_equal(first.at_loss, shuffled.at_loss)
    other = frontier("all", test=TEST.keep(np.arange(TEST.matrix.nnz) % 2 == 0))
    assert other.curves.gini.tolist() == first.curves.gini.tolist()


@pytest.mark.parametrize(
    "given", [TOY, PopularityTax, PopularityTax()], ids=["name", "class", "object"]
)
def test_a_users_own_reranker_stands_beside_ours(given):
    curves = frontier([given, "discount"]).curves
    own = curves[curves.way == TOY]
    assert (own.value.tolist(), set(own.title)) == ([0.1, 0.3, 1, 3], {"Toy tax"})
    assert own.average_popularity.is_monotonic_decreasing
    assert set(curves.way) == {"plain", TOY, "discount"}


@pytest.mark.parametrize(
    ("spoil", "phrase"),
    [
        (lambda lists, _: lists[1:], "shape"),
        (lambda lists, _: 1.0 * lists, "other than positions"),
        (lambda lists, _: lists + 999, "other than positions"),
        (lambda lists, _: lists[:, [0, 0]], "twice"),
        (lambda _, problem: problem.history.argmax(axis=1)[:, None], "already has"),
    ],
)
def test_lists_that_could_not_be_shown_are_refused(spoil, phrase):
    class Faulty(Swap):
        def choose(self, problem, value):
            return spoil(problem.plain(), problem)

    with pytest.raises(ItemfairError, match=f"Faulty.choose returned .*{phrase}"):
        frontier(Faulty)


@pytest.mark.parametrize(
    ("rerankers", "options", "phrase"),
    [
        ("taker", {}, "no re-ranker 'taker'.*takers, kl"),
        ("nowhere.Mine", {}, "No module named 'nowhere'.*PYTHONPATH"),
        ([EASE], {}, "is not a re-ranker"),
        ([], {}, "at least one"),
        ([PMMF(step=1), PMMF(step=2)], {}, "mapping from names"),
        ([RerankMethod], {}, "is not a re-ranker"),
        ("kl", {"values": {"kl": []}}, "values to sweep for kl"),
        ("kl", {"values": {"gini": [1]}}, "names 'gini'"),
        ("kl", {"losses": [2, 5]}, "shares from 0 up to 1"),
    ],
)
def test_a_bad_argument_is_explained(rerankers, options, phrase):
    with pytest.raises(ItemfairError, match=phrase):
        frontier(rerankers, **options)


def test_the_command_writes_the_same_table_and_spares_other_files(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(PopularityTax, "title", r"_Tax $\oops$ & 5%")
    for name, table in ("train", TRAIN.to_frame()), ("test", TEST.to_frame()), ("offers", OFFERS):
        table.to_csv(f"{name}.csv", index=False)
    command = f"frontier offers.csv --train train.csv --test test.csv --n {N} --out out".split()
    command += ["--rerankers", "takers", TOY, "--losses", "3%"]
    assert cli.main(command) == 0
    assert r"_Tax $\oops$ & 5%" in capsys.readouterr().out
    assert {file.name for file in (tmp_path / "out").glob("[!.]*")} == set(FILES)
    assert r"\_Tax \$\textbackslash{}oops\$ \& 5\% & " in (tmp_path / "out/at_loss.tex").read_text()
    expected = frontier(["takers", TOY], losses=[0.03]).at_loss
    assert pd.read_csv("out/at_loss.csv").items_hit.tolist() == expected.items_hit.tolist()

    (tmp_path / "out/at_loss.tex").write_text("edited")
    assert cli.main(command) == 1
    assert (tmp_path / "out/at_loss.tex").read_text() == "edited"


def test_the_docs_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/frontier.md").read_text("utf-8"), re.S)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {"__name__": "mine"}, "", None, 0)
    assert doctest.DocTestRunner().run(test) == (0, len(test.examples))
    assert (tmp_path / "frontier/frontier.png").is_file()
