"""What an audit works out, without its workflow. All data here is synthetic."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import ratings

from itemfair import EASE, Interactions, ItemfairError, ItemfairWarning, item_auc, read_interactions
from itemfair.arrays import as_sparse
from itemfair.audit import grids
from itemfair.audit.advice import advise, validation_scores
from itemfair.audit.diagnosis import answers, diagnose
from itemfair.audit.page import lead_in_words, long_tail
from itemfair.audit.preparing import doubt_of_lists, sample_of
from itemfair.audit.recipe import advised_model, as_code, fitted
from itemfair.audit.settings import audit_settings
from itemfair.audit.trial import Trial
from itemfair.loading import find
from itemfair.pipeline.settings import defaults, is_default, validate
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.tuning.leaderboard import combine

SETTINGS = audit_settings(defaults(), [2, 8]) | {"list_length": 5}
DATA = ratings(users=400, items=150, draws=12_000)


def tuned(trial, methods=("most_popular", "random", "vanilla", "ease")):
    found = {key: trial.tune(find(key), trial.data.matrix.shape) for key in methods}
    metrics = combine([v.rows for v in found.values()], {k: v.test_ndcg for k, v in found.items()})
    return metrics, {key: each.setting for key, each in found.items()}


def chosen(metrics):
    return metrics[metrics.role == "chosen"].set_index("method")


def lead(metrics):
    row = chosen(metrics).loc[validation_scores(metrics).drop("most_popular").index[0]]
    return lead_in_words(row.over_most_popular_low, row.over_most_popular_high)


def test_the_advice_is_evener_within_its_budget_and_blind_to_the_test_part():
    trial = Trial(DATA, SETTINGS | {"max_loss": 0.03}, 0)
    metrics, settings = tuned(trial)
    plans, result = advise(trial, metrics, settings, 100, None)
    assert [plan["system"] for plan in plans] == ["plain", "1%", "2%", "advised", "5%", "10%"]
    assert all(plan["validation_loss"] <= plan["max_loss"] for plan in plans[1:])
    scores = result.metrics.set_index("system")
    assert scores.gini["advised"] < scores.gini["plain"] - 0.02
    assert scores.long_tail_share["advised"] > scores.long_tail_share["plain"]
    same = ["ndcg", "gini", "items_hit"]
    own = chosen(metrics).loc[plans[0]["method"], same]
    assert list(scores.loc["plain", same]) == pytest.approx(list(own))

    known, test = trial.task.parts["test"]
    trial.task.parts["test"] = known, test[::-1]
    with pytest.warns(ItemfairWarning, match="also in the training"):
        assert advise(trial, *tuned(trial), 100, None)[0] == plans


def test_a_runner_up_takes_part_in_every_budget_that_it_fits():
    for max_loss in 0.0, 0.1:
        trial = Trial(DATA, SETTINGS | {"max_loss": max_loss}, 0)
        plans = advise(trial, *tuned(trial), 100, None)[0]
        assert (plans[0]["method"], plans[-1]["method"]) == ("vanilla", "ease")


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
    assert trial.validation_split == by


def test_too_few_users_across_a_cut_in_time_choose_nothing():
    table = DATA.to_frame()  # users come one after another, so few are on both sides of a cut
    times = table.user + 30 * np.random.default_rng(0).random(len(table))
    data = Interactions.from_columns(table.user, table["item"], table.value, times)
    trial = Trial(data, SETTINGS | {"split": "time"}, 0)
    assert trial.validation_split == "random"
    assert trial.counts["test"]["judged"] < 50 < 250 < trial.counts["validation"]["judged"]
    with pytest.raises(ItemfairError, match="another --split"):
        Trial(replace(data, times=table["item"].to_numpy(float)), SETTINGS | {"split": "time"}, 0)


def test_a_method_that_will_not_fit_is_left_out_with_its_reason(monkeypatch):
    trial = Trial(DATA, SETTINGS, 0)
    found = trial.tune(EASE, (10**5, 10**5))  # the sample would fit, but not all
    assert (list(found.rows.role), "8,000 rows" in found.reason) == (["too_large"], True)
    monkeypatch.setattr("itemfair.limits.available_memory", lambda: 10**5)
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
        return doubt_of_lists(read_interactions(tmp_path / "a.csv", value=value))

    lists = EASE().fit(DATA).recommend(n=10)
    assert "column of ranks" in doubt(lists.sample(frac=0.5, random_state=0))
    assert "exactly 10 items" in doubt(lists[["user", "item"]])
    assert "exactly 10 items" in doubt(lists[["user", "item", "score"]], "score")
    assert doubt(lists[["user", "item"]].assign(plays=lists.index + 1), "plays") is None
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
def test_the_code_fits_any_kind_of_method(tmp_path, method, setting):
    ratings().to_frame().to_csv(file := tmp_path / "a.csv", index=False)
    advice = {"strength": 0.1, "scale": "all", "power": 1, "depth": 50}
    model = advised_model(advice | {"method": method, "setting": setting}, SETTINGS, 3)
    code = as_code(model, str(file), {}, {"min_item_users": 1, "min_user_items": 1})
    exec(code, names := {})
    pd.testing.assert_frame_equal(
        names["lists"], fitted(model, read_interactions(file)).recommend()
    )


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
    ).assign(training_users=[1, 9], hits_plain=0, hits_advised=0)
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
