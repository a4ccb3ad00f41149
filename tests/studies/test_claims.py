"""Each rule is given tables that change its verdict on the committed ones."""

import numpy as np
import pytest
from helpers import ROOT

from itemfair.pipeline.settings import studies
from itemfair.studies.finding import Finding
from itemfair.studies.verdicts import judge, judge_each, load_claims, load_tables
from itemfair.tables import read_table

PAPERS = load_claims({name: studies()[name]["claims"] for name in ("pca", "pca2025", "klmat")})
CLAIMS = {claim.key: claim for claims in PAPERS.values() for claim in claims}
OTHER_DATA = "figures/other_data"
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
    "stated_half_ranks": ("not reproduced", put("half_rank", 100)),
    "popular_items_first": ("not reproduced", put("half_rank", 100)),
    "specialization": ("not reproduced", put("diagonal", 0.5)),
    "linear_growth": ("not reproduced", put("p99", "users ** 0.5")),
    "theorem1": ("partly", put("bound", 0)),
    "theorem2": ("reproduced", put("excess", 0)),
    **dict.fromkeys(
        ["theorem3", "proposition4", "theorem8"], ("not reproduced", put("holds", False))
    ),
    "theorem5": ("reproduced", put("holds", True)),
    "beats_vanilla": ("partly", put("lead_low", -0.001, "values == 'signs'")),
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
    "better_on_1m": ("not reproduced", put("value", "value - 0.1", KLMAT)),
    "matthew_measures_skew": ("reproduced", put("matthew", "-exponent")),
    "data_sizes": ("not reproduced", put("users", 1)),
}


@pytest.fixture(scope="module")
def tables():
    return load_tables(PAPERS, ROOT / "figures")


@pytest.mark.parametrize("key", CLAIMS)
def test_a_changed_table_flips_the_verdict(key, tables):
    claim, (flipped, *edits) = CLAIMS[key], FLIPS[key]
    edited = {name: edit(tables[name]) for edit, name in zip(edits, claim.tables, strict=False)}
    assert claim.judge(tables).verdict != flipped
    assert claim.judge(tables | edited).verdict == flipped


# For each claim with a control: an answer, and the edit of one table that must bring it about.
CONTROL_FLIPS = {
    "beats_vanilla": ("partly", "controls/paper_leads", put("lead_low", 0, "ranks == 'best'")),
    "better_on_1m": ("yes", "klmat/fig1_mae_small", put("value", "value + 0.1", KLMAT)),
    "gain": ("no", "controls/held_out", put("lead_low", 0.09)),
    "beats_column_normalized": ("yes", "controls/paper_leads", put("lead_low", 0.01)),
    "every_group": ("yes", "controls/mean_leads", put("lead_low", 0.01)),
    "popular_items_first": ("no", "controls/held_out_half_rank", put("top_fifth", "rest")),
    "less_specialization": ("partly", "controls/mean_leads", put("lead_low", -0.01)),
    "much_fairer": ("partly", "controls/active_penalty", put("gini", 0.5, "beta > 0")),
    "figure2_fairer": ("yes", "controls/rounds", put("matthew", -0.03)),
    "figure1_steadier": ("yes", "controls/rounds", put("mae_sd", 0.05)),
    "beats_baselines": ("yes", "pca2025/best_scoring", put("lead_low", 0.001)),
    "figure4_fairer": ("yes", "controls/rounds", put("matthew", -0.03)),
    "figure3_steadier": ("yes", "controls/rounds", put("mae_sd", 0.05)),
    "figure4_steadier": ("yes", "controls/rounds", put("matthew_sd", 0.05)),
    "lower_variance": ("partly", "klmat/fig1_mae_small", put("value", 0.7, KLMAT)),
    "trade_off": ("yes", "klmat/fig2_matthew_small", put("gini", 0.5, KLMAT)),
}


def test_every_control_has_such_an_edit(tables):
    assert set(judge(PAPERS, tables).query("survives != ''").key) == set(CONTROL_FLIPS)


def test_equal_training_can_also_save_the_claim_of_fairness(tables):
    name = "klmat/fig2_matthew_small"
    fairer = tables | {name: put("gini", 0.5, KLMAT)(tables[name])}
    assert CLAIMS["much_fairer"].judge(fairer).survives == "partly"


def test_up_to_a_tenth_turns_on_the_ranks_that_one_reads(tables):
    found = CLAIMS["gain"].judge(tables).columns()
    assert (found["survives"], found["share"]) == ("partly", "1 of 3")
    assert found["decided_by"] == "ranks (all: holds; 50 to 250: fails; each method's best: fails)"


def test_an_easier_data_set_does_not_make_klmat_better(tables):
    name, claim = "klmat/fig3_mae_1m", CLAIMS["better_on_1m"]
    easier = tables | {name: put("value", "value - 0.3")(tables[name])}
    assert claim.judge(easier).columns() == claim.judge(tables).columns()


def test_an_error_that_is_clearly_lower_is_not_inconclusive(tables):
    claim, lower = CLAIMS["less_accurate"], put("value", 0.1, KLMAT)
    edited = {name: lower(tables[name]) for name in claim.tables[:2]}
    assert claim.judge(tables | edited).verdict == "not reproduced"


@pytest.mark.parametrize("key", CONTROL_FLIPS)
def test_a_changed_table_flips_the_control(key, tables):
    claim, (flipped, name, edit) = CLAIMS[key], CONTROL_FLIPS[key]
    before, after = map(claim.judge, (tables, tables | {name: edit(tables[name])}))
    assert before.survives != flipped == after.survives


def test_the_committed_verdicts_follow_from_the_committed_tables(tables):
    committed, others = (
        read_table(ROOT / folder / "claims.csv").fillna("") for folder in ("figures", OTHER_DATA)
    )
    assert committed.to_dict("records") == judge(PAPERS, tables, others).to_dict("records")
    again = judge_each({"pca": PAPERS["pca"]}, ROOT / OTHER_DATA, others.dataset.unique(), False)
    assert others.to_dict("records") == again.to_dict("records")


def test_other_data_has_its_own_column_and_changes_no_verdict(tables):
    others = read_table(ROOT / OTHER_DATA / "claims.csv").assign(verdict="partly", survives="no")
    quoted, alone = (
        judge(PAPERS, tables, others[others.dataset == "gowalla"]),
        judge(PAPERS, tables),
    )
    assert set(quoted.pop("other_data")) == {
        "",
        "Partly seen on Gowalla. Does not survive on Gowalla.",
    }
    assert quoted.equals(alone.drop(columns="other_data"))


def test_conditions_become_verdicts():
    verdicts = [Finding("", conditions).verdict for conditions in ([1, 1], [0, 1], [0, 0])]
    answers = [Finding("", [1], "", each).survives for each in ([1, 1], [0, 1], [0, 0], None)]
    assert answers == ["yes", "partly", "no", ""]
    assert verdicts == ["reproduced", "partly", "not reproduced"]
    unsure = [Finding("", each, undecided=True).verdict for each in ([1, 1], [0, 1], [0, 0])]
    assert unsure == ["reproduced", "inconclusive", "inconclusive"]


def test_what_was_not_measured_gets_no_verdict(tables):
    errors = tables["pca/fig1a_item_error"].query("item != 'Jessica Simpson'")
    verdicts = judge(PAPERS, tables | {"pca/fig1a_item_error": errors}).set_index("key").verdict
    assert list(verdicts.index[verdicts == ""]) == ["jessica_simpson"]
