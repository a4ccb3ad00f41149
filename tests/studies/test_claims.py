"""Each rule is given tables that change its verdict on the committed ones."""

import numpy as np
import pytest
from helpers import ROOT

from itemfair.pipeline.settings import studies
from itemfair.studies.article.verdicts import judge, load_claims, load_tables
from itemfair.studies.claim import Finding
from itemfair.tables import read_table

PAPERS = load_claims({name: studies()[name]["claims"] for name in ("pca", "pca2025", "klmat")})
CLAIMS = {claim.key: claim for claims in PAPERS.values() for claim in claims}
OURS, KLMAT = "method == 'item_weighted'", "method == 'klmat'"


def put(column, value, where=None):
    """Return an edit that sets a column, to a constant or an expression, in some rows."""

    def edit(table):
        new = table.eval(value) if isinstance(value, str) else value
        return table.assign(
            **{column: np.where(table.eval(where) if where else True, new, table[column])}
        )

    return edit


def sharpen(table):
    return table.assign(
        error=np.where(table["item"] == "overall", table.error, table["rank"] < 250)
    )


# For each claim: the verdict that the edits must bring about, and an edit for each table touched.
FLIPS = {
    "lastfm_size": ("not reproduced", put("users", 1)),
    "movielens_size": ("reproduced", put("items", 308)),
    "data_description": ("reproduced", lambda t: t.assign(most_per_user=25, genres=17)),
    "sharp_drops": ("not reproduced", put("error", "1 - (rank == 1) - 0.1 * (rank == 9)")),
    "same_groups": ("reproduced", *[put("items", 100)] * 2),
    "jessica_simpson": ("reproduced", sharpen),
    "popular_items_first": ("not reproduced", put("half_rank", 100)),
    "specialization": ("not reproduced", put("diagonal", 0.5)),
    "linear_growth": ("not reproduced", put("p99", "users ** 0.5")),
    "needs_sdp": ("reproduced", put("objective", "objective * 1.01")),
    "gain": ("not reproduced", put("auc", 0.8)),
    "every_rank": ("reproduced", put("auc", 1, OURS)),
    "larger_on_lastfm": ("not reproduced", put("auc", 0.8, "dataset == 'lastfm'")),
    "beats_column_normalized": ("not reproduced", put("auc", 0.5, OURS)),
    "comparable_on_movielens": ("not reproduced", put("auc", 0.1, OURS)),
    "falls_at_high_rank": ("not reproduced", put("auc", "rank / 400")),
    "less_specialization": ("not reproduced", put("diagonal", 0.5, "method == 'vanilla'")),
    "largest_drop": ("not reproduced", put("diagonal", 1, f"{OURS} and group == 'high'")),
    "every_group": ("partly", put("auc", 0.5, f"{OURS} and group == 'low'")),
    "equal_groups": ("reproduced", put("items", 100)),
    "popular_served_worst": ("not reproduced", put("auc", 1, "group == 'high'")),
    "chosen_rank": ("reproduced", put("auc", 1, OURS)),
    "robust_on_lastfm": ("partly", put("auc", 0.5, f"{OURS} and alpha == 0.55")),
    "more_robust_than_vanilla": ("not reproduced", put("auc", 0.5, OURS)),
    "similar_on_movielens": ("not reproduced", put("auc", 1, f"{OURS} and dataset == 'movielens'")),
    "robust_at_all_ranks": ("not reproduced", put("auc", 0.5, OURS)),
    "comparable_at_all_ranks": ("not reproduced", put("auc", 0.1, OURS)),
    "beats_baselines": ("not reproduced", put("lead_low", -0.001)),
    "overfits": ("not reproduced", put("lead", 0)),
    "much_fairer": ("partly", put("value", -0.05, KLMAT)),
    "figure2_fairer": ("not reproduced", put("value", -0.05, KLMAT)),
    "figure4_fairer": ("not reproduced", put("value", -0.06, KLMAT)),
    "figure1_steadier": ("not reproduced", put("value", "value * 10", KLMAT)),
    "figure3_steadier": ("not reproduced", put("value", "value * 10", KLMAT)),
    "figure4_steadier": ("not reproduced", put("value", "value * 100", KLMAT)),
    "lower_variance": ("not reproduced", *[put("value", "value * 20", KLMAT)] * 2),
    "sometimes_worse": ("not reproduced", put("value", 0.1, KLMAT)),
    "less_accurate": ("reproduced", *[put("value", 2, KLMAT)] * 2),
    "trade_off": ("partly", put("value", 0.1, KLMAT)),
    "better_on_1m": ("reproduced", put("value", 2)),
    "matthew_measures_skew": ("reproduced", put("matthew", "-exponent")),
    "data_sizes": ("not reproduced", put("users", 1)),
}


