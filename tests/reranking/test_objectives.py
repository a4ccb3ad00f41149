"""Each objective, against the linear program or against trying everything."""

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds
from offering_tables import SMALL, every_choice, histories, offers, optimum, pairs, plain, rows_in
from scipy.special import xlogy

from itemfair import ItemfairError, ItemfairWarning, rerank
from itemfair.solvers.welfare import KLWelfare

pytestmark = pytest.mark.filterwarnings(SMALL)


def kl_value(lists, labels, sizes, strength):
    e = np.bincount(labels[lists["item"]], minlength=len(sizes))
    return lists.score.sum() - strength * xlogy(e, e / sizes).sum()


def best_kl(table, labels, sizes, n, strength):
    users = pd.factorize(table.user)[0]
    return optimum(users, labels[table["item"]], table.score.to_numpy(), sizes, n, strength)


def test_the_linear_program_agrees_with_trying_everything():
    table = offers(np.random.default_rng(0), 4, 4)
    labels, sizes = np.array([0, 0, 1, 2]), np.array([2, 1, 1])
    values = [kl_value(table.iloc[rows], labels, sizes, 2) for rows in every_choice(table, 2)]
    assert len(values) > 10
    assert best_kl(table, labels, sizes, 2, 2) == pytest.approx(max(values))


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("scale", ["none", "all", "user"])
@for_seeds(10)
def test_the_optimum_of_kl_lies_within_the_certified_gap(scale, grouped, rng):
    table, n = offers(rng, ties=rng.random() < 0.3), int(rng.integers(1, 6))
    strength, power = 10 ** rng.uniform(-2, 0.3), int(rng.integers(1, 4))
    labels = np.unique(rng.integers(5, size=15), return_inverse=True)[1] if grouped else np.r_[:15]
    groups, sizes = dict(enumerate(labels)) if grouped else None, np.bincount(labels)
    lists = rerank(table, n, strength, scale, groups, power=power)
    assert lists.groupby("user").size().equals(plain(table, n).groupby("user").size())
    assert (lists.groupby("user").score.diff().dropna() <= 0).all()

    top = plain(table, n)
    means = top.groupby("user").score.mean()[table.user].to_numpy()
    divisor = {"none": 1, "all": top.score.mean(), "user": means}[scale]
    table = table.assign(score=(table.score / divisor) ** power)
    value = kl_value(table.iloc[rows_in(lists, table)], labels, sizes, strength)
    short = (best_kl(table, labels, sizes, n, strength) - value) / plain(table, n).score.sum()
    assert -1e-6 < short < lists.attrs["gap"] + 1e-6  # scores are solved in single precision
    assert lists.attrs["gap"] < 0.001


@pytest.mark.parametrize("grouped", [False, True])
@for_seeds(25)
def test_the_bound_of_takers_is_never_below_brute_force(grouped, rng):
    table, strength = offers(rng, 4, 5), 10 ** rng.uniform(-1, 1.5)
    train, counts = histories(rng, 4)
    labels, knee = (np.arange(105 + 11) % 2, 50) if grouped else (np.arange(5), 5)
    groups = dict(enumerate(labels)) if grouped else None
    lists = rerank(table, 2, strength, groups=groups, objective="takers", train=train)

    v = table.score.to_numpy() / plain(table, 2).score.mean()
    weighted = np.maximum(1, np.median(counts) / counts)[table.user] * v
    units = labels[table["item"]]

    def value(rows):
        mass = np.bincount(units[rows], v[rows])
        return weighted[rows].sum() + strength * knee * np.log1p(mass / knee).sum()

    short = max(map(value, every_choice(table, 2))) - value(rows_in(lists, table))
    total = weighted[rows_in(plain(table, 2), table)].sum()
    assert -1e-5 < short / total < lists.attrs["gap"] + 1e-5
    assert short < 0.03 * total


@for_seeds(20)
def test_the_bound_of_gini_is_never_below_brute_force(rng):
    table, strength = offers(rng, 4, 5), rng.uniform(0.2, 3)
    lists = rerank(table, 2, strength, "all", objective="gini")
    v, items = table.score.to_numpy() / plain(table, 2).score.mean(), pd.factorize(table["item"])[0]

    def value(rows):
        e = np.bincount(items[rows], minlength=items.max() + 1)
        return v[rows].sum() - strength * abs(e[:, None] - e).sum() / (4 * len(e))

    short = max(map(value, every_choice(table, 2))) - value(rows_in(lists, table))
    assert short / 8 < lists.attrs["gap"] + 1e-5


def test_gini_falls_as_its_strength_rises():
    table = offers(np.random.default_rng(0), 200, 30)
    exposures = (rerank(table, 3, s, objective="gini")["item"].value_counts() for s in (0, 1, 3))
    plain, mild, strong = (each.reindex(range(30), fill_value=0).std() for each in exposures)
    assert plain > 1.2 * mild > 1.44 * strong


def test_takers_shows_an_item_to_those_who_care():
    """kl hands b to whoever loses least by it, and they are those who want nothing."""
    keen, bored = [(1.0, 0.8)] * 20, [(0.02, 0.0001)] * 20
    scores = np.array([(*pair, 0.00001) for pair in keen + bored])
    arrays = np.tile([0, 1, 2], (40, 1)), scores
    kl, takers = (rerank(arrays, 1, s, "all", objective=o) for o, s in (("kl", 0.2), ("takers", 3)))
    assert (kl.user[kl["item"] == 1] >= 20).sum() > 5
    assert (takers["item"] == 1).sum() > 5 and (takers.user[takers["item"] == 1] < 20).all()


