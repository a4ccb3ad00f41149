"""A shop's rules hold exactly, or the run stops. The linear program says which is right."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds, ratings
from offering_tables import SMALL, offers, optimum, pairs, plain, rows_in
from scipy.special import xlogy

from itemfair import EASE, ItemfairError, Reranker, evaluate, rerank, split
from itemfair.arrays import has_history
from itemfair.reranking.constraints import bounds
from itemfair.reranking.floors import widenings

pytestmark = pytest.mark.filterwarnings(SMALL, "ignore:.*(breach|break)")


class Shop:
    """Random candidates and rules, under which some of the problems have no solution."""

    def __init__(self, rng, spare=0):
        self.table, self.n = offers(rng, 14, 12, ties=rng.random() < 0.3), int(rng.integers(1, 5))
        self.labels = np.unique(rng.integers(4, size=12), return_inverse=True)[1]
        self.cap = int(rng.integers(1, 4)) if rng.random() < 0.7 else None
        self.excluded = rng.choice(np.r_[1:11], rng.integers(3), replace=False)
        table = self.table[~self.table["item"].isin(self.excluded)]
        self.allowed = table = table.assign(group=self.labels[table["item"]])
        counts = table.groupby(["user", "group"]).size().clip(upper=self.cap)
        self.lengths = counts.groupby("user").sum().clip(upper=self.n).to_numpy()
        self.limits, self.bounds, places = [], [], self.lengths.sum()
        for of, number in ("item", rng.integers(5)), ("group", rng.integers(1, 5)):
            for name in rng.permutation(table[of].unique())[:number]:
                most = min(
                    (table[of] == name).sum() + spare, places // (4 if of == "item" else 3) + spare
                )
                low, high = np.sort(rng.integers(0, most + 1, 2)) * [rng.random() < 0.6, 1]
                high = max(high, 1) if rng.random() < 0.6 else np.inf
                self.limits += [{of: name, "at_least": low, "at_most": high if high < 99 else None}]
                self.bounds += [(of, name, low, high)]

    def with_offers(self):
        """Return the candidates, and every item under a floor for every user, at a score of 0."""
        pairs = pd.MultiIndex.from_product([range(14), np.setdiff1d(range(12), self.excluded)])
        table = pairs.to_frame(False, ["user", "item"]).assign(score=0.0)
        table["group"] = self.labels[table["item"]]
        floored = sum(table[of] == name for of, name, low, _ in self.bounds if low) + 0 * table.user
        return pd.concat([self.allowed, table[floored > 0]]).drop_duplicates(["user", "item"])

    def rerank(self, strength, **aim):
        rules = {"max_per_group": self.cap, "limits": self.limits, "exclude": self.excluded}
        groups = dict(enumerate(self.labels))
        return rerank(self.table, self.n, strength, groups=groups, **rules, **aim)

    def optimum(self, table, units, targets, strength):
        parts = self.cap and ((4 * table.user + table.group).to_numpy(), self.cap)
        columns = table.user.to_numpy(), table[units].to_numpy(), table.score.to_numpy()
        bounds = [((table[of] == name).to_numpy(), *ends) for of, name, *ends in self.bounds]
        return optimum(*columns, targets, self.lengths, strength, parts, bounds)

    def is_possible(self):
        return self.optimum(self.with_offers(), "item", np.ones(12), 0) is not None

    def check(self, lists, table):
        rows = table.iloc[rows_in(lists, table)]
        assert lists.groupby("user").size().tolist() == self.lengths.tolist()
        assert rows.groupby(["user", "group"]).size().max() <= (self.cap or 9)
        for of, name, low, high in self.bounds:
            assert low <= (rows[of] == name).sum() <= high
        assert lists.attrs["short_lists"] == (self.lengths < self.n).sum()
        return rows


@pytest.mark.parametrize("across", ["items", "groups"])
@for_seeds(60)
def test_kl_within_random_rules_meets_the_linear_program(across, rng):
    shop, strength = Shop(rng), rng.choice([0, 0.03, 0.3, 2])
    units = across.removesuffix("s")
    targets = np.ones(12) if across == "items" else np.bincount(shop.labels)
    if not shop.is_possible():
        with pytest.raises(ItemfairError, match="cannot all hold"):
            shop.rerank(strength, scale="none", across=across)
        return
    lists = shop.rerank(strength, scale="none", across=across)
    if (best := shop.optimum(shop.allowed, units, targets, strength)) is None:
        shop.check(lists, shop.with_offers())
        return
    e = np.bincount(shop.check(lists, shop.allowed)[units], minlength=len(targets))
    short = best - lists.score.sum() + strength * xlogy(e, e / targets).sum()
    total = rerank(
        shop.table,
        shop.n,
        0,
        groups=dict(enumerate(shop.labels)),
        max_per_group=shop.cap,
        exclude=shop.excluded,
    ).score.sum()
    assert -1e-5 < short / total < lists.attrs["gap"] + 1e-5
    assert short / total < 0.02


@pytest.mark.parametrize("objective", ["takers", "gini"])
@for_seeds(60)
def test_a_run_stops_exactly_when_no_offer_could_meet_the_rules(objective, rng):
    shop = Shop(rng, spare=rng.integers(9))
    aim = {"objective": objective, "across": rng.choice(["items", "groups"])}
    if shop.is_possible():
        shop.check(shop.rerank(2, **aim), shop.with_offers())
    else:
        with pytest.raises(ItemfairError, match="cannot all hold"):
            shop.rerank(2, **aim)


def test_a_conflict_names_amounts_that_would_do():
    conflicts = 0
    for seed in range(25):
        shop = Shop(np.random.default_rng(seed))
        try:
            shop.rerank(0.1)
        except ItemfairError as error:
            changes = re.findall(r"(at_\w+) of the (\w+) (\d+) from \d+ to (\d+)", str(error))
            for rule, of, name, amount in changes:
                next(row for row in shop.limits if row.get(of) == int(name))[rule] = int(amount)
            assert len(shop.rerank(0.1)) == shop.lengths.sum()
            conflicts += 1
    assert 5 <= conflicts <= 20


DATA = ratings(users=300, items=200, draws=6000)
TRAIN, HELD = split(DATA)
TRAIN, HELD = (
    x.select(has_history(TRAIN.matrix), np.ones(len(x.items), bool)) for x in (TRAIN, HELD)
)
CANDIDATES = EASE(20).fit(TRAIN).recommend(n=60)
SELLERS = {item: f"seller {item % 20}" for item in DATA.items} | {900: "seller 3", 901: "new"}


def test_a_new_item_goes_first_to_those_who_know_its_seller():
    table = TRAIN.to_frame()
    buyers = set(table.user[table["item"] % 20 == 3])

    def takers(floor, **limit):
        limits = [(limit or {"item": 900}) | {"at_least": floor}]
        lists = rerank(CANDIDATES, 5, groups=SELLERS, limits=limits, train=TRAIN)
        new = lists[lists["item"] >= 900]
        assert new.score.tolist() == CANDIDATES.groupby("user").score.min()[new.user].tolist()
        return set(new.user)

    assert len(few := takers(10)) == 10 and few < buyers
    assert len(takers(len(buyers) + 5)) == len(buyers) + 5
    assert len(takers(7, group="new")) == 7


def test_a_groups_floor_is_met_though_its_candidates_crowd_into_few_lists():
    sellers = {item: f"seller {item // 5}" for item in DATA.items}
    own = CANDIDATES[CANDIDATES["item"].map(sellers) == "seller 20"]
    floor = own.user.nunique() + 1
    assert len(own) > floor
    limits = [{"group": "seller 20", "at_least": floor}]
    lists = rerank(CANDIDATES, 5, groups=sellers, max_per_group=1, limits=limits)
    assert (lists["item"].map(sellers) == "seller 20").sum() == floor


@pytest.mark.parametrize(("floor", "most"), [(5, 1), (50, 5)])
def test_new_items_are_spread_over_the_users(floor, most):
    limits = [{"item": item, "at_least": floor} for item in range(900, 920)]
    lists = rerank(CANDIDATES, 20, limits=limits, catalogue=range(900, 920), train=TRAIN)
    new = lists[lists["item"] >= 900]
    assert new["item"].value_counts().min() >= floor and len(set(new["item"])) == 20
    assert new.user.value_counts().max() <= most + 1


def test_a_new_sellers_offers_grow_with_its_floor_and_not_with_its_items():
    groups = SELLERS | dict.fromkeys(range(1000, 3000), "new")
    model = Reranker(5, groups=groups, limits=[{"group": "new", "at_least": 40}])
    problem = model.batch(CANDIDATES, TRAIN, None)[1]
    offers, known = problem.offers(problem.scores), np.diff(problem.history.indptr) > 0
    first = next(widenings(problem, offers, known, *bounds(problem, 1500)))
    assert len(first.found.scores) - len(problem.scores) == 3 * 40


def test_a_cap_of_0_shortens_a_list_as_an_exclusion_does():
    limits = [{"group": f"seller {k}", "at_most": 0} for k in range(19)]
    gone = [item for item, seller in SELLERS.items() if seller not in ("seller 19", "new")]
    capped = rerank(CANDIDATES, 5, groups=SELLERS, limits=limits)
    assert pairs(capped) == pairs(rerank(CANDIDATES, 5, exclude=gone, groups=SELLERS))
    assert capped.attrs["short_lists"]


def test_new_users_give_way_only_where_a_limit_needs_them():
    ids = np.tile(np.arange(4), (20, 1))
    train = np.zeros((20, 5))
    train[5:, 4] = 1
    for cap, shown in (8, 5), (3, 3):
        lists = rerank((ids, 4.0 - ids), 1, limits=[{"item": 0, "at_most": cap}], train=train)
        assert (lists["item"] == 0).sum() == cap
        assert (lists["item"][:5] == 0).sum() >= min(shown, 5) * (cap == 8)


def test_each_rules_cost_is_what_evaluate_measures():
    top = plain(CANDIDATES, 5)["item"].value_counts().index
    rules = {
        "exclude": top[:2],
        "max_per_group": 1,
        "limits": pd.DataFrame({"item": top[2:4], "at_most": ["1%", "2 %"]}),
    }
    common = {"groups": SELLERS, "train": TRAIN, "scale": "none", "spare_light": False}
    steps = [rerank(CANDIDATES, 5, 0, **dict(list(rules.items())[:k]), **common) for k in range(4)]
    steps.append(rerank(CANDIDATES, 5, 0.05, validation=HELD, across="items", **rules, **common))
    costs = pd.DataFrame(steps[-1].attrs["costs"]).T
    assert costs.index.tolist() == [*rules, "kl"]
    assert steps[3]["item"].value_counts()[top[2:4]].tolist() == [
        len(steps[3]) // 100,
        len(steps[3]) // 50,
    ]

    judged = evaluate(dict(enumerate(steps)), HELD, train=TRAIN, n=5, groups=SELLERS, **rules)
    assert judged.metrics.breaches.astype(bool).tolist() == [True, True, True, False, False]
    scores = np.array([lists.score.sum() for lists in steps])
    for name, found in ("score", scores), ("ndcg", judged.metrics.ndcg.to_numpy()):
        assert costs[name].tolist() == pytest.approx(-np.diff(found) / found[0], abs=1e-6)


def test_rules_alone_add_no_objective():
    assert pairs(rerank(CANDIDATES, 5, exclude=[])) == pairs(plain(CANDIDATES, 5))


@pytest.mark.parametrize(
    "text",
    [
        "item,group,at_least,at_most\n900,,12,\n,seller 0,,5%\n",
        "\ufeffItem;Group;At least;At most\r\n900.0;;12.0;\r\n;seller 0;;5,0 %\r\n;;;\r\n",
    ],
)
def test_limits_come_from_a_file(text, tmp_path):
    (tmp_path / "limits.csv").write_bytes(text.encode())
    lists = rerank(CANDIDATES, 5, groups=SELLERS, limits=tmp_path / "limits.csv")
    assert (lists["item"] == 900).sum() == 12
    assert (lists["item"].map(SELLERS) == "seller 0").sum() == len(lists) // 20


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"max_per_group": 0}, "whole number of at least 1"),
        ({"max_per_group": 2, "groups": None}, "Give `groups`"),
        ({"limits": [{"item": 1, "at_most": 0.05}]}, "such as 5%"),
        ({"limits": [{"item": "#REF!", "at_least": 5}]}, "#REF! for an id"),
        ({"limits": [{"item": "#N/A", "at_least": 5}]}, "either an item or a group"),
        ({"limits": [{"item": 1, "at_most": 3}, {"item": 2}]}, "Row 2 of `limits` has no amount"),
        ({"limits": [{"item": 1, "max": 3}]}, "Its columns are: item, max"),
        ({"limits": [{"item": 1, "group": "new", "at_most": 3}]}, "either an item or a group"),
        ({"limits": [{"group": "nobody", "at_most": 3}]}, "'nobody', are not in the data"),
        ({"limits": [{"item": 1, "at_least": 5, "at_most": 3}]}, "Set at_least to 3"),
        ({"limits": [{"item": 1, "at_least": 5}], "exclude": [1]}, "exclude.*from 5 to 0"),
        ({"exclude": ["a title"], "train": TRAIN}, "are not in the data"),
        ({"exclude": DATA.items}, "Every candidate is excluded"),
    ],
)
def test_bad_rules_are_explained(rules, message):
    with pytest.raises(ItemfairError, match=message):
        rerank(CANDIDATES, 5, **{"groups": SELLERS} | rules)