@pytest.fixture(scope="module")
def tables():
    return load_tables(PAPERS, ROOT / "figures")


@pytest.mark.parametrize("key", CLAIMS)
def test_a_changed_table_flips_the_verdict(key, tables):
    claim, (flipped, *edits) = CLAIMS[key], FLIPS[key]
    evidence = [tables[name] for name in claim.evidence]
    edited = [edit(table) for edit, table in zip(edits, evidence, strict=False)]
    assert claim.measure(*evidence).verdict != flipped
    assert claim.measure(*edited, *evidence[len(edits) :]).verdict == flipped


# For each claim with a control: an answer, and the edit of one table that must bring it about.
CONTROL_FLIPS = {
    "gain": ("no", "controls/held_out", put("lead_low", 0.09)),
    "beats_column_normalized": ("yes", "controls/best_rank", put("lead_low", 0.01)),
    "every_group": ("yes", "controls/mean_leads", put("lead_low", 0.01)),
    "popular_items_first": ("no", "controls/held_out_half_rank", put("top_fifth", "rest")),
    "less_specialization": ("no", "controls/mean_leads", put("lead_low", -0.01)),
    "much_fairer": ("yes", "controls/active_penalty", put("gini", 0.5, "beta > 0")),
    "figure2_fairer": ("yes", "controls/rounds", put("matthew", -0.03)),
    "figure1_steadier": ("yes", "controls/rounds", put("mae_sd", 0.05)),
    "beats_baselines": ("yes", "pca2025/best_scoring", put("lead_low", 0.001)),
    "figure4_fairer": ("yes", "controls/rounds", put("matthew", -0.03)),
    "figure3_steadier": ("yes", "controls/rounds", put("mae_sd", 0.05)),
    "figure4_steadier": ("yes", "controls/rounds", put("matthew_sd", 0.05)),
    "lower_variance": ("partly", "klmat/fig1_mae_small", put("value", 0.7, KLMAT)),
    "trade_off": ("partly", "klmat/fig2_matthew_small", put("gini", 0.5, KLMAT)),
}


def test_every_control_has_such_an_edit(tables):
    assert set(judge(PAPERS, tables).query("survives != ''").key) == set(CONTROL_FLIPS)


def test_equal_training_can_also_save_the_claim_of_fairness(tables):
    name = "klmat/fig2_matthew_small"
    fairer = tables | {name: put("gini", 0.5, KLMAT)(tables[name])}
    claim = CLAIMS["much_fairer"]
    assert claim.measure(*map(fairer.get, claim.evidence)).survives == "partly"


def test_an_error_that_is_clearly_lower_is_not_inconclusive(tables):
    small, million, rounds = map(tables.get, CLAIMS["less_accurate"].evidence)
    lower = put("value", 0.1, KLMAT)
    verdict = CLAIMS["less_accurate"].measure(lower(small), lower(million), rounds).verdict
    assert verdict == "not reproduced"


@pytest.mark.parametrize("key", CONTROL_FLIPS)
def test_a_changed_table_flips_the_control(key, tables):
    claim, (flipped, name, edit) = CLAIMS[key], CONTROL_FLIPS[key]
    before, after = (
        claim.measure(*map(each.get, claim.evidence))
        for each in (tables, tables | {name: edit(tables[name])})
    )
    assert before.survives != flipped == after.survives


def test_the_committed_verdicts_follow_from_the_committed_tables(tables):
    committed = read_table(ROOT / "figures/claims.csv").fillna("")
    assert committed.to_dict("records") == judge(PAPERS, tables).to_dict("records")


def test_conditions_become_verdicts():
    verdicts = [Finding("", conditions).verdict for conditions in ([1, 1], [0, 1], [0, 0])]
    answers = [Finding("", [1], "", each).survives for each in ([1, 1], [0, 1], [0, 0], [])]
    assert answers == ["yes", "partly", "no", ""]
    assert verdicts == ["reproduced", "partly", "not reproduced"]
    unsure = [Finding("", each, undecided=True).verdict for each in ([1, 1], [0, 1], [0, 0])]
    assert unsure == ["reproduced", "inconclusive", "inconclusive"]


def test_what_was_not_measured_gets_no_verdict(tables):
    errors = tables["pca/fig1a_item_error"].query("item != 'Jessica Simpson'")
    verdicts = judge(PAPERS, tables | {"pca/fig1a_item_error": errors}).set_index("key").verdict
    assert list(verdicts.index[verdicts == ""]) == ["jessica_simpson"]