@pytest.mark.parametrize("objective", ["takers", "gini", "kl"])
def test_light_users_are_spared_and_new_ones_keep_their_lists(objective):
    table = offers(np.random.default_rng(0), 300, 30)
    train = [(u, 100 + k) for u in range(20, 300) for k in range(1 if u < 80 else 30)]
    train = pd.DataFrame(train + [(999, item) for item in range(30)], columns=["user", "item"])

    def kept(**options):
        lists = rerank(table, 3, 3, objective=objective, train=train, **options)
        same = pd.Series(pairs(lists)).isin(pairs(plain(table, 3)))
        return same.groupby(np.digitize(lists.user, [20, 80])).mean()

    spared, alike = kept(spare_light=True), kept(spare_light=False)
    assert spared[0] == alike[0] == 1
    assert 1 - spared[1] < (1 - alike[1]) / 2
    assert kept().equals(spared)


def test_the_bound_holds_when_sweeping_is_cut_short(monkeypatch):
    monkeypatch.setattr(KLWelfare, "rounds", 1)
    table, labels, sizes = offers(np.random.default_rng(0)), np.arange(15), np.ones(15)
    with pytest.warns(ItemfairWarning, match="certified only"):
        lists = rerank(table, 3, 5, "none")
    short = best_kl(table, labels, sizes, 3, 5) - kl_value(lists, labels, sizes, 5)
    assert 0.01 < short < lists.attrs["gap"] * plain(table, 3).score.sum()


def test_a_chain_of_exchanges_is_found():
    """Neither user gains by moving alone. Together they free the crowded item a."""
    rows = (0, "a", 5), (1, "a", 5), (1, "b", 4.9), (2, "b", 5), (2, "c", 3.8)
    table = pd.DataFrame(rows, columns=["user", "item", "score"])
    assert rerank(table, 1, 1, "none")["item"].tolist() == ["a", "b", "c"]
    assert rerank(table, 1, 0.9, "none")["item"].tolist() == ["a", "a", "b"]


@pytest.mark.parametrize("scale", ["none", "all", "user"])
def test_equal_scores_are_spread_evenly(scale):
    ids = np.tile(np.arange(6, dtype=np.int32), (12, 1))
    lists = rerank((ids, np.zeros(ids.shape, np.float32)), 2, scale=scale)
    assert np.bincount(lists["item"]).tolist() == [4] * 6


SELLERS = dict.fromkeys(range(4), "small") | dict.fromkeys(range(4, 12), "large")
IDS = np.tile(np.arange(8), (30, 1))
SALES = np.tile(np.arange(12) >= 8, (30, 1)) * (np.arange(30) < 5)[:, None]  # 20, all the large's
SALES[:, 0] = SALES[:, 1] = True  # and 60 of the small's


@pytest.mark.parametrize(
    ("shares", "small"),
    [(None, 40), ("items", 40), ("equal", 60), ("demand", 90), ({"small": 1, "large": 4}, 24)],
)
def test_groups_get_their_target_shares(shares, small):
    options = {"groups": SELLERS, "shares": shares, "train": SALES, "keep_seen": True}
    lists = rerank((IDS, 1 + 0.001 / (1 + IDS)), 4, 30, "none", **options)
    assert lists["item"].map(SELLERS).value_counts()["small"] == small


@pytest.mark.parametrize("objective", ["kl", "takers", "gini"])
@for_seeds(4)
def test_items_with_no_group_keep_their_places(objective, rng):
    table = offers(rng, 100, 30)
    groups = {item: item % 4 for item in range(10, 200)}
    groups |= dict.fromkeys(range(10))
    lists = rerank(table, 4, 5, groups=groups, objective=objective)
    assert pairs(lists) != pairs(plain(table, 4))
    assert (lists["item"] < 10).sum() == (plain(table, 4)["item"] < 10).sum()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "n must be"),
        ({"strength": -1}, "strength must be"),
        ({"strength": np.nan}, "strength must be"),
        ({"strength": 1e308}, "a million times"),
        ({"scale": "item"}, "none, all, user"),
        ({"power": 0.5}, "power must be"),
        ({"objective": "fair"}, "takers, kl, gini"),
        ({"objective": "takers", "power": 2}, "scales the scores itself"),
        ({"objective": "takers", "shares": "equal"}, "target of the objective kl"),
        ({"shares": "demand"}, "needs the training data"),
        ({"shares": {"a": 1}, "groups": dict.fromkeys(range(15), "b")}, "none for 'b'"),
        ({"shares": {"b": 0}, "groups": dict.fromkeys(range(15), "b")}, "above 0"),
        ({"groups": dict.fromkeys(range(15), "a|b")}, "each item in one group"),
        ({"groups": {"x": "y"}}, "None of the items has a group"),
        ({"across": "groups"}, "Give `groups`"),
        ({"max_loss": 0.02}, "train and validation"),
        ({"max_loss": 2, "train": np.eye(2), "validation": np.eye(2)}, "0.02 for 2%"),
    ],
)
def test_bad_settings_are_explained(options, message):
    with pytest.raises(ItemfairError, match=message):
        rerank(offers(np.random.default_rng(0)), **options)
