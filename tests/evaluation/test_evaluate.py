import doctest
import re
import warnings
from collections import Counter
from itertools import combinations, product
from math import log2

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, for_seeds, ratings
from scipy import sparse, stats

import itemfair
from itemfair import ItemfairError, ItemfairWarning, evaluate, split
from itemfair.arrays import as_sparse
from itemfair.metrics import exposure
from itemfair.metrics.lists import METRICS, Outcome
from itemfair.metrics.ranking import held

pytestmark = pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")


def pairs(rng, users, items, count):
    chance = 1 / np.arange(1, len(items) + 1)
    drawn = {
        "user": rng.choice(users, count),
        "item": rng.choice(items, count, p=chance / chance.sum()),
    }
    return pd.DataFrame(drawn).drop_duplicates()


def ragged(rng, users, items, longest=8):
    """Return lists of uneven length, in shuffled rows."""
    rows = [
        (user, item, rank)
        for user in users
        for rank, item in enumerate(rng.permutation(items)[: rng.integers(1, longest + 1)], 1)
    ]
    return pd.DataFrame(rows, columns=["user", "item", "rank"]).sample(frac=1, random_state=rng)


def case(rng):
    """Return lists, test and train, each with users and items that the others lack."""
    train, test = pairs(rng, range(30), range(20), 150), pairs(rng, range(5, 35), range(3, 24), 90)
    return ragged(rng, range(2, 38), range(26)), test, train


def as_sets(table):
    return {user: set(rows["item"]) for user, rows in table.groupby("user")}


def brute_gini(values):
    return sum(abs(a - b) for a in values for b in values) / (2 * len(values) * sum(values))


