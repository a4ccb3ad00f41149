"""A shop's rules in an audit's trials, and the effects that it reports. All data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds
from scipy import stats

from itemfair import Interactions, ItemfairError, split
from itemfair.arrays import as_sparse
from itemfair.audit.effects import effects
from itemfair.audit.inputs import read_options
from itemfair.audit.options import AuditOptions, unsold
from itemfair.metrics.lists import Outcome
from itemfair.reading.catalogue import match_catalogue

ITEMS = pd.Index(["a", "b", "c"])


def shop(folder, files, **given):
    for key, text in files.items():
        (folder / key).write_text(text)
    read_options(given | {key: str(folder / key) for key in files}, ITEMS).save(folder / "kept")
    return AuditOptions.load(folder / "kept")


@for_seeds(20)
def test_sold_since_looks_back_equally_far_from_a_cut_and_never_past_it(rng):
    rows = pd.DataFrame(rng.integers([8, 30, 100], size=(200, 3)), columns=["user", "item", "day"])
    data = Interactions.from_columns(rows.user, rows["item"], np.ones(200), rows.day)
    sample = data.select(data.users < 5, np.full(len(data.items), True))
    last_sold = pd.Series(data.last_sold(), data.items)
    found = unsold(rows.day.max() - 20, last_sold, data, {"test": split(sample, at=60)})

    def idle(end):
        latest = rows[rows.day <= end].groupby("item").day.max()
        return list(latest.index[latest < end - 20])

    assert found["delivery"] == idle(rows.day.max())
    assert found["test"] == idle(rows.query("user < 5 and day < 60").day.max())
    with pytest.raises(ItemfairError, match="Nothing has sold since"):
        unsold(100, last_sold, data, {})


def test_a_trial_scales_places_and_keeps_shares_and_an_item_with_a_floor():
    limits = pd.DataFrame({"item": ["a", "b"], "at_least": ["40", ""], "at_most": ["", "7.5%"]})
    options = AuditOptions(match_catalogue(ITEMS, limits=limits), unsold={"test": ["a", "c"]})
    rules = options.for_trial(ITEMS, "test", 0.25).rules
    assert [each.amount for each in rules.limits] == [10, 0.075]
    assert list(ITEMS[rules.excluded]) == ["c"]


def test_what_never_sold_joins_the_catalogue_unless_it_is_only_banned(tmp_path):
    files = {"groups": "item,seller\na,x\nb,x\nc,y\nd,z\n", "exclude": "b\nnowhere\n"}
    found = shop(tmp_path, files | {"limits": "item,at_least\nd,3\ne,3\n", "catalogue": "e\n"})
    assert list(found.catalogue.around(ITEMS).items) == list("abced")
    assert found.keywords()["catalogue"] == ["e", "d"]  # the groups are not passed on
    assert (found.one_each, found.keywords()["exclude"]) == (True, ["b", "nowhere"])


def test_items_in_several_groups_can_only_be_reported_on(tmp_path):
    files = {"groups": "item,genres\na,x|y\nb,x\nc,y\n"}
    assert not shop(tmp_path, files).one_each
    for given in {"across": "groups"}, {"max_per_group": 2}, {"shares": "equal"}:
        with pytest.raises(ItemfairError, match="each item in one group"):
            shop(tmp_path, files, **given)


@for_seeds(5)
def test_effects_agree_with_counting_by_hand(rng):
    wanted, history = rng.random((40, 20)) < 0.15, rng.permutation(40) + 1
    wanted[:, 0] = True
    counts, sellers = np.arange(20, 0, -1), np.arange(20) // 4  # the head is the first seller's
    lists = [np.argsort(rng.random((40, 20)))[:, :3] for _ in range(2)]
    plain, new = (Outcome(each, as_sparse(wanted), counts, history) for each in lists)
    found = effects(
        new, plain, match_catalogue(pd.RangeIndex(20), groups=pd.Series(sellers)).groups
    )

    def check(measure, before, after, scale):
        ends = stats.t.interval(
            0.95, len(after) - 1, (after - before).mean(), stats.sem(after - before)
        )
        expected = np.array([before.mean(), after.mean(), *ends]) * scale
        np.testing.assert_allclose(
            found.loc[measure, ["plain", "value", "low", "high"]], expected, atol=1e-9
        )

    hits = [np.take_along_axis(wanted, each, 1) for each in lists]
    head = [(hit & (each < 4)).sum(axis=1) for hit, each in zip(hits, lists, strict=True)]
    check("hits_head", *head, 40)
    check("hits_large_groups", *head, 40)
    check("hits_tail", hits[0].sum(axis=1) - head[0], hits[1].sum(axis=1) - head[1], 40)
    check("ndcg_light", plain.ndcg[history <= 10], new.ndcg[history <= 10], 1)
    check("ndcg_heavy", plain.ndcg[history > 30], new.ndcg[history > 30], 1)
    assert found.value["groups_hit"] == len(set(sellers[lists[1][hits[1]]]))
    assert found.value["items_hit"] == len(set(lists[1][hits[1]]))
