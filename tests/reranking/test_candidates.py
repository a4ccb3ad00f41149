"""Scores of any kind, and candidates in any form, give the lists that they should."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, for_seeds, ratings
from offering_tables import SMALL, offers, pairs, plain

from itemfair import EASE, ItemfairError, ItemfairWarning, evaluate, rerank

pytestmark = pytest.mark.filterwarnings(SMALL)
AIMS = pytest.mark.parametrize(
    "aim", [{}, {"scale": "all", "power": 3}, {"objective": "takers"}, {"objective": "gini"}]
)


@for_seeds(10)
def test_neither_the_order_of_rows_nor_round_off_matters(rng):
    table = offers(rng, ties=True).sample(frac=1, random_state=rng)
    lists = rerank(table, 3, 0.3)
    pd.testing.assert_frame_equal(rerank(table.sample(frac=1, random_state=rng), 3, 0.3), lists)
    noisy = table.assign(score=table.score * (1 + 1e-14 * rng.normal(size=len(table))))
    pd.testing.assert_frame_equal(rerank(noisy, 3, 0.3), lists)


@AIMS
@for_seeds(8)
def test_any_large_constant_gives_one_and_the_same_lists(aim, rng):
    table = offers(rng)
    table = table.assign(score=np.round(table.score * 2**16) / 2**16)  # so the sums are exact
    found = [rerank(table.assign(score=table.score + c), 3, **aim) for c in (99, 1e5, -99, -1e5)]
    assert all(pairs(lists) == pairs(found[0]) for lists in found)


@AIMS
def test_scores_of_any_size_and_bare_ranks(aim):
    table = plain(offers(np.random.default_rng(1)), 99)
    expected = pairs(rerank(table, 3, 1, **aim))
    assert expected != pairs(plain(table, 3)) == pairs(rerank(table, 3, 0, **aim))
    for factor in 1e-60, 1e60:
        assert pairs(rerank(table.assign(score=table.score * factor), 3, 1, **aim)) == expected
    ranks = table.groupby("user").cumcount() + 1
    by_rank = rerank(table[["user", "item"]].assign(rank=ranks), 3, **aim)
    by_score = rerank(table.assign(score=1 / np.log2(ranks + 1)), 3, **aim)
    pd.testing.assert_frame_equal(by_rank, by_score)


@AIMS
@for_seeds(8)
def test_masks_change_no_list(aim, rng):
    """Some users have fewer than n true candidates, so their plain lists would hold masks."""
    table = offers(rng, 40)
    table = table.assign(score=np.log(table.score) if rng.random() < 0.7 else table.score)
    users = rng.choice(40, 20, replace=False)
    masks = pd.DataFrame({"user": users, "item": 1, "score": rng.choice([-1e9, -1e4], 20)})
    table = table[~(table.user.isin(users) & (table["item"] == 1))]
    masked = rerank(pd.concat([table, masks]), 3, **aim)
    pd.testing.assert_frame_equal(masked, rerank(table, 3, **aim))


@AIMS
@for_seeds(5)
def test_no_list_holds_a_seen_item(aim, rng):
    table = offers(rng)
    train = table.sample(frac=0.4, random_state=rng)
    train = train[["user", "item"]].assign(rating=rng.choice([1, 5, -1], len(train)))
    floors = [{"item": 3, "at_least": 1}]
    lists = rerank(table, 3, train=train, limits=floors, strength=1, **aim)
    assert set(pairs(lists)).isdisjoint(pairs(train))
    unseen = table[~pd.Series(pairs(table)).isin(pairs(train)).to_numpy()]
    assert lists.groupby("user").size().equals(plain(unseen, 3).groupby("user").size())
    assert pairs(rerank(table, 3, 0, train=train, keep_seen=True)) == pairs(plain(table, 3))


def test_ranks_beside_a_held_out_rating_are_followed():
    cases = ROOT / "tests/cases"
    lists = rerank(next(cases.rglob("rank-beside-rating.csv")), 3, 0)
    parts = {name: next(cases.rglob(f"{name}.csv")) for name in ("train", "test")}
    assert evaluate(lists, n=3, **parts).metrics.ndcg.item() == pytest.approx(0.7099, abs=1e-4)


def test_arrays_may_be_padded_or_unsorted_and_are_not_changed():
    ids = np.array([[-1, -1, -1], [0, 1, 2], [2, 0, -1]], np.int32)
    scores = np.array([[0, 0, 0], [2, 3, 1], [5, 1, 0]], np.float32)
    before = ids.tolist(), scores.tolist()
    assert pairs(rerank((ids, scores), 2, 0)) == [(1, 1), (1, 0), (2, 2), (2, 0)]
    assert pairs(rerank((ids[1:2], scores[1:2]), 10**9)) == [(0, 1), (0, 0), (0, 2)]
    assert (ids.tolist(), scores.tolist()) == before


def test_distances_are_refused():
    table = offers(np.random.default_rng(0)).sort_values(["user", "score"])
    with pytest.raises(ItemfairError, match="rise along the lists"):
        rerank(table.assign(rank=np.arange(len(table))), n=3)


def test_ragged_lists_with_a_large_n_are_refused_before_the_memory_is_taken():
    users = np.append(np.zeros(10**5, int), np.arange(1, 10**5))
    table = pd.DataFrame({"user": users, "item": np.arange(len(users))})
    with pytest.raises(ItemfairError, match="smaller n"):
        rerank(table.assign(score=1 / (1 + table["item"])), 10**5)


def test_too_few_candidates_or_users_are_pointed_out():
    with pytest.warns(ItemfairWarning, match="have 5 candidates on average.*lists of 5"):
        rerank(np.tile(np.arange(5), (30, 1)), 5)
    with pytest.warns(ItemfairWarning, match="too few users to balance: 1.*Reranker"):
        rerank(np.arange(50)[None], 5)


def test_train_gives_arrays_their_ids():
    table = ratings().to_frame()
    model = EASE().fit(table.assign(user=table.user + 1, item=3 * table["item"] + 1))
    arrays = model.top_n(np.arange(len(model.user_ids_)), 20)
    groups = {item: item % 4 for item in model.item_ids_}
    found = rerank(arrays, n=5, groups=groups, train=model.interactions_)
    assert pairs(found) == pairs(
        rerank(model.recommend(n=20), n=5, groups=groups, train=model.interactions_)
    )
    with pytest.raises(ItemfairError, match="pass `train`"):
        rerank(arrays, n=5, groups=groups)


def test_a_file_and_a_frame_give_the_same_lists(tmp_path):
    table = offers(np.random.default_rng(0), 40)
    table.to_csv(tmp_path / "table.csv", index=False)
    lists = rerank(tmp_path / "table.csv", 3, 1).astype({"user": int, "item": int})
    assert sorted(pairs(lists)) == sorted(pairs(rerank(table, 3, 1)))


def test_lists_from_numpy_arguments_can_be_saved(tmp_path):
    table = offers(np.random.default_rng(0))
    lists = rerank(table, n=3, strength=np.float32(0.5), power=np.int64(2), exclude=[1])
    lists.to_parquet(tmp_path / "lists")
    assert json.loads(json.dumps(lists.attrs))["power"] == 2
