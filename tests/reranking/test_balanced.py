import numpy as np
import pandas as pd
import pytest
from helpers import ratings
from sklearn.base import clone

from itemfair import (
    EASE,
    Balanced,
    ItemfairError,
    ItemfairWarning,
    ItemWeightedPCA,
    KLMat,
    MostPopular,
    evaluate,
    load,
    rerank,
    split,
)
from itemfair.methods.arguments import seed_of
from itemfair.metrics.exposure import gini
from itemfair.testing import LONG, Contract

pytestmark = pytest.mark.filterwarnings("ignore:(The prices were set|Users have)")
DATA = ratings(users=300, items=200, draws=6000)
SELLERS = {item: f"seller {item % 4}" for item in DATA.items[1:]}


def unevenness(lists):
    return gini(lists["item"].value_counts().reindex(DATA.items, fill_value=0).to_numpy())


class TestContract(Contract):
    estimator = Balanced(ItemWeightedPCA(4), 0.1, n=10)


@pytest.mark.parametrize("groups", [None, SELLERS])
def test_lists_are_those_of_rerank(groups):
    model = Balanced(EASE(20), strength=0.2, n=5, depth=30, groups=groups).fit(DATA)
    expected = rerank(EASE(20).fit(DATA).recommend(n=30), 5, 0.2, groups=groups, train=DATA)
    pd.testing.assert_frame_equal(model.recommend(), expected)
    assert model.gap_ == pytest.approx(expected.attrs["gap"])
    exposure = expected["item"].value_counts()
    if groups:
        assert (model.prices_.groupby(groups).nunique() == 1).all()
    else:
        assert model.prices_.corr(np.log(exposure)) > 0.99


def test_a_larger_budget_buys_evener_lists():
    small, large = (Balanced(EASE(20), loss, n=5).fit(DATA) for loss in (0.05, 0.3))
    assert small.validation_loss_ <= 0.05 < large.validation_loss_ <= 0.3
    ginis = [unevenness(model.recommend(n=5)) for model in (small.estimator_, small, large)]
    assert ginis[0] > ginis[1] > ginis[2]
    pd.testing.assert_frame_equal(small.estimator_.recommend(), EASE(20).fit(DATA).recommend())


def test_even_a_model_that_treats_all_users_alike_is_spread():
    lists = Balanced(MostPopular(), strength=0.5, n=5).fit(DATA).recommend(n=5)
    assert unevenness(lists) < unevenness(MostPopular().fit(DATA).recommend(n=5)) - 0.3


@pytest.mark.parametrize("scale", ["all", "user"])
def test_other_lists_pay_the_prices(scale):
    model = Balanced(EASE(20), strength=0.2, scale=scale, n=5, spare_light=False).fit(DATA)
    new = ratings(seed=1, users=20, items=200, draws=300)
    for options in {"X": new}, {"items": DATA.items[::2]}, {"keep_seen": True}:
        table = model.estimator_.recommend(n=999, **options)
        top = table[table["rank"] <= 5].groupby("user").score
        table = table[table.user.map(top.min()) > 0]  # the others' scores are lifted first
        divisor = table.user.map(top.mean()) if scale == "user" else 1
        net = table.score / divisor - table["item"].map(model.prices_)
        expected = table[net.groupby(table.user).rank(ascending=False) <= 3]
        with pytest.warns(ItemfairWarning, match="set for lists of 5"):
            lists = model.recommend(n=3, **options)
        assert lists["item"][lists.user.isin(table.user)].tolist() == expected["item"].tolist()
        assert expected["rank"].max() > 3
    assert model.recommend(items=[]).empty


@pytest.mark.parametrize("n", [3, 5])
def test_users_without_history_get_the_most_popular(n):
    X = np.pad(DATA.matrix.toarray(), ((0, 1), (0, 0)))
    model, users = Balanced(EASE(20), strength=0.5, n=5).fit(X), [len(X) - 1, 10**6]
    lists, expected = (m.recommend(users, n, unknown="popular") for m in (model, model.estimator_))
    pd.testing.assert_frame_equal(lists, expected)


@pytest.mark.filterwarnings("ignore:.*in order of popularity")
def test_a_user_who_only_returned_an_item_gets_the_most_popular():
    X = np.pad(DATA.matrix.toarray()[:, ::-1], ((0, 1), (0, 0)))
    X[-1, 0] = -1
    model = Balanced(EASE(20), strength=2, objective="takers", n=5).fit(X)
    expected = np.argsort(-(X > 0).sum(axis=0), kind="stable")[:5].tolist()
    for lists in model.recommend(len(X) - 1), model.recommend(X=X[-1:]):
        assert lists["item"].tolist() == expected


