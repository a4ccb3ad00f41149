"""The trend, against its formula and against brute force. All data here is synthetic."""

from datetime import timedelta
from itertools import product

import numpy as np
import pandas as pd
import pytest
from changing_shop import day, orders
from helpers import ratings

import itemfair
from itemfair import EASE, Balanced, ItemfairError, MostPopular, Trending, evaluate, split

pytestmark = pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")
LOG = orders()
PAIRS = LOG.groupby(["user", "item"], as_index=False).time.min()


class Moved(EASE):
    """A user's model, whose scores are those of EASE on another scale."""

    def __init__(self, by=0.0, mask=None):
        self.by, self.mask, self.ridge = by, mask, 500.0

    def _scorer_for(self, X):
        plain = super()._scorer_for(X)

        def scores(block):
            found = plain(block) + self.by
            found[:, 0] = found[:, 0] if self.mask is None else self.mask
            return found

        return scores


def trend_by_hand(share):
    ages = (PAIRS.time.max() - PAIRS.time) / (PAIRS.time.max() - PAIRS.time.min())
    r, n = (0.5 ** (ages / share)).groupby(PAIRS["item"]).sum(), PAIRS.groupby("item").size()
    rho = r.sum() / n.sum()
    return (r + 2 * rho) / ((n + 2) * rho)


def test_scores_are_the_models_times_a_power_of_the_trend():
    model = Trending(EASE(), 0.04, 0.75).fit(LOG)
    np.testing.assert_allclose(model.trend_, trend := trend_by_hand(0.04))
    every = EASE().fit(LOG).recommend(n=10**6)
    every["score"] *= every["item"].map(trend) ** 0.75
    best = every.sort_values(["user", "score"], ascending=[True, False]).groupby("user").head(5)
    for lists in model.recommend(n=5), model.recommend(X=LOG, n=5):
        np.testing.assert_allclose(lists.score, best.score)
        assert lists["item"].tolist() == best["item"].tolist()


@pytest.mark.parametrize("given", ["14 days", timedelta(14), pd.Timedelta("336h")])
def test_a_half_life_may_be_a_duration_and_is_saved(given, tmp_path):
    model = Trending(half_life=given, power=1).fit(LOG)
    share = pd.Timedelta(days=14) / (PAIRS.time.max() - PAIRS.time.min())
    np.testing.assert_allclose(model.trend_, trend_by_hand(share))
    model.save(tmp_path / "model")
    loaded = itemfair.load(tmp_path / "model")
    pd.testing.assert_series_equal(loaded.trend_, model.trend_)
    pd.testing.assert_frame_equal(loaded.recommend(), model.recommend())
    assert loaded.fit(loaded.interactions_).half_life_ == pytest.approx(share)


def test_the_choice_is_the_best_of_separate_fits_on_all_but_the_latest_part():
    past, latest = split(LOG, "time")
    found = {
        pair: evaluate(Trending(EASE(), *pair).fit(past).recommend(n=20), latest, train=past)
        for pair in product([0.01, 0.02, 0.04, 0.08, 0.16], [0, 0.25, 0.5, 0.75, 1])
    }
    ndcg, model = {k: v.metrics.ndcg[0] for k, v in found.items()}, Trending().fit(LOG)
    assert ndcg[model.half_life_, model.power_] >= max(ndcg.values()) - 2e-4 > ndcg[0.01, 0]
    assert Trending(half_life=0.3).fit(LOG).half_life_ == 0.3
    assert Trending(power=0.1).fit(LOG).power_ == 0.1
    assert Trending(power=1).fit(LOG).half_life_ == max(
        (life for life, _ in ndcg), key=lambda life: ndcg[life, 1]
    )


@pytest.mark.parametrize("seed", range(8))
def test_on_shuffled_times_the_plain_model_is_kept(seed):
    table = ratings(users=300, items=120, draws=9000).to_frame() if seed % 2 else PAIRS
    table = table.assign(time=np.random.default_rng(seed).permutation(LOG.time)[: len(table)])
    model, asked = Trending().fit(table), {"users": [0, 1, -5], "unknown": "popular"}
    assert model.power_ == 0
    pd.testing.assert_frame_equal(model.recommend(**asked), EASE().fit(table).recommend(**asked))


