"""Limits hold for users who come one at a time. All data is synthetic."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds
from offering_tables import pairs
from served_shop import CANDIDATES, EARLY, MODEL, RULES, SELLERS, TABLE

from itemfair import EASE, Balanced, ItemfairError, Reranker, load

NEW = [f"new {k}" for k in range(6)]
GROUPS = SELLERS | {item: f"seller {k}" for k, item in enumerate(NEW)}
GROUPS |= {f"debut {k}": "debutant" for k in range(30)}
LIMITS = [
    *({"item": item, "at_least": 20} for item in NEW),
    {"group": "debutant", "at_least": 40},
    {"item": "i0", "at_most": 10},
    {"item": "i2", "at_most": 0},
    {"group": "seller 3", "at_most": "10%"},
]
SHOP = RULES | {"groups": GROUPS, "limits": LIMITS}
HISTORIES = TABLE.groupby("user")["item"].agg(list)


def fitted(table=CANDIDATES, **settings):
    return Reranker(5, **SHOP | settings).fit(table[EARLY], train=TABLE)


def singly(model, table, rng, **request):
    own = dict(iter(table.groupby("user")))
    served = (model.transform(own[u], HISTORIES[u], **request) for u in rng.permutation(list(own)))
    return pd.concat(served, ignore_index=True)


def assert_within_limits(lists):
    sellers = lists["item"].map(GROUPS)
    places = pd.concat([lists["item"].value_counts(), sellers.value_counts()])
    assert places[NEW].between(18, 30).all() and 36 <= places["debutant"] <= 60
    assert places.get("i0", 0) <= 10 and "i2" not in places and "i1" not in places
    assert places["seller 3"] <= len(lists) // 10
    assert lists.groupby(["user", sellers]).size().max() <= 2
    assert (lists.groupby("user").size() == 5).mean() > 0.98  # a few have seen nearly all
    assert lists[lists["item"].str.match("new|debut")].groupby("user").size().max() <= 2
    return places


@pytest.mark.parametrize("ranks", [False, True])
@pytest.mark.parametrize("fresh", [False, True])
@for_seeds(2)
def test_limits_hold_for_fitted_and_fresh_users_with_scores_or_bare_ranks(ranks, fresh, rng):
    table = CANDIDATES
    if ranks:
        table = table.assign(rank=table.groupby("user").cumcount()).drop(columns="score")
    model = fitted(table, objective=rng.choice(["takers", "kl", "gini"]))
    lists = singly(model, table[fresh != EARLY], rng)
    counts, places = model.counts(), assert_within_limits(lists)
    assert set(pairs(lists)).isdisjoint(pairs(TABLE))
    assert counts.served.tolist() == places.reindex(counts.name, fill_value=0).tolist()
    assert counts.due.tolist() == pytest.approx(counts.limit, rel=0.02)
    assert (counts.requests == 200).all()


def test_users_with_no_history_obey_the_limits_too():
    assert_within_limits(fitted().transform(CANDIDATES[~EARLY], []))


def test_threads_lose_no_count():
    model, own = fitted(), dict(iter(CANDIDATES[~EARLY].groupby("user")))
    with ThreadPoolExecutor(8) as pool:
        lists = pd.concat(pool.map(lambda user: model.transform(own[user], HISTORIES[user]), own))
    counts, places = model.counts(), assert_within_limits(lists)
    assert counts.served.tolist() == places.reindex(counts.name, fill_value=0).tolist()


def test_counts_are_saved_and_can_be_reset(tmp_path):
    model, later = fitted(), CANDIDATES[~EARLY]
    first = model.transform(later[:2000], TABLE)
    model.save(tmp_path / "model")
    twins = load(tmp_path / "model"), pickle.loads(pickle.dumps(model))
    rest = model.transform(later[2000:], TABLE)
    for twin in twins:
        assert twin.transform(later[2000:], TABLE).equals(rest)
        assert twin.counts().equals(model.counts())
    assert not model.reset_counts().counts().served.any()
    assert model.transform(later[:2000], TABLE).equals(first)
    model.reset_counts(batch_size=400).transform(later, TABLE)
    assert model.counts().due[0] == 10
    with pytest.raises(ItemfairError, match="a table cannot count"):
        model.table()


def test_nothing_falls_due_to_an_item_while_it_is_sold_out():
    model = fitted()
    lists = model.transform(CANDIDATES[~EARLY], TABLE, exclude=NEW[:1])
    assert NEW[0] not in set(lists["item"])
    assert model.counts().due[:2].tolist() == [0, 20]


def test_a_cap_of_0_binds_a_groups_later_items_even_if_the_list_is_short():
    model = fitted(limits=[{"group": "seller 3", "at_most": 0}])
    request = ["later", "i3", "i4"], [3, 2, 1]
    assert model.transform(request, groups={"later": "seller 3"})["item"].tolist() == ["i4"]


def test_balanced_counts_new_users_but_neither_its_kept_lists_nor_its_scoring():
    known = TABLE.user.isin(MODEL.user_ids_[::2])
    model = Balanced(EASE(20), 0.1, n=5, depth=40, **SHOP).fit(TABLE[known])
    assert_within_limits(model.recommend())
    with pytest.warns(UserWarning, match="scored as new users"):
        assert model.score(TABLE[~known]) == model.score(TABLE[~known])
    assert not model.reranker_.counts().requests.any()
    assert_within_limits(model.recommend(X=TABLE[~known]))


def test_a_share_follows_the_length_of_the_lists():
    model = Balanced(EASE(20), None, n=10, depth=60, **SHOP).fit(TABLE)
    with pytest.warns(UserWarning, match="set for lists of 10"):
        lists = model.recommend(n=5)
    assert np.mean(lists["item"].map(GROUPS) == "seller 3") <= 0.1
