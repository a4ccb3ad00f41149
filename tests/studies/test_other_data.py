"""Cutting any data set, telling ratings from counts, and the one rule for verdicts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds, real_records, table
from pytest import approx

from itemfair import ItemfairError, read_interactions
from itemfair.data.interactions import Interactions
from itemfair.studies.claim import select
from itemfair.studies.finding import Finding, under
from itemfair.studies.other_data.own_file import as_ratings, as_records, stars, why_no_ratings
from itemfair.studies.pca.cuts import Cut, cut, highlighted

SETS = "lastfm", "movielens", "movielens_small", "gowalla", "yelp2018", "online_retail"


def log(rng, users=150, items=160, rows=9000):
    """Ids are text, pairs repeat, and some values are not above 0."""
    appeal = 1 / (np.arange(items) + 30)
    return pd.DataFrame(
        {
            "user": rng.integers(users, size=rows).astype(str),
            "item": rng.choice(rng.permutation(items), rows, p=appeal / appeal.sum()).astype(str),
            "value": rng.integers(-1, 5, rows).astype(float),
        }
    )


def interactions(rows):
    return Interactions.from_columns(rows.user, rows["item"], rows.value)


@for_seeds(10)
def test_a_cut_by_a_plain_loop(rng):
    rows, name = log(rng), rng.choice(["top", "spread"])
    pairs = {}
    for user, item, value in rows[rows.value > 0].itertuples(index=False):
        pairs[int(user), int(item)] = max(value, pairs.get((int(user), int(item)), 0))

    def in_order(ids):
        return sorted(set(ids), key=lambda one: (-ids.count(one), one))

    items = in_order([item for _, item in pairs])
    items = items[:25] if name == "top" else items[:125:5]
    chosen = [user for user, item in pairs if item in items]
    users = [user for user in in_order(chosen)[:100] if chosen.count(user) >= 5]
    expected = [[pairs.get((u, i), 0) for i in sorted(items)] for u in sorted(users)]
    whole = as_records(interactions(rows)).interactions()
    assert cut(whole, name, max_items=25, max_users=100).matrix.toarray().tolist() == expected


@pytest.mark.parametrize(
    "matrix", [np.tri(49, 30, 5), np.tri(200, 19, 5), np.ones((200, 30)), np.eye(200), -np.tri(99)]
)
def test_data_that_is_too_small_is_refused(matrix):
    users, items = np.nonzero(matrix)
    data = Interactions.from_columns(users, items, matrix[users, items])
    with pytest.raises(ItemfairError, match=r"too small.*need 50 and 20"):
        cut(data, "top", max_items=300, max_users=2000)


def test_ranks_shrink_with_the_items_and_never_grow():
    assert highlighted(300).tolist() == highlighted(2000).tolist() == list(range(50, 251, 5))
    assert highlighted(30).tolist() == list(range(5, 26))
    data = interactions(log(np.random.default_rng(0), items=150))
    assert [Cut("any", name, data).rank(106) for name in ("top", "paper")] == [53, 106]


def test_every_item_gets_a_label_of_its_own():
    data = Interactions.from_columns([1] * 4, ["a", "b", "c", "overall"], [1] * 4)
    named = replace(data, names={"a": "Mug", "b": "Mug"})
    assert list(as_records(named).names.values()) == [
        "Mug (a)",
        "Mug (b)",
        "c",
        "overall (overall)",
    ]


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [
        ([0.5, 3, 5], [0.5, 3, 5]),
        ([1, 2, 5], [1, 2, 5]),
        ([1, 6, 10], [0.5, 3, 5]),
        ([0.1, 0.6, 1], [0.5, 3, 5]),
        ([0, 50, 100], [1, 3, 5]),
        ([-10, 5, 10], [1, 4, 5]),
        ([-5, -3, -1], [1, 3, 5]),
    ],
)
def test_any_scale_becomes_stars(ratings, expected):
    assert stars(np.array(ratings, float)).tolist() == expected


def test_klmat_gets_low_ratings_too_but_no_user_with_too_few():
    data = Interactions.from_columns([1] * 5 + [2] * 4, [*range(5), *range(4)], range(-4, 5))
    assert as_ratings(as_records(data)).table.value.tolist() == [1, 1.5, 2, 2.5, 3]


def read(tmp_path, header, values):
    lines = [f"{10 + at % 3},{20 + at},{value}".rstrip(",") for at, value in enumerate(values)]
    (tmp_path / "file.csv").write_text("\n".join([header, *lines]).lstrip())
    named = header.split(",")[2:]
    return read_interactions(tmp_path / "file.csv", value=named[0] if named else None)


@pytest.mark.parametrize(
    ("header", "values", "said", "reason"),
    [
        *(
            (f"user,item,{name}", [1, 5, 3], None, "")
            for name in ("Rating", "Book-Rating", "stars")
        ),
        ("user,item,rating:float", [1, 5, 3], None, ""),
        ("user,item,rating", [1, 5, 3], False, "--no-ratings"),
        ("user,item,quantity", [1, 5, 3], None, "'quantity'"),
        ("user,item,quantity", [1, 5, 3], True, ""),
        ("user,item,rating", [1, 500, 3], None, "as with counts"),
        ("user,item,rating", [1, 1, 1], None, "the same value"),
        ("user,item", [""] * 3, None, "no column of values"),
        ("", [1, 5, 3], None, "has no name"),
    ],
)
def test_ratings_go_by_their_columns_name(tmp_path, header, values, said, reason):
    found = why_no_ratings(read(tmp_path, header, values), said)
    assert reason in found and bool(found) == bool(reason)


def test_ratings_that_are_not_there_cannot_be_forced(tmp_path):
    with pytest.raises(ItemfairError, match="--ratings was given, but the file has no column"):
        why_no_ratings(read(tmp_path, "user,item", [""] * 3), True)


def test_a_claim_holds_under_all_choices_or_none_or_else_partly():
    def judged(*passes):
        options = [(d, r) for d in "AB" for r in ("fixed", "best")]
        tests = under(["data set", "ranks"], dict(zip(options, passes, strict=True)))
        found = Finding("", True, "", tests).columns()
        return found["survives"], found["share"], found["decided_by"]

    assert judged(1, 1, 1, 1) == ("yes", "4 of 4", "")
    assert judged(0, 0, 0, 0) == ("no", "0 of 4", "")
    assert judged(1, 0, 1, 0) == ("partly", "2 of 4", "ranks (fixed: 2 of 2; best: 0 of 2)")
    assert judged(0, 0, 1, 1) == ("partly", "2 of 4", "data set (A: 0 of 2; B: 2 of 2)")
    assert (
        judged(1, 1, 1, 0)[2]
        == "data set (A: 2 of 2; B: 1 of 2) and ranks (fixed: 2 of 2; best: 1 of 2)"
    )


def test_a_choice_of_many_options_is_told_by_where_it_fails():
    tests = under("rank", {rank: rank not in (1, 7, 8, 9) for rank in range(1, 11)})
    assert Finding("", tests).columns()["seen_decided_by"] == "rank (fails at 1, 7 to 9)"


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({"users": "shuffled"}, [0.065, 0.005, 0.011, 0.023, 0.020, 0.065]),
        ({}, [0.035, -0.004, -0.002, 0.016, 0.010, 0.008]),
        ({"cut": "spread"}, [0.048, -0.001, 0.006, 0.024, 0.008, 0.010]),
        ({"values": "signs"}, [0.015, -0.002, -0.001, 0.016, 0.010, 0.003]),
        ({"ranks": "best"}, [0.037, 0, 0, 0.010, 0.007, 0.031]),
        ({"baseline": "column_normalized"}, [0.035, -0.003, -0.003, -0.009, -0.007, 0.005]),
    ],
)
def test_the_leads_of_an_independent_implementation(choices, expected):
    usual = {"cut": "top", "values": "values", "ranks": "fixed", "baseline": "vanilla"}
    rows = select(table("other_data/leads"), **usual | {"users": "held_out"} | choices)
    assert tuple(rows.dataset) == SETS
    assert rows.lead.tolist() == approx(expected, abs=0.01)


def test_its_fitted_leads_which_are_means_over_only_five_ranks():
    auc = table("other_data/pca/fig3").pivot(
        index="rank", columns=["method", "dataset"], values="auc"
    )
    leads = (auc.item_weighted - auc.vanilla)[list(SETS)]
    assert leads.loc[50:250:50].mean().tolist() == approx(
        [0.058, 0, 0.006, 0.023, 0.021, 0.03], abs=0.001
    )
    choices = {"cut": "top", "values": "values", "ranks": "fixed", "baseline": "vanilla"}
    listed = select(table("other_data/leads"), users="fitted", **choices).lead
    assert listed.tolist() == approx(leads.loc[50:250:5].mean().tolist(), abs=1e-6)


def test_the_sizes_of_an_independent_implementation():
    rows = select(table("other_data/skew"), cut="top")
    assert rows.users.tolist() == [1715, 2000, 583, 2000, 2000, 2000]
    assert rows.entries.tolist() == [37_248, 260_601, 32_868, 38_773, 46_780, 77_690]


def test_the_committed_cut_is_the_codes():
    X = cut(real_records("lastfm").interactions(), "top", max_items=300, max_users=2000).matrix
    assert (X.shape, X.nnz) == ((1715, 300), 37_248)


def test_the_curve_has_every_combination_once():
    choices = ["dataset", "cut", "values", "ranks", "users", "baseline"]
    leads = table("other_data/leads").set_index(choices)
    assert leads.index.is_unique and len(leads) == (2 + 6 * 2) * 2 * 2 * 3 * 4
    assert ((leads.lead_low <= leads.lead) & (leads.lead <= leads.lead_high)).all()
