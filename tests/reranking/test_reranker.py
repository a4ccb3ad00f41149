"""Serving users one at a time: from the model, from its file, and from its table in SQL."""

import inspect
import re
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import ROOT, ratings
from offering_tables import pairs, plain
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from itemfair import EASE, ItemfairError, ItemfairWarning, Reranker, from_frame, load, rerank

pytestmark = pytest.mark.filterwarnings("ignore:`limits` hold only")
TABLE = ratings(users=400, items=150, draws=8000).to_frame()
TABLE = TABLE.assign(
    user="customer " + TABLE.user.astype(str), item="i" + TABLE["item"].astype(str)
)
MODEL = EASE(20).fit(TABLE)
CANDIDATES = MODEL.recommend(n=40, keep_seen=True)[["user", "item", "score"]]
EARLY = CANDIDATES.user.isin(MODEL.user_ids_[::2])
SELLERS = {f"i{k}": f"seller {k % 6}" if k % 7 else None for k in range(150)} | {"new": "seller 5"}
RULES = {
    "groups": SELLERS,
    "across": "items",
    "max_per_group": 2,
    "exclude": ["i1", "i149"],
    "limits": [{"item": "new", "at_least": 20}, {"group": "seller 2", "at_most": "10%"}],
}
SETTINGS = [
    {"objective": "takers", "strength": 3},
    {"strength": 0.3, "power": 3},
    {"objective": "gini", "scale": "all"},
    {"objective": "takers", "strength": 3, **RULES},
]


def fitted(settings, shift=0):
    early = CANDIDATES[EARLY].assign(score=CANDIDATES.score + shift)
    return Reranker(5, **settings).fit(early, train=TABLE)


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


@pytest.mark.parametrize(
    ("settings", "shift"), [*((each, 0) for each in SETTINGS), (SETTINGS[0], 4)]
)
def test_the_docs_sql_serves_the_same_lists_from_the_csv(settings, shift, tmp_path):
    model = fitted(settings, shift)
    model.write_table(tmp_path / "terms.csv")
    later = CANDIDATES[~EARLY].assign(score=CANDIDATES.score + shift).replace("i20", "unlisted")
    later.loc[later.index[::50], "score"] = -1e9
    history = TABLE[TABLE.user != later.user.iloc[0]]  # that user is new
    (query,) = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/serving.md").read_text("utf-8"), re.S)
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_function("power", 2, pow)  # not every build has it
        tables = {"terms": pd.read_csv(tmp_path / "terms.csv"), "candidates": later}
        for name, table in (tables | {"history": history}).items():
            table.to_sql(name, database, index=False)
        found = pd.read_sql(query, database)
    assert pairs(found) == pairs(model.transform(later, history))
    assert ("new" in set(found["item"])) == ("limits" in settings)


def test_rules_for_each_list_hold_and_totals_are_not_promised():
    with pytest.warns(ItemfairWarning, match="only on average"):
        lists = fitted(SETTINGS[-1]).transform(CANDIDATES[~EARLY], TABLE)
    sellers = lists["item"].map(SELLERS)
    assert lists.groupby(["user", sellers]).size().max() == 2
    assert not lists["item"].isin(RULES["exclude"]).any()
    assert (sellers == "seller 2").mean() == pytest.approx(0.1, abs=0.03)


def test_a_new_customer_gets_the_plain_list():
    model, own = fitted({"objective": "takers", "strength": 30}), CANDIDATES[:40]
    assert pairs(model.transform(own, [])) == pairs(plain(own, 5)) != pairs(model.transform(own))
    assert pairs(model.transform(CANDIDATES, TABLE[:0])) == pairs(plain(CANDIDATES, 5))


def test_it_is_saved_whole_and_holds_no_user(tmp_path):
    pd.DataFrame(RULES["limits"]).to_csv(limits := tmp_path / "limits.csv", index=False)
    model = fitted(SETTINGS[-1] | {"limits": limits})
    limits.unlink()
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
        assert Reranker(5, exclude=[absent, known]).fit(candidates).table().excluded.sum() == 2


def test_rerank_shows_and_explains_each_option_with_its_default():
    shown = inspect.signature(rerank).parameters
    for name, default in Reranker().get_params().items():
        assert shown[name].default == default
        assert f"\n    {name}: " in inspect.getdoc(rerank)