def brute_force(lists, test, train, n, extra=()):
    """Return the metrics and counts, and each item's exposure, hits and test entries."""
    wanted, seen = as_sets(test), as_sets(train)
    catalogue = sorted({*train["item"], *test["item"], *extra})
    new = [i for i in catalogue if i not in set(train["item"])]
    given = {u: list(rows.sort_values("rank")["item"][:n]) for u, rows in lists.groupby("user")}
    top = {u: items for u, items in given.items() if u in wanted or u in seen}
    popularity = {i: sum(i in items for items in seen.values()) for i in catalogue}
    head = sorted(popularity.values(), reverse=True)[: max(1, len(catalogue) // 5)]
    tail = [i for i in catalogue if popularity[i] < min(head)]
    shown = {i: sum(i in items for items in top.values()) for i in catalogue}
    weighted = [sum(1 / log2(t.index(i) + 2) for t in top.values() if i in t) for i in catalogue]
    hits = {i: sum(i in top.get(u, ()) for u in wanted if i in wanted[u]) for i in catalogue}
    chosen = {i: sum(i in items for items in wanted.values()) for i in catalogue}

    def ndcg(user):
        gain = sum(1 / log2(k + 2) for k, i in enumerate(top.get(user, ())) if i in wanted[user])
        return gain / sum(1 / log2(k + 2) for k in range(min(n, len(wanted[user]))))

    def light():
        """Take four copies of each user, and give each the mean NDCG of those tied with them."""
        sizes = sorted(len(seen[u]) for u in wanted if u in seen)
        tied = {k: np.mean([ndcg(u) for u in wanted if len(seen.get(u, ())) == k]) for k in sizes}
        return np.mean([tied[k] for k in np.repeat(sizes, 4)[: len(sizes)]])

    places = sum(shown.values())
    metrics = {
        "ndcg": np.mean([ndcg(u) for u in wanted]),
        "recall": np.mean([len(wanted[u] & {*top.get(u, ())}) / len(wanted[u]) for u in wanted]),
        "gini": brute_gini(shown.values()),
        "gini_weighted": brute_gini(weighted),
        "coverage": np.mean([count > 0 for count in shown.values()]),
        "average_popularity": sum(shown[i] * popularity[i] for i in catalogue) / places,
        "long_tail_share": sum(shown[i] for i in tail) / places,
        "items_hit": sum(count > 0 for count in hits.values()),
        "tail_recall": sum(hits[i] for i in tail) / sum(chosen[i] for i in tail),
        "hits": sum(hits.values()),
        "ndcg_light": light(),
        "new_items": len(new),
        "new_item_exposure": sum(shown[i] for i in new),
        "new_item_hits": sum(hits[i] for i in new),
        "test_users": len(wanted),
        "lists": len(top),
        "users_without_list": len(wanted.keys() - top.keys()),
        "users_without_history": len(wanted.keys() - seen.keys()),
        "test_in_train": len(test.merge(train)),
        "short_lists": sum(len(items) < n for items in top.values()),
        "seen_items": sum(len({*top[u]} & seen.get(u, set())) for u in top),
        "unknown_users": len(given) - len(top),
        "unknown_items": len({i for items in given.values() for i in items} - {*catalogue}),
    }
    return metrics, pd.DataFrame({"exposure": shown, "hits": hits, "test_entries": chosen})


@for_seeds(15)
def test_metrics_counts_and_items_match_brute_force(rng):
    lists, test, train = case(rng)
    lists, n = lists[lists.user != test.user.iloc[0]], int(rng.choice([1, 3, 5, 8, 10**9]))
    extra = rng.permutation(30)[: rng.integers(12)]
    expected, items = brute_force(lists, test, train, n, extra)
    result = evaluate(lists, test, train=train, n=n, catalogue=extra.astype(str))
    assert result.metrics.iloc[0][list(expected)].to_dict() == pytest.approx(expected)
    assert result.items.set_index("item")[list(items)].to_dict() == items.to_dict()
    assert METRICS.keys() - expected.keys() == {"gini_normalised"}


@for_seeds(8)
def test_groups_match_brute_force(rng):
    lists, test, train = case(rng)
    groups = {i: list(rng.permutation([*"abcd"])[: rng.integers(3)]) for i in range(1, 40)}
    items = brute_force(lists, test, train, 5, groups)[1].assign(catalogue=1)
    own = {i: groups.get(i) or ["(no group)"] for i in items.index}
    result = evaluate(lists, test, train=train, n=5, groups=groups)
    table = result.groups.set_index("group")
    assert set(table.index) == {name for names in own.values() for name in names}
    columns = {
        "catalogue": "catalogue",
        "test": "test_entries",
        "exposure": "exposure",
        "hit": "hits",
    }
    for name, row in table.iterrows():
        members = [i for i in own if name in own[i]]
        assert (row["items"], row.never_shown) == (len(members), sum(items.exposure[members] == 0))
        for share, column in columns.items():
            total = sum(items[column][i] / len(own[i]) for i in members)
            assert row[f"{share}_share"] == pytest.approx(total / items[column].sum())
    named = table.exposure_share.drop("(no group)")
    assert result.metrics.group_gini[0] == pytest.approx(brute_gini(named))
    assert result.metrics.largest_group_share[0] == pytest.approx(named.max())
    thirds = result.items.groupby("popularity_group").exposure.sum() / items.exposure.sum()
    assert result.popularity.set_index("group").exposure_share.to_dict() == pytest.approx(
        dict(thirds)
    )


@pytest.mark.parametrize("lengths", [(2, 2, 2), (1, 2, 3), (3, 1), (1, 1, 1, 1)])
def test_normalised_gini_spans_all_possible_lists(lengths):
    every = product(*(combinations(range(4), length) for length in lengths))
    counts = [np.bincount(sum(lists, ()), minlength=4) for lists in every]
    ginis = np.array([brute_gini(each) for each in counts])
    ours = [exposure.normalised_gini(each, np.array(lengths)) for each in counts]
    np.testing.assert_allclose(ours, (ginis - ginis.min()) / np.ptp(ginis), atol=1e-12)


def test_normalised_gini_follows_the_published_bounds():
    m, n, k, rng = 7, 11, 3, np.random.default_rng(0)
    counts = exposure.exposure(np.array([rng.permutation(n)[:k] for _ in range(m)]), n)
    least = (n - k * m % n) * (k * m % n) / (n * k * m)
    expected = (exposure.gini(counts) - least) / (1 - k / n - least)
    assert exposure.normalised_gini(counts, np.full(m, k)) == pytest.approx(expected)
    assert np.isnan(exposure.normalised_gini(np.array([1, 1, 0]), np.array([2])))


@for_seeds(5)
def test_metrics_match_rectools(rng):
    theirs = pytest.importorskip("rectools.metrics")
    names = {"user": "user_id", "item": "item_id"}
    train, test = pairs(rng, range(30), range(20), 400), pairs(rng, range(33), range(22), 90)
    catalogue = sorted({*train["item"], *test["item"]})
    lists = pd.DataFrame(
        [(u, i, k) for u in range(30) for k, i in enumerate(rng.permutation(catalogue)[:7], 1)],
        columns=["user", "item", "rank"],
    )
    lists, test, train = (table.rename(columns=names) for table in (lists, test, train))
    metrics = {
        "ndcg": theirs.NDCG(5, divide_by_achievable=True),
        "recall": theirs.Recall(5),
        "average_popularity": theirs.AvgRecPopularity(5),
        "coverage": theirs.CatalogCoverage(5, normalize=True),
    }
    expected = theirs.calc_metrics(metrics, lists, test, train, catalogue)
    ours = evaluate(lists, test, train=train, n=5).metrics.iloc[0]
    assert ours[list(metrics)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("items", [50, 100_000], ids=["one block", "several"])
def test_hits_are_the_listed_entries_that_are_stored(items):
    rng = np.random.default_rng(0)
    some = np.array([0, 1, items - 2, items - 1])
    stored = rng.random((101, 4)) < 0.5
    rows, columns = stored.nonzero()
    X = sparse.csr_array((np.zeros(len(rows)), (rows, some[columns])), shape=(101, items))
    places = rng.integers(-1, 4, size=(101, 6))
    expected = np.take_along_axis(stored, places, axis=1) & (places >= 0)
    np.testing.assert_array_equal(held(np.append(some, -1)[places], X), expected)


def test_the_examples_in_the_docs():
    relevant = as_sparse([[0, 1, 0, 1, 0], [1, 0, 0, 0, 0]])
    lists, popularity = np.array([[0, 1], [0, 2]]), np.array([10, 4, 2, 1, 1])
    scores = Outcome(lists, relevant, popularity, history=np.array([1, 3])).scores()
    page = (ROOT / "docs/metrics.md").read_text("utf-8")
    stated = re.findall(r"^\| `(\w+)` .* ([\d.]+) \|$", page, re.MULTILINE)
    assert scores == pytest.approx({key: float(value) for key, value in stated}, abs=5e-4)


def test_the_manual_runs():
    page = str(ROOT / "docs/evaluating.md")
    failed, attempted = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert attempted > 10
    assert not failed


def test_differences_are_paired_by_user():
    rng = np.random.default_rng(0)
    train, test = pairs(rng, range(400), range(20), 3000), pairs(rng, range(400), range(20), 1200)
    systems = {name: ragged(rng, range(400), range(20)) for name in "ab"}
    result = evaluate(systems, test, train=train, n=8)
    a, b = (row for _, row in result.metrics.iterrows())
    for key in "ndcg", "recall", "tail_recall", "hits", "items_hit":
        assert b[f"{key}_difference"] == pytest.approx(b[key] - a[key])

    hits = {name: test.merge(lists, how="left")["rank"].notna() for name, lists in systems.items()}
    gain, user = hits["b"].to_numpy(int) - hits["a"].to_numpy(int), test.user.to_numpy()
    interval = stats.ttest_1samp(pd.Series(gain).groupby(user).mean(), 0).confidence_interval()
    assert (b.recall_difference_low, b.recall_difference_high) == pytest.approx(interval)

    gains = pd.Series(gain).groupby(user).sum()
    interval = np.multiply(stats.ttest_1samp(gains, 0).confidence_interval(), len(gains))
    assert (b.hits_difference_low, b.hits_difference_high) == pytest.approx(interval)

    tail = test["item"].isin(result.items["item"][result.items.long_tail]).to_numpy()
    sums = pd.DataFrame({"gain": gain * tail, "wanted": tail}).groupby(user).sum().to_numpy()
    resampled = sums[rng.integers(len(sums), size=(4000, len(sums)))].sum(axis=1)
    low, high = np.quantile(resampled[:, 0] / resampled[:, 1], [0.025, 0.975])
    ours = b.tail_recall_difference_low, b.tail_recall_difference_high
    assert ours == pytest.approx((low, high), abs=0.05 * (high - low))


def test_systems_with_no_user_in_common_are_judged_on_their_own():
    rng = np.random.default_rng(0)
    train, test = pairs(rng, range(200), range(20), 1500), pairs(rng, range(200), range(20), 600)
    systems = {
        "a": ragged(rng, range(170), range(20)),
        "b": ragged(rng, range(170, 195), range(20)),
    }
    result, recalls = evaluate(systems, test, train=train, n=8), []
    for (_, row), lists in zip(result.metrics.iterrows(), systems.values(), strict=True):
        own = test[test.user.isin(lists.user)]
        expected = brute_force(lists, own, train, 8)[0]
        assert row[list(expected)].to_dict() == pytest.approx(expected)
        recalls.append(own.merge(lists, how="left")["rank"].notna().groupby([*own.user]).mean())
    welch = stats.ttest_ind(*recalls[::-1], equal_var=False).confidence_interval()
    assert (row.recall_difference_low, row.recall_difference_high) == pytest.approx(welch)
    assert not row.paired
    assert np.isnan([row.hits_difference, row.items_hit_difference]).all()
    assert sum("unpaired" in note for note in result.notes) == 2

    systems["b"] = ragged(rng, range(160, 195), range(20))
    row = evaluate(systems, test, train=train, n=8).metrics.iloc[1]
    assert row.paired
    assert row.ndcg == pytest.approx(brute_force(systems["b"], test, train, 8)[0]["ndcg"])


def test_predictions_for_the_test_pairs_are_refused():
    rng = np.random.default_rng(0)
    train, test = pairs(rng, range(99), range(300), 900), pairs(rng, range(99), range(300), 500)
    test = test.assign(rating=rng.integers(3, size=len(test)))
    predictions = test.assign(prediction=rng.random(len(test)))
    for lists, kept_back in [
        (predictions, test),
        (predictions[predictions["item"].isin(train["item"])], test),
        (predictions, test[test.rating > 0]),
    ]:
        with pytest.raises(ItemfairError, match="not top-n lists"):
            evaluate(lists, kept_back, train=train, n=2)


@for_seeds(5)
def test_a_trec_run_scores_as_ir_measures_scores_it(tmp_path_factory, rng):
    theirs = pytest.importorskip("ir_measures")
    train, test = pairs(rng, range(30), range(20), 200), pairs(rng, range(30), range(20), 90)
    lists = ragged(rng, range(30), range(20), 12)
    scores = rng.permutation(len(lists)) / 8
    rows = zip(lists.itertuples(index=False), scores, strict=True)
    run, qrels = (tmp_path_factory.mktemp("trec") / name for name in ("run", "qrels"))
    run.write_text("".join(f"{u} Q0 {i} {k} {score} mine\n" for (u, i, k), score in rows))
    qrels.write_text("".join(f"{u} 0 {i} 1\n" for u, i in test.itertuples(index=False)))
    measures = theirs.nDCG @ 5, theirs.R @ 5
    judged = theirs.read_trec_qrels(str(qrels)), theirs.read_trec_run(str(run))
    expected = theirs.calc_aggregate(measures, *judged)
    ours = evaluate(run, qrels, train=train, n=5).metrics.iloc[0]
    assert [ours.ndcg, ours.recall] == pytest.approx([expected[key] for key in measures])


@for_seeds(8)
def test_breaches_match_brute_force(rng):
    lists, test, train = case(rng)
    groups = {i: "abc"[rng.integers(3)] for i in range(20)}
    floor, cap, percent = rng.integers(1, 12), rng.integers(8), rng.integers(15, 40)
    limits = [{"item": i, "at_least": floor} for i in (3, 25, 99)] + [{"item": 4, "at_most": cap}]
    limits += [{"group": name, "at_most": f"{percent}%"} for name in "ab"]
    rules = {"max_per_group": 2, "limits": limits, "exclude": [0, 24, 98], "catalogue": [25, 99]}
    result = evaluate(lists, test, train=train, n=5, groups=groups, **rules)

    top = lists[lists["rank"] <= 5].assign(group=lambda rows: rows["item"].map(groups))
    places = Counter([*top["item"], *top.group])
    most = len(top) * percent // 100
    expected = [("exclude", i, places[i], 0) for i in (0, 24) if places[i]]
    expected += [("at_least", i, places[i], floor) for i in (3, 25, 99) if places[i] < floor]
    expected += [("at_most", 4, places[4], cap)] * int(places[4] > cap)
    expected += [("at_most", name, places[name], most) for name in "ab" if places[name] > most]
    crowded = top.value_counts(["user", "group"])
    expected += [("max_per_group", *key, count, 2) for key, count in crowded[crowded > 2].items()]
    found = [tuple(row.dropna()[1:]) for _, row in result.breaches.iterrows()]
    assert Counter(found) == Counter(expected)
    assert result.metrics.breaches[0] == len(expected)


def test_lists_that_obey_the_rules_have_no_breach():
    lists, test, train = case(np.random.default_rng(0))
    genres = dict.fromkeys(range(26), "a|b")
    result = evaluate(lists[lists["item"] != 3], test, train=train, groups=genres, exclude=[3])
    assert result.metrics.breaches[0] == len(result.breaches) == 0
    with pytest.raises(ItemfairError, match="each item in one group"):
        evaluate(lists, test, train=train, groups=genres, max_per_group=1)


def test_a_catalogue_of_other_ids_is_refused():
    lists, test, train = case(np.random.default_rng(0))
    with pytest.raises(ItemfairError, match=r"Only 0 of .* in the catalogue.*'p0'"):
        evaluate(lists, test, train=train, catalogue=[f"p{i}" for i in range(30)])


def test_a_catalogue_that_is_mostly_unsold_still_has_a_tail():
    assert exposure.long_tail(np.array([3] + [0] * 19)).sum() == 19


def test_one_huge_list_with_a_huge_n_stops_cleanly(monkeypatch):
    lists, test, train = case(np.random.default_rng(0))
    huge = pd.DataFrame({"user": 1, "item": range(5000), "rank": range(5000)})
    monkeypatch.setattr("itemfair.capacity.available_memory", lambda: 10**6)
    with pytest.raises(ItemfairError, match="smaller n"):
        evaluate(pd.concat([lists, huge]), test, train=train, n=5000, catalogue=range(5000))


def test_every_form_of_the_same_data_gives_the_same_metrics(tmp_path):
    train, test = split(ratings())
    frame = itemfair.VanillaPCA(3).fit(train).recommend(n=5)
    expected = evaluate(frame, test, train=train, n=5).metrics
    ids = train.items.get_indexer(frame["item"]).reshape(-1, 5)
    arrays = ids, frame.score.to_numpy().reshape(-1, 5)
    tables = {"lists": frame, "train": train.to_frame(), "test": test.to_frame()}
    for name, table in tables.items():
        table.to_csv(tmp_path / name, index=False)
    floats = frame.astype({"user": float, "item": float})
    for lists, kept_back, known in [
        (arrays, test, train),
        (ids, test.matrix, train.matrix),
        (arrays, test.matrix.toarray(), train),
        (frame, test, train.matrix),
        (frame.groupby("user")["item"].agg(list).to_dict(), test, train),
        (frame.sample(frac=1, random_state=0), tables["test"], tables["train"]),
        (floats, tmp_path / "test", tables["train"]),
        (tmp_path / "lists", tables["test"], tmp_path / "train"),
    ]:
        pd.testing.assert_frame_equal(
            evaluate(lists, kept_back, train=known, n=5).metrics, expected
        )


def test_a_repeated_pair_counts_once_at_its_largest_value():
    lists, test, train = case(np.random.default_rng(0))
    again = [pd.concat([part.assign(rating=r) for r in (-5, 2, 0)]) for part in (test, train)]
    expected = evaluate(lists, test, train=train).metrics
    pd.testing.assert_frame_equal(evaluate(lists, again[0], train=again[1]).metrics, expected)


def test_a_training_value_of_0_or_less_is_no_choice():
    lists, test, train = case(np.random.default_rng(0))
    returned = pd.concat([train.assign(rating=1), test[test["item"] < 15].assign(rating=-1)])
    expected = evaluate(lists, test, train=train).metrics
    pd.testing.assert_frame_equal(evaluate(lists, test, train=returned).metrics, expected)


def test_each_doubt_is_a_warning_and_clean_input_has_none():
    train = pd.DataFrame({"user": [1, 1, 2], "item": [*"abb"]})
    test = pd.DataFrame({"user": [1, 2], "item": [*"ca"]})
    lists = pd.DataFrame({"user": [1, 2], "item": [*"cc"], "rank": 1})
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert evaluate(lists, test, train=train, n=1).metrics.recall[0] == 0.5

    test = pd.DataFrame({"user": [1, 1, 2, 3], "item": [*"cbac"], "rating": [1, 1, 0, 1]})
    lists = pd.DataFrame({"user": [1, 1, 2, 9], "item": [*"a{ca"], "rank": [1, 2, 1, 1]})
    with pytest.warns(ItemfairWarning) as caught:
        result = evaluate({"mine": lists}, test, train=train, n=2)
    assert tuple(str(warning.message) for warning in caught) == result.notes
    for phrase in [
        "no history in the training data: 1 of 2",
        "also in the training data: 1 of 3",
        "not above 0: 1",
        "mine: Test users with no list: 1 of 2",
        "mine: Lists shorter than 2: 1",
        "already seen: 1",
        "1, such as 9",
        "1, such as '{'",
    ]:
        assert any(phrase in note for note in result.notes), phrase


def test_ids_that_do_not_match_are_refused_with_examples():
    lists, test, train = case(np.random.default_rng(0))
    bought = test.assign(event="purchase")
    for bad, kept_back, message in [
        (lists.assign(user="u" + lists.user.astype(str)), test, "users are in neither.*'u10'"),
        (lists.assign(item=lists["item"] + 1000), test, "items are in neither.*1000"),
        (lists, test.assign(user=test.user + 1000), "No test user has a list.*100"),
        (lists, test.assign(item=test["item"] + 1000), "Few of the test items.*1003"),
        (lists, test.assign(rating=0), "no value above 0"),
        (lists, pd.concat([test, test.astype(str)]), "both as numbers and as text"),
        (lists, pd.concat([test] * 30 + [test.assign(item=np.nan)]), "has no item id"),
        (lists, pd.concat([test] * 30 + [test.assign(user="NA")]).astype(str), "has no user id"),
        (lists, pd.concat([bought] * 30 + [test.assign(event="impression")]), "'event'"),
        (np.array([[0, 1]]), test, "positions in the training matrix"),
        ({"b": lists.drop(columns="rank")}, test, "b: No rank or score"),
        ({}, test, "at least one"),
    ]:
        with pytest.raises(ItemfairError, match=message):
            evaluate(bad, kept_back, train=train)
    with pytest.raises(ItemfairError, match="a row for each user"):
        evaluate(np.array([[0, 1]]), np.eye(3), train=1 - np.eye(3))
    with pytest.raises(ItemfairError, match="whole number"):
        evaluate(lists, test, train=train, n=0)
