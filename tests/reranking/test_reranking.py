import json
import runpy
import warnings
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, for_seeds, ratings
from scipy import sparse
from scipy.special import xlogy

from itemfair import EASE, ItemfairError, ItemfairWarning, evaluate, rerank, split
from itemfair.reading.lists import read_lists
from itemfair.reranking.balancing import Partition, Penalty, at_prices, balance
from itemfair.reranking.base import Problem
from itemfair.reranking.budget import Search
from itemfair.reranking.candidates import as_candidates
from itemfair.reranking.discount import PopularityDiscount
from itemfair.reranking.fairrec import FairRec
from itemfair.reranking.filler import RandomFiller
from itemfair.solvers import balance as kernel

optimum = runpy.run_path(ROOT / "benchmarks/flow_program.py")["optimum"]
pytestmark = pytest.mark.filterwarnings("ignore:Users have")


def offers(rng, users=25, items=15, ties=False):
    """Return ragged candidates, whose scores favour the same items for everyone."""
    table = pd.DataFrame(product(range(users), range(items)), columns=["user", "item"])
    scores = (0.05 + rng.random(len(table))) * rng.lognormal(size=items)[table["item"]]
    table["score"] = np.ceil(2 * scores) if ties else scores
    return table[rng.random(len(table)) < rng.uniform(0.1, 1.5, users)[table.user]]


def plain(table, n):
    return table.sort_values(["user", "score"], ascending=[True, False]).groupby("user").head(n)


def pairs(lists):
    return list(zip(lists.user, lists["item"], strict=True))


def objective(lists, labels, sizes, strength):
    e = np.bincount(labels[lists["item"]], minlength=len(sizes))
    return lists.score.sum() - strength * xlogy(e, e / sizes).sum()


def best_possible(table, labels, sizes, n, strength):
    users = pd.factorize(table.user)[0]
    return optimum(users, labels[table["item"]], table.score.to_numpy(), sizes, n, strength)


def test_the_oracle_agrees_with_trying_everything():
    table = offers(np.random.default_rng(0), 4, 4)
    labels, sizes = np.array([0, 0, 1, 2]), np.array([2, 1, 1])
    each = [combinations(own.index, min(2, len(own))) for _, own in table.groupby("user")]
    values = [objective(table.loc[[*sum(c, ())]], labels, sizes, 2) for c in product(*each)]
    assert len(values) > 10
    assert best_possible(table, labels, sizes, 2, 2) == pytest.approx(max(values))


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("scale", ["none", "all", "user"])
@for_seeds(15)
def test_the_optimum_lies_within_the_certified_gap(scale, grouped, rng):
    table, n = offers(rng, ties=rng.random() < 0.3), int(rng.integers(1, 6))
    strength, power = 10 ** rng.uniform(-2, 0.3), int(rng.integers(1, 4))
    labels = np.unique(rng.integers(5, size=15), return_inverse=True)[1] if grouped else np.r_[:15]
    groups, sizes = dict(enumerate(labels)) if grouped else None, np.bincount(labels)
    lists = rerank(table, n, strength, scale, groups, power=power)
    assert lists.groupby("user").size().equals(plain(table, n).groupby("user").size())
    assert len(lists.merge(table)) == len(lists) == len(set(pairs(lists)))
    assert (lists.groupby("user").score.diff().dropna() <= 0).all()

    top = plain(table, n)
    means = top.groupby("user").score.mean()[table.user].to_numpy()
    divisor = {"none": 1, "all": top.score.mean(), "user": means}[scale]
    table = table.assign(score=(table.score / divisor) ** power)
    value = objective(lists[["user", "item"]].merge(table), labels, sizes, strength)
    short = (best_possible(table, labels, sizes, n, strength) - value) / plain(table, n).score.sum()
    assert -1e-6 < short < lists.attrs["gap"] + 1e-6  # scores are solved in single precision
    assert lists.attrs["gap"] < 0.001


def test_the_bound_holds_when_sweeping_is_cut_short(monkeypatch):
    monkeypatch.setattr(kernel, "MAX_ROUNDS", 1)
    table, labels, sizes = offers(np.random.default_rng(0)), np.arange(15), np.ones(15)
    with pytest.warns(ItemfairWarning, match="certified only"):
        lists = rerank(table, 3, 5, "none")
    short = best_possible(table, labels, sizes, 3, 5) - objective(lists, labels, sizes, 5)
    assert 0.01 < short < lists.attrs["gap"] * plain(table, 3).score.sum()


def test_a_chain_of_exchanges_is_found():
    """Neither user gains by moving alone. Together they free the crowded item a."""
    rows = (0, "a", 5), (1, "a", 5), (1, "b", 4.9), (2, "b", 5), (2, "c", 3.8)
    table = pd.DataFrame(rows, columns=["user", "item", "score"])
    assert rerank(table, 1, 1, "none")["item"].tolist() == ["a", "b", "c"]
    assert rerank(table, 1, 0.9, "none")["item"].tolist() == ["a", "a", "b"]


