"""Young items and reorders, counted by hand. All data here is synthetic."""

import warnings

import numpy as np
import pandas as pd
import pytest
from changing_shop import day, orders

from itemfair import EASE, ItemfairError, ItemfairWarning, evaluate, split
from itemfair.report.evaluation import as_text, evaluation_page

LOG = orders(users=60, weeks=10, draws=300)
BEFORE, AFTER = LOG[LOG.time < day(60)], LOG[LOG.time >= day(60)]


def pairs(table):
    return set(zip(table.user, table["item"], strict=True))


@pytest.mark.parametrize("as_table", [False, True])
def test_young_items_first_sold_in_the_last_fifth_of_the_training_period(as_table):
    train, test = split(LOG, at=day(60))
    lists = EASE(5).fit(train).recommend(n=20)
    result = evaluate(lists, test, train=BEFORE if as_table else train)
    times = BEFORE.groupby(["user", "item"]).time.min()
    first = times.groupby("item").min()
    young = first.index[first >= times.min() + 0.8 * (times.max() - times.min())]
    row, wanted = result.metrics.iloc[0], test.to_frame()
    assert set(result.items["item"][result.items.young]) == set(young)
    assert row.young_items == len(young)
    assert row.young_exposure_share == pytest.approx(lists["item"].isin(young).mean())
    assert row.young_test_share == pytest.approx(wanted["item"].isin(young).mean())
    assert row.young_hits == len(pairs(lists[lists["item"].isin(young)]) & pairs(wanted)) > 0
    assert "Young items' share of places" in as_text(result)
    assert "<em>young</em>" in evaluation_page(result)


def test_without_times_no_item_is_young():
    train, test = split(LOG[["user", "item"]])
    result = evaluate(EASE().fit(train).recommend(n=20), test, train=train)
    assert result.metrics.filter(regex="young|reorder").columns.empty


def test_kept_repeats_are_hits_of_their_own_kind():
    train, test = split(LOG, at=day(60), keep_repeats=True)
    assert (pairs(train.to_frame()), pairs(test.to_frame())) == (pairs(BEFORE), pairs(AFTER))
    assert test.times.min() >= day(60).timestamp()
    lists = EASE().fit(train).recommend(n=20, keep_seen=True)
    with warnings.catch_warnings(action="error", category=ItemfairWarning):
        result = evaluate(lists, test, train=train)
    row, hits = result.metrics.iloc[0], pairs(lists) & pairs(AFTER)
    assert row.reorder_hits == len(hits & pairs(BEFORE)) > 0
    assert row.discovery_hits == len(hits - pairs(BEFORE)) > 0
    assert "are reorders" in evaluation_page(result)


@pytest.mark.parametrize("by", ["time", "last"])
def test_keeping_repeats_changes_only_the_test_part(by):
    (train, test), (same, more) = (split(LOG, by, keep_repeats=keep) for keep in (False, True))
    pd.testing.assert_frame_equal(train.to_frame(repeats=True), same.to_frame(repeats=True))
    added = pairs(more.to_frame()) - pairs(test.to_frame())
    assert added <= pairs(train.to_frame())
    assert len(added) == test.notes["later_repeats"] > 0


def test_a_return_is_no_reorder_and_a_random_split_has_none():
    log = LOG.assign(value=np.where(LOG.duplicated(["user", "item"]), -1, 1))
    log = log.assign(time=log.time.mask(log.value < 0, day(69)))
    train, test = split(log, at=day(60), keep_repeats=True)
    assert not pairs(train.to_frame()) & pairs(test.to_frame())
    with pytest.raises(ItemfairError, match="keep_repeats needs a split by 'time'"):
        split(LOG, "random", keep_repeats=True)
