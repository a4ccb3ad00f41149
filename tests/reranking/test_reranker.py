"""Serving users one at a time: from the model, and from its file."""

import inspect

import numpy as np
import pandas as pd
import polars as pl
import pytest
from offering_tables import pairs, plain
from served_shop import CANDIDATES, EARLY, MODEL, RULES, SELLERS, SETTINGS, TABLE, fitted
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from itemfair import (
    EASE,
    Balanced,
    ItemfairError,
    ItemfairWarning,
    Reranker,
    from_frame,
    load,
    rerank,
)


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_list_depends_on_no_other_user(settings):
    model, later = fitted(settings), CANDIDATES[~EARLY]
    together = model.transform(later, TABLE)
    assert set(pairs(together)).isdisjoint(pairs(TABLE))
    for user in later.user.unique()[:-15:-1]:
        own, seen = later[later.user == user], TABLE["item"][TABLE.user == user]
        expected = together["item"][together.user == user].tolist()
        assert model.transform(own, seen.tolist())["item"].tolist() == expected
        assert model.transform(own[["item", "score"]], seen.to_frame())["item"].tolist() == expected
        arrays = own["item"].to_numpy()[::-1], own.score.to_numpy()[::-1]
        assert model.transform(arrays, seen.to_numpy())["item"].tolist() == expected


@pytest.mark.parametrize("settings", SETTINGS)
def test_the_prices_nearly_give_the_fitted_lists(settings):
    model = Reranker(5, **settings)
    solved = set(pairs(model.fit_transform(CANDIDATES, train=TABLE)))
    served = set(pairs(model.transform(CANDIDATES, TABLE)))
    unranked = set(pairs(Reranker(5, 0).fit_transform(CANDIDATES, train=TABLE)))
    assert len(solved - served) < len(solved - unranked) / 2


def test_rules_for_each_list_hold():
    lists = fitted(SETTINGS[-1]).transform(CANDIDATES[~EARLY], TABLE)
    assert lists.groupby(["user", lists["item"].map(SELLERS)]).size().max() == 2
    assert not lists["item"].isin(RULES["exclude"]).any()


def test_a_request_says_what_has_sold_out_and_whose_the_later_items_are():
    model = fitted(SETTINGS[-1] | {"strength": 0})
    ids = ["x", "y", "z", "i3", "i9", "i4", "i5", "i10"]

    def served(**request):
        return model.transform((ids, np.arange(8, 0, -1)), **request)["item"].tolist()

    assert served() == ids[:5]
    assert served(exclude=["x", "i3", "unheard of"]) == ["y", "z", "i9", "i4", "i5"]
    assert served(exclude=["unheard of"]) == served(exclude=[]) == served()
    for form in dict, pd.Series:
        assert served(groups=form(dict.fromkeys("xyz", "debutant"))) == ["x", "y", "i3", "i9", "i4"]
        assert served(groups=form(SELLERS | {"x": "seller 3"})) == ["x", "y", "z", "i3", "i4"]
    for wrong in {"exclude": ["I3"]}, {"groups": {"X": "a"}}, {"groups": {"x": "Seller 3"}}:
        with pytest.raises(ItemfairError, match="the data spells it"):
            served(**wrong)
    assert len(model.transform((["x", "y"], [2, 1]), ["z"])) == 2


def test_a_request_takes_each_form_of_one_users_list():
    model, own = fitted(SETTINGS[0]), CANDIDATES[:40]
    ids, scores = own["item"].tolist(), own.score.tolist()
    for form in (
        own.drop(columns="user").assign(item_num=7, rank=range(40), price=9.5),
        dict(zip(ids, scores, strict=True)),
        list(zip(ids, scores, strict=True)),
        pd.Series(scores, ids),
        ([*ids, "i99", ids[0], ids[0]], np.array([*scores, -3.4028235e38, 0, 0], np.float32)),
    ):
        assert model.transform(form)["item"].tolist() == model.transform(own)["item"].tolist()
    ranked = own.assign(rank=range(40)).drop(columns="score")
    assert model.transform(ids)["item"].tolist() == model.transform(ranked)["item"].tolist()


def test_a_new_customer_gets_the_plain_list():
    model, own = fitted({"objective": "takers", "strength": 30}), CANDIDATES[:40]
    assert pairs(model.transform(own, [])) == pairs(plain(own, 5)) != pairs(model.transform(own))
    assert pairs(model.transform(CANDIDATES, TABLE[:0])) == pairs(plain(CANDIDATES, 5))


def test_it_is_saved_whole_and_holds_no_user(tmp_path):
    pd.Series(RULES["exclude"]).to_csv(gone := tmp_path / "gone.csv")
    model = fitted(SETTINGS[-1] | {"exclude": gone})
    gone.unlink()
    model.save(path := tmp_path / "model.npz")
    assert b"customer" not in path.read_bytes() and b"seller" in path.read_bytes()
    for other in load(path), clone(load(path)).fit(CANDIDATES[EARLY], train=TABLE):
        pd.testing.assert_frame_equal(other.table(), model.table())
        assert other.transform(CANDIDATES, TABLE).equals(model.transform(CANDIDATES, TABLE))