@pytest.mark.parametrize("inner", [EASE(20), KLMat(4, epochs=2, random_state=0)], ids=repr)
def test_groups_and_the_wrapped_model_are_saved(inner, tmp_path):
    groups = pd.DataFrame(SELLERS.items(), columns=["item", "seller"])
    model = Balanced(clone(inner).fit(LONG), strength=1, n=5, groups=groups).fit(DATA)
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert model.groups is groups
    pd.testing.assert_series_equal(loaded.prices_, model.prices_)
    for other in loaded, clone(loaded).fit(DATA):
        for n in 3, 5:
            pd.testing.assert_frame_equal(other.recommend(n=n), model.recommend(n=n))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimator": EASE}, "wraps an itemfair model"),
        ({"max_loss": "2%"}, "0.02 for 2%"),
        ({"validation": 1}, "validation must be"),
        ({"depth": 0}, "depth must be"),
        ({"groups": {"x": "y"}}, "None of the items has a group"),
    ],
)
def test_bad_settings_are_explained(options, message):
    with pytest.raises(ItemfairError, match=message):
        Balanced(**options).fit(DATA)


def test_too_little_to_validate_on_leaves_the_lists_plain():
    with pytest.warns(ItemfairWarning, match="stay plain: only 0 users"):
        assert Balanced(n=1).fit(np.eye(12)).strength_ == 0


def test_data_with_times_is_validated_on_its_latest_part():
    table = DATA.to_frame()
    table["timestamp"] = 1e9 + np.random.default_rng(0).permutation(len(table))
    for by, options in ("time", {}), ("random", {"split": "random"}):
        train, held = split(table, by, seed=seed_of(0))
        candidates = EASE(20).fit(train).recommend(n=50)
        expected = rerank(candidates, 5, max_loss=0.1, train=train, validation=held).attrs
        model = Balanced(EASE(20), 0.1, n=5, depth=50, **options).fit(table)
        assert (model.objective_, model.strength_) == ("takers", expected["strength"])
        assert model.validation_loss_ == pytest.approx(expected["validation_loss"])
    with pytest.raises(AttributeError, match=r"reranker_\.table"):
        model.prices_  # noqa: B018


def test_times_that_cannot_be_read_are_not_passed_over():
    table = DATA.to_frame().assign(timestamp="01/02/2024")
    with pytest.raises(ItemfairError, match=r"cannot be validated.*`split=`"):
        Balanced().fit(table)


def test_rules_hold_in_every_kind_of_list(tmp_path):
    limits = [{"item": 900, "at_least": 30}, {"group": "seller 1", "at_most": "15%"}]
    rules = {
        "groups": SELLERS,
        "max_per_group": 2,
        "limits": limits,
        "exclude": [2],
        "catalogue": [900],
    }
    Balanced(EASE(20), 0.1, n=5, **rules).fit(DATA).save(tmp_path / "model")
    model = load(tmp_path / "model")
    lists = model.recommend()
    assert (lists["item"] == 900).sum() >= 30
    assert (lists["item"].map(SELLERS) == "seller 1").mean() <= 0.15
    assert model.reranker_.costs_.notna().all(axis=None)
    new = ratings(seed=1, users=20, items=200, draws=300)
    chosen = model.recommend(items=DATA.items[:50])
    assert chosen["item"].isin(DATA.items[:50]).all()
    for some in lists, chosen, model.recommend(X=new), model.recommend(-1, unknown="popular"):
        assert some.groupby(["user", some["item"].map(SELLERS)]).size().max() <= 2
        assert 2 not in set(some["item"])
    with pytest.warns(ItemfairWarning, match="also in the training data"):
        judged = evaluate(lists, new, train=DATA, n=5, **rules | {"groups": model.groups})
    assert judged.breaches.empty


def test_a_floor_for_a_new_item_leaves_the_fitted_matrix_usable(tmp_path):
    X, limits = DATA.matrix, [{"item": 900, "at_least": 30}]
    Balanced(EASE(20), strength=0, n=5, depth=30, limits=limits, catalogue=[900]).fit(X).save(
        tmp_path / "m.npz"
    )
    model = load(tmp_path / "m.npz")
    wide = model.interactions_.matrix
    assert wide.shape[1] == X.shape[1] + 1
    assert model.recommend(X=X).equals(load(tmp_path / "m.npz").recommend(X=wide))
    assert model.score(X.toarray()) == model.score(wide)
