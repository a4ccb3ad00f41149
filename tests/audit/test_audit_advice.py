"""What an audit works out, without its workflow. All data here is synthetic."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ratings

from itemfair import EASE, Interactions, ItemfairError, item_auc, read_interactions
from itemfair.arrays import as_sparse
from itemfair.audit import grids
from itemfair.audit.advice import advise, by_item
from itemfair.audit.contest import choose_method
from itemfair.audit.diagnosis import answers, diagnose
from itemfair.audit.doubts import doubts
from itemfair.audit.inputs import read_data, read_options
from itemfair.audit.options import AuditOptions
from itemfair.audit.page import lead_in_words, long_tail
from itemfair.audit.preparing import filtered, sample_of
from itemfair.audit.recipe import advised_model, as_code, fitted
from itemfair.audit.settings import audit_settings
from itemfair.audit.trial import Trial
from itemfair.evaluation.holdout import split
from itemfair.pipeline.settings import defaults, is_default, resolved, validate
from itemfair.reading.catalogue import match_catalogue
from itemfair.registry import find
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.tuning.leaderboard import combine

SETTINGS = audit_settings(defaults(), [2, 8]) | {"list_length": 5}
DATA = ratings(users=400, items=150, draws=12_000)
FILES = {"groups": "sellers", "shares": "shares"}


def tuned(trial, methods=("most_popular", "random", "vanilla", "ease")):
    found = {key: trial.tune(find(key), trial.data.matrix.shape) for key in methods}
    found.setdefault("vanilla", replace(found["most_popular"], rows=pd.DataFrame()))
    metrics = combine([v.rows for v in found.values()], {k: v.test_ndcg for k, v in found.items()})
    return metrics, {key: each.setting for key, each in found.items()}


def chosen(metrics):
    return metrics[metrics.role == "chosen"].set_index("method")


def lead(metrics):
    return lead_in_words(*choose_method(metrics)["lead"])


def advice_for(trial, shop=None, methods=("most_popular", "ease")):
    return advise(
        trial,
        *tuned(trial, methods),
        len(trial.data.users),
        shop or read_options({}, trial.data.items),
    )


def dated(times):
    table = DATA.to_frame()
    return Interactions.from_columns(table.user, table["item"], table.value, times(table))


def test_the_advice_finds_takers_within_its_budget_and_the_test_part_tunes_nothing():
    trial = Trial(DATA, SETTINGS | {"max_loss": 0.08}, 0)
    found = advice_for(trial)
    rows = found.costs.set_index("system")
    assert list(rows.index) == ["plain", "1%", "2%", "5%", "advised", "10%"]
    assert (rows.validation_loss + rows.validation_error <= rows.max_loss)[1:].all()
    assert found.plan["reranking"]["objective"] == "takers"
    assert rows.items_hit["advised"] > rows.items_hit["plain"]
    same = ["ndcg", "gini", "items_hit"]
    own = chosen(tuned(trial)[0]).loc[found.plan["method"], same]
    assert list(rows.loc["plain", same]) == pytest.approx(list(own))
    effects = found.effects.query("system == 'advised'").set_index("measure")
    same = ["ndcg", "ndcg_light", "hits", "items_hit"]
    assert list(effects.value[same]) == pytest.approx(list(rows.loc["advised", same]))

    known, test = trial.task.parts["test"]
    trial.task.parts["test"] = known, test.multiply(np.arange(150) % 2).tocsr()
    trial.task.parts["test"][1].eliminate_zeros()
    assert list(advice_for(trial).costs.strength[:6]) == list(rows.strength)


@pytest.mark.parametrize(("max_loss", "why"), [(0.08, "budget"), (0.9, "takers")])
def test_a_re_ranking_that_the_test_refutes_is_not_delivered(max_loss, why):
    trial = Trial(DATA, SETTINGS | {"max_loss": max_loss}, 0)
    metrics, settings = tuned(trial, ["most_popular", "ease"])
    known = trial.task.parts["test"][0]
    lists = trial.task.candidates(EASE, settings["ease"], "test", 5).columns.reshape(-1, 5)
    wanted = np.zeros(known.shape)  # only what the plain lists hold
    np.put_along_axis(wanted, lists[:, 1:], 1, axis=1)
    trial.task.parts["test"] = known, as_sparse(wanted)
    found = advise(trial, metrics, settings, 400, read_options({}, trial.data.items))
    assert (found.plan["refuted"], found.plan["reranking"]) == (why, {"strength": 0})
    assert found.costs.set_index("system").strength["rejected"] > 0
    items = by_item(found.result, DATA.items)
    assert items.exposure_advised.equals(items.exposure_plain)


def test_a_leader_that_the_test_puts_below_the_most_popular_items_is_not_delivered():
    trial = Trial(DATA, SETTINGS, 0)
    metrics, settings = tuned(trial, ["most_popular", "ease"])
    found = advise(
        trial,
        metrics.assign(over_most_popular_low=-0.02, over_most_popular_high=-0.01),
        settings,
        400,
        read_options({}, trial.data.items),
    )
    assert (found.plan["leader"], found.plan["method"]) == ("ease", "most_popular")
    assert set(found.costs.method) == {"most_popular"}


def test_leaving_out_what_has_not_sold_has_a_price_of_its_own():
    trial, unsold = Trial(DATA, SETTINGS, 0), {part: [0] for part in ("validation", "test")}
    catalogue = match_catalogue(DATA.items, exclude=[1])
    rules = advice_for(trial, AuditOptions(catalogue, unsold=unsold)).rules.set_index("step")
    assert (rules.score[["exclude", "sold_since"]] > 0).all()


def test_groups_are_balanced_if_more_of_them_then_sell_or_if_asked():
    trial = Trial(DATA, SETTINGS | {"max_loss": 0.1}, 0)

    def across(groups, **given):
        catalogue = match_catalogue(trial.data.items, groups=pd.Series(groups))
        found = advice_for(trial, AuditOptions(catalogue, **given))
        return found.costs.set_index("system").across

    order = np.argsort(np.argsort(-DATA.matrix.sign().sum(axis=0), kind="stable"))
    one_giant = np.where(order % 10 == 9, order, 0)
    assert list(across(one_giant)[["advised", "across items"]]) == ["groups", "items"]
    assert across(one_giant, across="items")["advised"] == "items"
    assert across(order % 2)["advised"] == "items"
    assert across(order % 2, shares="equal")["advised"] == "groups"
    assert set(across([["a", "b"]] * 150)) == {"items"}


def test_users_with_no_history_are_counted_and_hide_no_gain():
    rng = np.random.default_rng(0)
    once = pd.DataFrame({"user": 400 + np.arange(900), "item": rng.integers(10, size=900)})
    table = pd.concat([DATA.to_frame(), once.assign(value=1)])
    trial = Trial(Interactions.from_columns(table.user, table["item"], table.value), SETTINGS, 0)
    counts = trial.counts["test"]
    assert 0.25 < counts["new"] / counts["users"] < 0.4
    assert counts["judged"] == counts["users"] - counts["new"] <= 400
    assert lead(tuned(trial)[0]) == "more accurate"


def test_a_clear_loss_is_called_one():
    independent = np.random.default_rng(0).random((600, 150)) < 3 / np.arange(4, 154)
    data = Interactions(as_sparse(independent), pd.RangeIndex(600), pd.RangeIndex(150))
    trial = Trial(data, SETTINGS | {"grid": {"rank": [32]}}, 0)
    assert lead(tuned(trial, ["most_popular", "vanilla"])[0]) == "less accurate"
    assert lead_in_words(-0.01, 0.01) == lead_in_words(np.nan, np.nan) == "unclear"


@pytest.mark.parametrize("by", ["time", "last"])
def test_nothing_is_learned_from_after_the_test_part(by):
    times = np.random.default_rng(0).permutation(DATA.matrix.nnz) + 1.0
    data = replace(DATA, times=times, matrix=DATA.matrix.copy())
    data.matrix.data = times
    trial = Trial(data, SETTINGS | {"split": by}, 0)
    (train, validation), (known, test) = trial.task.parts.values()
    axis = None if by == "time" else 1
    assert ((known.max(axis) > test.max(axis)) * 1).sum() == 0
    assert not set(test.data) & {*train.data, *validation.data}
    assert trial.split == by


def test_times_are_used_by_default_and_too_few_users_across_a_cut_leave_the_lists_plain():
    rng = np.random.default_rng(0)  # users come one after another
    trial = Trial(dated(lambda table: table.user + 30 * rng.random(len(table))), SETTINGS, 0)
    assert (trial.split, Trial(DATA, SETTINGS, 0).split) == ("time", "random")
    assert trial.counts["validation"]["judged"] < 50
    plan = advice_for(trial).plan
    assert (plan["reranking"], "stay plain: only" in plan["reason"]) == ({"strength": 0}, True)


def test_what_cannot_be_split_by_time_stops_and_is_not_split_at_random():
    with pytest.raises(ItemfairError, match="another --split"):
        Trial(dated(lambda table: table["item"]), SETTINGS, 0)
    with pytest.raises(ItemfairError, match=r"No validation part.*same time"):
        Trial(dated(lambda table: table.index % 5 == 0), SETTINGS, 0)
    unread = replace(DATA, notes={"time_problem": "Line 3 has no time."})
    with pytest.raises(ItemfairError, match=r"Line 3 has no time.*--split random"):
        Trial(unread, SETTINGS, 0)
    assert Trial(unread, SETTINGS | {"split": "random"}, 0).split == "random"


def test_rows_after_the_cut_help_nothing_past_the_filters():
    data = dated(lambda table: table.index * 7919 % 1000)
    trial = Trial(filtered(data, 15, 10), SETTINGS | {"at": 700}, 0)
    alone = filtered(split(data, at=700)[0], 15, 10).matrix
    known = trial.task.parts["test"][0]
    assert known.shape[0] == alone.shape[0] < len(trial.data.users)
    assert sorted(known.sum(axis=1)) == sorted(alone.sum(axis=1))


def test_a_sample_splits_by_time_as_its_own_rows_do():
    table = pd.concat([DATA.to_frame()] * 2, ignore_index=True)
    table["when"] = np.random.default_rng(0).random(len(table))

    def read(rows):
        return Interactions.from_columns(rows.user, rows["item"], rows.value, rows.when)

    sample = sample_of(filtered(read(table), 30, 15), 2000, np.random.default_rng(0))
    same = read(table[table.user.isin(sample.users) & table["item"].isin(sample.items)])
    for one, other in zip(split(sample, "time"), split(same, "time"), strict=True):
        pd.testing.assert_frame_equal(one.to_frame(), other.to_frame())
        np.testing.assert_array_equal(one.last_sold(), other.last_sold())


def test_charges_and_items_long_unsold_are_pointed_out_if_a_list_holds_them():
    names = ["Next Day Carriage", "CARRIAGE CLOCK", "POSTAGE", "Old mug", *["Mug"] * 197]
    items = pd.DataFrame({"name": names, "lists": 1, "last_sold": 200 * 86400.0})
    items.loc[2, "lists"], items.loc[[3, 4], "last_sold"] = 0, [109 * 86400, 110 * 86400]
    found = doubts(items.rename(index={200: "DOT"}).rename(index=str)).doubt
    charge = "may be a charge"
    assert dict(found[found != ""]) == {"0": charge, "3": "last sold 1970-04-20", "DOT": charge}


def test_a_method_that_will_not_fit_is_left_out_with_its_reason(monkeypatch):
    trial = Trial(DATA, SETTINGS, 0)
    found = trial.tune(EASE, (10**5, 10**5))  # the sample would fit, but not all
    assert (list(found.rows.role), "8,000 rows" in found.reason) == (["too_large"], True)
    monkeypatch.setattr("itemfair.capacity.available_memory", lambda: 10**5)
    assert "of memory" in trial.tune(EASE, DATA.matrix.shape).reason


def test_a_sample_has_whole_users_and_only_their_items():
    sample = sample_of(DATA, 500, np.random.default_rng(0))
    table = DATA.to_frame()
    expected = table[table.user.isin(sample.users)].reset_index(drop=True)
    pd.testing.assert_frame_equal(sample.to_frame(), expected)
    assert 500 <= len(expected) < 500 + table.user.value_counts().max()
    assert set(sample.items) == set(expected["item"]) < set(DATA.items)


def test_lists_are_told_from_interactions(tmp_path):
    def doubt(table, value="none"):
        table.to_csv(tmp_path / "a.csv", index=False)
        try:
            read_data({"path": tmp_path / "a.csv", "reading": {"value": value}}, False)
        except ItemfairError as error:
            return str(error)

    lists = EASE().fit(DATA).recommend(n=10)
    assert "column of ranks" in doubt(lists.sample(frac=0.5, random_state=0))
    assert "exactly 10 items" in doubt(lists[["user", "item"]])
    assert "exactly 10 items" in doubt(lists[["user", "item", "score"]], "score")
    assert doubt(lists[["user", "item"]].assign(plays=lists.index + 1), "plays") is None
    assert doubt(lists[["user", "item"]].assign(plays=lists.index + 1)) is None
    assert doubt(lists.assign(timestamp=1e9 + lists.index)) is None  # clicks, with their places
    assert doubt(DATA.to_frame()) is None
    assert doubt(DATA.to_frame().drop_duplicates("user")) is None
    assert doubt(pd.DataFrame(np.ndindex(20, 5), columns=["user", "item"])) is None  # a survey


def test_the_factorisations_are_opt_in_and_the_comparisons_changes_govern():
    config = defaults()
    usual = audit_settings(config)
    assert not [key for key in usual["methods"] if find(key).learns_values]
    config["comparison"] |= {"methods": ["most_popular", "vanilla", "klmat"], "list_length": 7}
    config["comparison"] |= {"grid": {"ridge": [3]}, "test_share": 0.3}
    config["comparison"]["training"]["epochs"] = 2
    config["audit"]["test_share"] = 0.1
    assert audit_settings(config) == usual | {
        "methods": ["most_popular", "vanilla", "klmat"],
        "list_length": 7,
        "grid": usual["grid"] | {"ridge": [3]},
        "training": usual["training"] | {"epochs": 2},
        "test_share": 0.1,
    }


def test_a_key_that_is_set_for_audits_wins_even_at_its_default():
    usual = audit_settings(defaults())
    changed = {"list_length": 7, "test_share": 0.3, "max_users": 9, "grid": {"rank": [3]}}
    for key in changed:
        given = {"comparison": changed, "audit": {key: usual[key]}}
        assert audit_settings(resolved(given))[key] == usual[key]


def test_the_audits_section_is_checked_and_changes_no_figure():
    config = defaults()
    config["audit"]["max_loss"] = 0.05
    assert is_default(config)
    for change, phrase in ({"grid": {"rnak": [2]}}, "audit.grid"), ({"max_loss": 2}, "max_loss"):
        wrong = deepcopy(config)
        wrong["audit"] |= change
        with pytest.raises(ItemfairError, match=phrase):
            validate(wrong)


@pytest.mark.parametrize(
    ("method", "setting"),
    [("most_popular", {}), ("toy.Neighbours", {"power": 0.5}), ("vanilla_mf", {})],
)
def test_the_code_fits_any_kind_of_method(tmp_path, monkeypatch, method, setting):
    monkeypatch.chdir(tmp_path)
    ratings().to_frame().to_csv(file := tmp_path / "a.csv", index=False)
    Path("sellers.csv").write_text("item,seller\n" + "".join(f"{i},s{i % 2}\n" for i in range(60)))
    Path("shares.csv").write_text("seller,share\ns0,80%\ns1,20%\n")
    given = {key: str(tmp_path / f"{name}.csv") for key, name in FILES.items()}
    data, reranking = read_interactions(file), {"strength": 0.1, "across": "groups"}
    advice = {"method": method, "setting": setting, "depth": 50, "reranking": reranking}
    options = read_options(given, data.items)
    model = advised_model(advice, options, SETTINGS, 3)
    filters = {"min_item_users": 1, "min_user_items": 1}
    code = as_code(model, {"path": str(file), "reading": {}, "filters": filters}, given, options)
    assert tmp_path.name not in code
    exec(code, names := {})
    pd.testing.assert_frame_equal(names["lists"], fitted(model, data).recommend())


@pytest.mark.parametrize("gone", [[], ["book"], ["book", "p1"], ["p1", "book"]])
def test_the_code_excludes_a_file_and_what_is_unsold(tmp_path, monkeypatch, gone):
    monkeypatch.chdir(tmp_path)
    table = ratings().to_frame().assign(date="2024-05-01")
    table["item"] = table["item"].map("p{}".format).replace("p0", "book")
    table.loc[table["item"] == "p2", "date"] = "2024-01-01"
    table.to_csv("a.csv", index=False)
    Path("gone").write_text("\n".join(gone))
    given = {"exclude": "gone", "sold_since": "2024-03-01"}
    options = read_options(given, read_interactions("a.csv").items)
    advice = {"method": "most_popular", "setting": {}, "depth": 50, "reranking": {"strength": 0.1}}
    model = advised_model(advice, replace(options, unsold={"delivery": ["p2"]}), SETTINGS, 3)
    filters = {"min_item_users": 1, "min_user_items": 1}
    source = {"path": "a.csv", "reading": {}, "filters": filters}
    exec(as_code(model, source, given, options), names := {})
    assert set(names["model"].exclude) == {*gone, "p2"}


@pytest.mark.parametrize(
    ("places", "wanted", "answer"),
    [(40, 50, "Yes"), (26, 50, "In part"), (24, 50, "No"), (10, 0, "Cannot tell")],
)
def test_the_tail_is_judged_by_its_share_of_the_choices(places, wanted, answer):
    items = pd.DataFrame(
        {
            "long_tail": [True, False],
            "test_entries": [wanted, 100 - wanted],
            "exposure_plain": [places, 100 - places],
        }
    ).assign(training_users=[1, 9], hits_plain=0)
    assert long_tail(items)["answer"] == answer


def test_groups_are_shown_by_their_gain_and_the_most_moved_are_kept():
    plain = pd.DataFrame({"group": range(40), "exposure_share": 0.025, "system": "plain"})
    advised = plain.assign(system="advised", exposure_share=0.025 + (plain.group - 19.8) / 1000)
    same = dict.fromkeys(["items", "test_share", "never_shown", "recall"], 1)
    shown = grids.groups(pd.concat([plain, advised]).assign(kind="own", **same), "own")
    assert list(map(int, shown.Group)) == [*range(39, 27, -1), *range(12, -1, -1)]


def test_one_copied_item_in_a_large_catalogue_is_found_at_a_low_rank():
    rng = np.random.default_rng(0)
    X = rng.random((500, 4000)) < 0.002
    X[:, 0] = rng.random(500) < 0.5
    X = as_sparse(X[:, X.any(axis=0)])
    found = diagnose(X, 2, 2, rng)
    groups = found.mechanisms.query("method == 'vanilla' and rank == 2").set_index("group")
    assert groups.diagonal["top"] < 0.1 < 0.9 < found.items.diagonal_vanilla[0]
    assert answers(groups.loc["low"], groups.loc["top"], found.items)[1] == "Yes"


@pytest.mark.parametrize(
    ("top", "diagonals", "expected"),
    [
        ((90, 0.2), [0.2, 0.8], ["Yes", "Yes"]),
        ((90, 0.85), [0.2, 0.45], ["Not", "In"]),
        ((90, 0.2), [0.2, 0.3], ["Yes", "Not"]),
        ((90, 0.2), [0.97, 0.3], ["Yes", "No,"]),
        ((12, 0.2), [0.2, 0.8], ["Cannot", "Cannot"]),
    ],
)
def test_the_mechanisms_are_judged_against_unpopular_items(top, diagonals, expected):
    low = pd.Series({"users": 10, "error": 0.9, "diagonal": 0.2})
    items = pd.DataFrame({"users": [10, top[0]], "diagonal_vanilla": diagonals})
    found = answers(low, pd.Series(top, ["users", "error"]), items)
    assert [answer.split()[0] for answer in found] == expected


def test_item_weighted_pca_trades_error_for_the_scores_of_an_items_own_users():
    X = DATA.matrix.sign()
    found, dense = diagnose(X, 8, 8, np.random.default_rng(0)), X.toarray()
    items = found.items
    for method in "vanilla", "item_weighted":
        V = fit_pca(objective(X, method), [8]).components
        scores = dense @ V.T @ V
        np.testing.assert_allclose(items[f"recovered_{method}"], scores.mean(0, where=dense > 0))
        curve = found.auc.query("among == 'fitted' and group == 'all' and method == @method")
        np.testing.assert_allclose(curve.auc, item_auc(X, V, curve["rank"]).mean(axis=1))
    np.testing.assert_array_equal(item_auc(X, V, columns=[7, 2]), item_auc(X, V)[:, [7, 2]])
    assert items.users @ items.error_item_weighted > items.users @ items.error_vanilla
    low = items[items.group == "low"]
    assert low.recovered_item_weighted.mean() > low.recovered_vanilla.mean()