@for_seeds(10)
def test_neither_the_order_of_rows_nor_round_off_matters(rng):
    table = offers(rng, ties=True)
    lists = rerank(table, 3, 0.3)
    pd.testing.assert_frame_equal(rerank(table.sample(frac=1, random_state=rng), 3, 0.3), lists)
    noisy = table.assign(score=table.score * (1 + 1e-14 * rng.normal(size=len(table))))
    pd.testing.assert_frame_equal(rerank(noisy, 3, 0.3), lists)


def test_scores_of_any_size_and_sign_and_bare_ranks():
    table = plain(offers(np.random.default_rng(1)), 99)
    expected = pairs(rerank(table, 3, 0.3, "all"))
    assert expected != pairs(plain(table, 3)) == pairs(rerank(table, 3, 0))
    for factor in 1e-60, 1e60:
        large = table.assign(score=table.score * factor)
        assert pairs(rerank(large, 3, 0.3, "all")) == expected

    lifted = table.assign(score=table.score - table.groupby("user").score.transform("min") + 1e-12)
    logits = table.assign(score=table.score - 100 - table.user)
    assert pairs(rerank(logits, 3, 0.3, "all")) == pairs(rerank(lifted, 3, 0.3, "all"))

    ranks = table.groupby("user").cumcount() + 1
    by_rank = rerank(table[["user", "item"]].assign(rank=ranks), 3)
    pd.testing.assert_frame_equal(by_rank, rerank(table.assign(score=1 / np.log2(ranks + 1)), 3))


@pytest.mark.parametrize("scale", ["none", "all", "user"])
def test_equal_scores_are_spread_evenly(scale):
    ids = np.tile(np.arange(6, dtype=np.int32), (12, 1))
    lists = rerank((ids, np.zeros(ids.shape, np.float32)), 2, scale=scale)
    assert np.bincount(lists["item"]).tolist() == [4] * 6


@pytest.mark.filterwarnings("ignore:The scores rise")
def test_arrays_may_be_padded_or_unsorted_and_are_not_changed():
    ids = np.array([[-1, -1, -1], [0, 1, 2], [2, 0, -1]], np.int32)
    scores = np.array([[0, 0, 0], [1, 3, 2], [1, 5, 0]], np.float32)
    before = ids.tolist(), scores.tolist()
    assert pairs(rerank((ids, scores), 2)) == [(1, 1), (1, 2), (2, 0), (2, 2)]
    assert pairs(rerank((ids[1:2], scores[1:2]), 10**9)) == [(0, 1), (0, 2), (0, 0)]
    assert (ids.tolist(), scores.tolist()) == before


@pytest.mark.filterwarnings("ignore:The scores rise")
def test_groups_get_places_in_proportion_to_their_items():
    ids = np.tile(np.arange(8), (30, 1))
    sellers = dict.fromkeys([0, 1, 2, 3], "small") | dict.fromkeys(range(4, 12), "large")
    lists = rerank((ids, 1 + 0.001 / (1 + ids)), 3, 1, groups=sellers)
    assert lists["item"].map(sellers).value_counts().to_dict() == {"large": 60, "small": 30}
    with pytest.raises(ItemfairError, match="each item in one group, but 1 are in several"):
        rerank((ids, 1.0 * ids), groups=sellers | {2: "small|large"})


@pytest.mark.parametrize("power", [1, 3])
@pytest.mark.parametrize("scale", ["none", "all", "user"])
def test_prices_are_in_the_units_that_the_docs_say(scale, power):
    table = offers(np.random.default_rng(2), users=200)
    candidates, penalty = read_lists(table), Penalty(2, scale, power)
    result = balance(candidates, 3, penalty)
    means = plain(table, 3).groupby("user").score.mean()[table.user].to_numpy()
    net = (table.score / (means if scale == "user" else 1)) ** power - result.prices[table["item"]]
    served = at_prices(candidates, 3, penalty, result.prices, 3)[0]
    found = [(candidates.users[u], served[u, k]) for u, k in np.argwhere(served >= 0)]
    assert sorted(found) == sorted(pairs(plain(table.assign(score=net), 3)))
    assert np.mean(served == result.lists) > 0.9 > np.mean(served == candidates.top(3))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "n must be"),
        ({"strength": -1}, "strength must be"),
        ({"strength": np.nan}, "strength must be"),
        ({"strength": 1e308}, "a million times"),
        ({"scale": "item"}, "none, all, user"),
        ({"power": 0.5}, "power must be"),
        ({"max_loss": 0.02}, "train and validation"),
        ({"max_loss": 2, "train": np.eye(2), "validation": np.eye(2)}, "0.02 for 2%"),
    ],
)
def test_bad_settings_are_explained(options, message):
    with pytest.raises(ItemfairError, match=message):
        rerank(offers(np.random.default_rng(0)), **options)


def test_too_few_candidates_draw_a_warning():
    with pytest.warns(ItemfairWarning, match="have 5 candidates on average.*lists of 5"):
        rerank(np.tile(np.arange(5), (3, 1)), 5)


@pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")
def test_a_budget_is_met_as_evaluate_measures_it():
    train, validation = split(ratings(users=300, items=300, draws=6000))
    table = EASE(20).fit(train).recommend(n=30)
    table = table[(table.user > 5) & (table["item"] != table["item"][0])]  # some are only held out
    ginis = []
    for budget in 0.02, 0.2:
        lists = rerank(table, 5, max_loss=budget, train=train, validation=validation)
        found = evaluate({"plain": table, "even": lists}, validation, train=train, n=5).metrics
        loss = 1 - found.ndcg[1] / found.ndcg[0]
        assert lists.attrs["validation_loss"] == pytest.approx(loss)
        assert loss <= budget
        settings = {key: lists.attrs[key] for key in ("strength", "scale", "power")}
        assert pairs(rerank(table, 5, **settings)) == pairs(lists)
        ginis.append(found.gini[1])
    assert found.gini[0] > ginis[0] > ginis[1]

    leaked = EASE(20).fit(train.matrix + validation.matrix).top_n(np.arange(len(train.users)), 9)
    with pytest.raises(ItemfairError, match=r"no validation item.*training data alone"):
        rerank(leaked, 3, max_loss=0.02, train=train, validation=validation)


def test_a_search_with_groups_evens_out_the_groups():
    ids = np.tile(np.arange(4), (8, 1))
    candidates = as_candidates(ids, 1 - ids / 100, 4)
    groups = Partition(np.array([0, 1, 1, 1]), np.array([1, 3]))
    search = Search(candidates, sparse.csr_array(np.ones((8, 4))), 1, groups)
    assert (search.plain.gini, search.within(0).gini) == (0.75, 0)


THREE = as_candidates(np.tile(np.arange(6), (3, 1)), np.tile([6.0, 5, 4, 3, 2, 1], (3, 1)), 6)


def test_the_popularity_discount():
    popularity = np.array([36, 4, 1, 0, 1, 1])  # the scores become 1, 2.5, 4, 3, 2, 1
    assert (
        PopularityDiscount().choose(Problem(THREE, 3, None, popularity), 0.5).tolist()
        == [[2, 3, 1]] * 3
    )
    assert (
        PopularityDiscount().choose(Problem(THREE, 3, None, popularity), 0).tolist()
        == [[0, 1, 2]] * 3
    )


def test_fair_rec_goes_round_and_then_fills_by_score():
    assert FairRec().choose(Problem(THREE, 2, None, None), 1).tolist() == [[0, 3], [1, 4], [2, 5]]
    assert FairRec().choose(Problem(THREE, 3, None, None), 1).tolist() == [
        [0, 1, 3],
        [0, 1, 4],
        [0, 2, 5],
    ]
    assert FairRec().choose(Problem(THREE, 2, None, None), 0.9).tolist() == [[0, 1]] * 3


@for_seeds(10)
def test_the_random_filler_draws_new_items_from_the_whole_catalogue(rng):
    ids = np.tile(np.arange(4, dtype=np.int32), (400, 1))
    seen = sparse.csr_array(np.tile(np.arange(10) == 9, (400, 1)))
    lists = RandomFiller(rng.integers(99)).choose(
        Problem(as_candidates(ids, 9.0 - ids, 10), 4, seen, None), 1.5
    )
    assert (ids == np.arange(4)).all()
    assert (lists[:, :2] == [0, 1]).all()
    assert (np.diff(np.sort(lists)) > 0).all()
    assert set(lists[:, 3]) == set(range(2, 9))
    assert np.mean(lists[:, 2] == 2) == pytest.approx(1 / 2 + 1 / 14, abs=0.11)


@for_seeds(3)
def test_distances_and_masks_give_a_warning(rng):
    table = offers(rng).sort_values(["user", "score"])
    with pytest.warns(ItemfairWarning, match="rise along the lists"):
        rerank(table.assign(rank=np.arange(len(table))), n=3)
    with pytest.warns(ItemfairWarning, match="-1e.09 lies far below"):
        rerank(table.assign(score=table.score.mask(table["item"] == 0, -1e9)), n=3)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "The score")
        rerank(table.assign(score=np.log(table.score)), n=3)


def test_train_gives_arrays_their_ids():
    table = ratings().to_frame()
    model = EASE().fit(table.assign(user=table.user + 1, item=3 * table["item"] + 1))
    arrays = model.top_n(np.arange(len(model.user_ids_)), 20)
    groups = {item: item % 4 for item in model.item_ids_}
    found = rerank(arrays, n=5, groups=groups, train=model.interactions_)
    assert pairs(found) == pairs(rerank(model.recommend(n=20), n=5, groups=groups))
    with pytest.warns(ItemfairWarning) as caught:
        rerank(arrays, n=5, groups=groups)
    assert "pass `train`" in str(caught[0].message)


def test_lists_from_numpy_arguments_can_be_saved(tmp_path):
    lists = rerank(
        offers(np.random.default_rng(0)), n=3, strength=np.float32(0.5), power=np.int64(2)
    )
    lists.to_parquet(tmp_path / "lists")
    assert json.loads(json.dumps(lists.attrs))["power"] == 2