def test_no_row_after_a_cut_changes_a_setting_or_a_score():
    later = LOG.time >= day(110)
    other = LOG.assign(item=LOG["item"].mask(later, LOG["item"] % 7))
    other = pd.concat([other, LOG[later].assign(time=day(900))])
    one, two = (Balanced(n=5).fit(split(each, at=day(110))[0]) for each in (LOG, other))
    assert one.estimator_.power_ > 0
    assert one.strength_ == two.strength_
    pd.testing.assert_frame_equal(one.recommend(), two.recommend())


def test_the_validation_of_a_budget_takes_no_part_in_the_trend_that_it_judges():
    class Watched(EASE):
        def _fit(self, data):
            ends.append(data.times.max())
            super()._fit(data)

    ends = []
    Balanced(Trending(Watched()), n=5).fit(LOG)
    past = split(LOG, "time")[0]
    assert ends[:2] == [split(past, "time")[0].times.max(), past.times.max()]


def test_users_with_no_history_get_recent_best_sellers():
    recent = (PAIRS.groupby("item").size() * trend_by_hand(0.02)).nlargest(5).index.tolist()
    for inner in EASE(), MostPopular():
        model = Trending(inner, 0.02, 0.5)
        for each in model, Balanced(model, strength=0, n=5):
            assert each.fit(LOG).recommend([-1], 5, unknown="popular")["item"].tolist() == recent
    assert min(recent) >= 200 > PAIRS["item"].value_counts().index[:5].min()


def test_scores_with_no_natural_zero_are_shifted_and_masks_stay_last():
    def lists(n=5, **moved):
        return Trending(Moved(**moved), 0.04, 0.5).fit(LOG).recommend(n=n)

    every = EASE().fit(LOG).recommend(n=10**6).query("item > 0")
    every["score"] -= every.groupby("user").score.transform("min")
    every["score"] *= every["item"].map(trend_by_hand(0.04)) ** 0.5
    best = every.sort_values(["user", "score"], ascending=[True, False]).groupby("user").head(5)
    for by, mask in product([4, -4], [-1e4, -np.inf]):
        np.testing.assert_allclose(lists(by=by, mask=mask).score, best.score, atol=1e-6)
    weak = lists(10**6, mask=-1e4).groupby("user")["item"].last()
    assert (weak.drop(LOG.user[LOG["item"] == 0]) == 0).all()


def test_a_weak_trend_never_lifts_a_negative_score():
    plain = EASE(5).fit(LOG).recommend(3, 10**6).set_index("item").score
    found = Trending(EASE(5), 0.04, 1).fit(LOG).recommend(3, 10**6).set_index("item").score
    below = plain.index[plain < -1e-3]
    assert len(below) > 20
    np.testing.assert_allclose(found[below], plain[below])


def test_balanced_follows_the_trend_only_where_there_are_times(tmp_path):
    train, test = split(LOG, at=day(136))
    model = Balanced(n=5).fit(train)
    model.save(tmp_path / "model")
    plain = Balanced(n=5).fit(train.to_frame().drop(columns="timestamp"))
    assert type(plain.estimator_) is EASE
    assert type(Balanced(n=5).fit(LOG.assign(time=day(0))).estimator_) is EASE
    lists = {"plain": plain.recommend(), "trend": itemfair.load(tmp_path / "model").recommend()}
    found = evaluate(lists, test, train=train, n=5).metrics
    assert found.ndcg[1] > 2 * found.ndcg[0]
    assert found.young_exposure_share[1] > found.young_test_share[1] / 2


def test_a_log_of_two_days_keeps_the_plain_model():
    two_days = LOG.assign(time=np.where(LOG.index % 2, day(0), day(1)))
    assert Balanced(strength=1, n=5).fit(two_days).estimator_.power_ == 0


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (Trending(), LOG[["user", "item"]], "when each interaction happened. Give a column"),
        (Trending(), np.eye(3), "when each interaction happened"),
        (Trending(), LOG.assign(time=day(0)), "all have the same time"),
        (Trending(), LOG.assign(time="soon"), "'soon' for its time"),
        (Trending(Balanced()), LOG, r"Balanced\(Trending"),
        (Trending(EASE), LOG, "wraps an itemfair model"),
        (Trending(power=-1), LOG, "power must be"),
        *((Trending(half_life=x), LOG, "14 days") for x in (14, 0, "14", "soon", "-3 days", [1])),
    ],
)
def test_misuse_is_explained(model, data, message):
    with pytest.raises(ItemfairError, match=message):
        model.fit(data)