def test_a_model_fitted_on_arrays_takes_positions():
    train = from_frame(TABLE)
    ids, scores = MODEL.top_n(np.arange(len(train.users)), 40, keep_seen=True)
    model = Reranker(5, 3, objective="takers").fit((ids, scores), train=train)
    expected = model.transform(CANDIDATES, TABLE)["item"].tolist()
    assert model.transform((ids, scores), train.matrix)["item"].tolist() == expected
    for history in train.matrix[[0]], train.matrix[[0]].indices:
        assert model.transform((ids[0], scores[0]), history)["item"].tolist() == expected[:5]


@pytest.mark.parametrize(
    ("candidates", "history", "message"),
    [
        ((["i1", "i1"], [2, 1]), None, "twice"),
        ((["i1", "i2"], [2, np.nan]), None, "a finite number for each"),
        (([1, 2], [2, 1]), None, "None of these items was fitted"),
        ((["I1", "I2"], [2, 1]), None, "'I1', but the data spells it 'i1'"),
        ((["i1", "i2"], [2, 1]), ["I1", "I2", "i3"], "`history` has the item 'I1'"),
        (CANDIDATES, TABLE.assign(item=TABLE["item"].str.upper()), "the data spells it"),
        (CANDIDATES, TABLE.assign(item=TABLE["item"] + "x"), "None of these items was fitted"),
        (CANDIDATES, TABLE.assign(user=TABLE.user.str.upper()), "none or few of these users"),
        (CANDIDATES, ["i1"], "candidates are of several"),
        ((["i1", None], [2, 1]), None, "no item id"),
        ((["i1", "i2"], [2, 1]), ["i1", None], "no item id"),
        (CANDIDATES[:40][["item", "score"]], TABLE, "do not name their users"),
        ((["i1", "i2"], [2, 1]), np.ones((1, 150)), "a matrix, which has no ids"),
    ],
)
def test_a_bad_request_is_explained(candidates, history, message):
    with pytest.raises(ItemfairError, match=message):
        fitted({}).transform(candidates, history)
    with pytest.raises(NotFittedError):
        Reranker().transform(candidates)


def test_one_users_tables_need_no_user_and_may_be_polars():
    model, own = fitted(SETTINGS[0]), CANDIDATES[:40]
    seen, nameless = TABLE[TABLE.user == own.user[0]], own[["item", "score"]]
    expected = model.transform(own, seen)["item"].tolist()
    assert expected != plain(own, 5)["item"].tolist()
    frames = seen, seen[["item"]].set_axis(["item_id"], axis=1)
    for history in *frames, *map(pl.from_pandas, (*frames, seen["item"])):
        for table in nameless, pl.from_pandas(nameless).rename({"item": "item_id"}):
            assert model.transform(table, history)["item"].tolist() == expected


@pytest.mark.parametrize("rating", [-1, 0])
def test_a_disliked_item_is_seen_even_if_it_has_a_floor(rating):
    disliked = pd.DataFrame({"user": MODEL.user_ids_[20:], "item": "new", "rating": rating})
    train = pd.concat([TABLE[["user", "item"]].assign(rating=1), disliked])
    model = Reranker(5, limits=[{"item": "new", "at_least": 20}])
    for lists in model.fit_transform(CANDIDATES, train=train), model.transform(CANDIDATES, train):
        assert "new" in set(lists["item"]) and set(pairs(lists)).isdisjoint(pairs(train))


def test_exclusions_that_match_nothing_are_refused_without_training_data():
    arrays = MODEL.top_n(np.arange(20), 40)
    for candidates, wrong, absent, known in (CANDIDATES, 1, "gone", "i1"), (arrays, "i1", 900, 1):
        for ids in [wrong], [absent]:
            with pytest.raises(ItemfairError, match="Use the same ids"):
                Reranker(5, exclude=ids).fit(candidates)
        with pytest.warns(ItemfairWarning, match="match no item: 1"):
            assert Reranker(5, exclude=[absent, known]).fit(candidates).table().excluded.sum() == 2


def test_rerank_shows_and_explains_each_option_with_its_default():
    shown = inspect.signature(rerank).parameters
    for name, default in Reranker().get_params().items():
        assert shown[name].default == default
        assert f"\n    {name}: " in inspect.getdoc(rerank)


@pytest.mark.parametrize("given", [{"strength": 1}, {"scale": "all"}, {"power": 3}])
def test_a_budget_and_what_it_chooses_cannot_both_be_given(given):
    with pytest.raises(ItemfairError, match="Give either"):
        rerank(CANDIDATES, max_loss=0.02, train=TABLE, validation=TABLE, **given)
    with pytest.raises(ItemfairError, match="Give either"):
        Balanced(EASE(), 0.02, **given).fit(TABLE)
