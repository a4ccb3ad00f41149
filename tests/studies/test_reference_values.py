"""The code and the committed tables, against values from an independent float64 implementation.

With the real data in ITEMFAIR_DATA, the code computes the PCA paper's values here, and
`scripts/reproduce --check` ties every table to it. Without, a plain computation is the oracle.
"""

from functools import cache

import numpy as np
import pytest
from helpers import projector, random_matrix, real_records, table
from pytest import approx
from sklearn.metrics import roc_auc_score

from itemfair import item_auc
from itemfair.data.splits import split_users
from itemfair.pipeline.settings import defaults
from itemfair.registry import find
from itemfair.seeds import streams
from itemfair.studies.claim import select
from itemfair.studies.pca import controls, mechanisms
from itemfair.studies.pca.matrices import preprocess
from itemfair.studies.pca.new_users import NewUsers


@cache
def matrix(dataset):
    return preprocess(dataset, real_records(dataset), defaults()["pca"]["preprocess"][dataset])


def new_users(X, rngs):
    scoring = controls.Scoring.for_items(X.shape[1], -1, 106)
    return scoring, NewUsers(X, np.full(X.shape[1], "low"), scoring, rngs, 0.7)


def at_ranks(name, ranks, column="auc", **values):
    return select(table(name), **values).set_index("rank")[column][ranks].tolist()


def test_the_authors_movielens_matrix():
    data = matrix("movielens")
    assert (data.matrix.nnz, (data.matrix < 0).nnz, data.matrix.sum()) == (59_988, 10, 168_734)
    assert data.items[:5].tolist() == [3418, 1584, 1784, 1221, 21]
    assert data.users[:3].tolist() == [1038, 5497, 2221]


def test_the_held_out_lead_by_a_plain_computation():
    X, leads = random_matrix(np.random.default_rng(0), users=200), []
    for rng in streams(0, 3):
        train, test = (part.toarray() for part in split_users(X, 0.7, rng))
        weighted = train.T @ (np.sign(train) / np.linalg.norm(np.sign(train), axis=0))
        Ps = (
            projector(np.linalg.eigh(C)[1].T[-4:]) for C in (weighted + weighted.T, train.T @ train)
        )
        ours, vanilla = (roc_auc_score(test > 0, test @ (P - np.diag(np.diag(P)))) for P in Ps)
        leads.append(ours - vanilla)
    scoring, new = new_users(X, streams(0, 3))
    rows = scoring.by_rank(new.by_group["all"])
    assert select(rows, method="vanilla", rank=4).lead.item() == approx(np.mean(leads), abs=1e-9)


def test_the_held_out_half_ranks_by_a_plain_computation():
    X = random_matrix(np.random.default_rng(1), users=200, items=15)
    train, test = (part.toarray() for part in split_users(X, 0.7, streams(0, 1)[0]))
    vectors = np.linalg.eigh(train.T @ train)[1].T[::-1]
    errors = [((test - test @ projector(vectors[:r])) ** 2).sum(axis=0) for r in range(16)]
    first = np.argmax(errors < errors[0] / 2, axis=0)[np.argsort(-X.sum(axis=0))]
    found = new_users(X, streams(0, 1))[1].half_ranks
    assert found.iloc[0].tolist() == approx([first[:3].mean(), first[3:].mean()])


def test_the_mean_lead_weighs_the_highlighted_ranks_evenly():
    scoring = controls.Scoring.for_items(316, -1, 106)
    ahead = np.array([scoring.ranks, 3 * scoring.ranks], float)
    rows = scoring.over_highlighted({"vanilla": 0 * ahead, "item_weighted": ahead})
    assert select(rows, method="vanilla").lead.item() == approx(2 * 150)


@pytest.mark.parametrize(("users", "lead"), [("fitted", 0.087), ("held_out", 0.034)])
def test_mean_leads_over_vanilla(users, lead):
    rows = select(table("controls/mean_leads"), dataset="lastfm", users=users, group="all")
    assert select(rows, method="vanilla").lead.item() == approx(lead, abs=0.003)


@pytest.mark.parametrize(("control", "lead"), [("shuffled", 0.08), ("held_out", 0.017)])
def test_paired_leads_over_vanilla(control, lead):
    row = select(table(f"controls/{control}."), dataset="lastfm", method="vanilla", rank=106).iloc[
        0
    ]
    assert row.lead == approx(lead, abs=0.007)
    assert row.lead_low > 0


def test_the_committed_held_out_lead_is_the_codes():
    scoring, new = new_users(matrix("lastfm").matrix, streams(0, 10, "held_out", "lastfm"))
    rows = scoring.by_rank(new.by_group["all"])
    committed = at_ranks("controls/held_out.", [106], "lead", dataset="lastfm", method="vanilla")
    assert select(rows, method="vanilla", rank=106).lead.tolist() == approx(committed, abs=1e-4)


def test_sizes():
    used = select(table("controls/sizes"), reading="used")[["users", "items", "entries"]]
    assert used.to_numpy().tolist() == [[920, 316, 27_878], [2000, 308, 59_988]]
    groups = select(table("pca/fig4"), method="vanilla", rank=1)["items"]
    assert groups.tolist() == [111, 164, 41, 105, 112, 91]


@pytest.mark.parametrize("source", ["table", "code"])
def test_figure_1b(source):
    rows = table("pca/fig1b")
    if source == "code":
        rows = mechanisms.half_ranks(
            matrix("lastfm"), find("vanilla")(315).fit(matrix("lastfm")).components_
        )
    ranks = rows.sort_values("popularity").half_rank
    assert [ranks[-63:].mean(), ranks[:-63].mean()] == approx([35.79, 146.69], abs=0.005)


@pytest.mark.parametrize("source", ["table", "code"])
@pytest.mark.parametrize(
    ("dataset", "method", "expected"),
    [
        ("lastfm", "vanilla", [0.8214, 0.8184, 0.7576]),
        ("lastfm", "column_normalized", [0.8535, 0.8257, 0.7375]),
        ("lastfm", "item_weighted", [0.8599, 0.8988, 0.8419]),
        ("movielens", "vanilla", [0.8003, 0.8477, 0.7727]),
        ("movielens", "column_normalized", [0.8137, 0.8723, 0.8268]),
        ("movielens", "item_weighted", [0.8101, 0.8691, 0.8241]),
    ],
)
def test_figure_3(source, dataset, method, expected):
    found = at_ranks("pca/fig3", [20, 106, 250], dataset=dataset, method=method)
    if source == "code":
        X = matrix(dataset).matrix
        found = item_auc(X, find(method)(250).fit(X).components_, [20, 106, 250]).mean(axis=1)
    assert found == approx(expected, abs=0.0005)


def test_figure_6_nears_its_limit():
    last = table("pca/fig6").iloc[-1]
    assert last["mean"] == approx(last.limit, rel=0.01)


def test_optima():
    assert select(table("checks/sdp"), dataset="lastfm").objective.item() == approx(
        85.8734, abs=1e-4
    )
    assert table("checks/error_bound").objective.tolist() == approx([44.9204, 70.5356], abs=1e-4)


@pytest.mark.parametrize(
    ("control", "method", "expected"),
    [
        ("shuffled", "vanilla", {106: 0.70}),
        ("shuffled", "column_normalized", {106: 0.70}),
        ("shuffled", "item_weighted", {106: 0.78}),
        ("held_out", "vanilla", {10: 0.761, 20: 0.798, 106: 0.732}),
        ("held_out", "column_normalized", {10: 0.835, 20: 0.831, 106: 0.732}),
        ("held_out", "item_weighted", {10: 0.824, 20: 0.819, 106: 0.749}),
        ("held_out", "vanilla_sign", {10: 0.832, 20: 0.818, 106: 0.720}),
    ],
)
def test_pca_controls(control, method, expected):
    found = at_ranks(f"controls/{control}.", list(expected), dataset="lastfm", method=method)
    assert found == approx(list(expected.values()), abs=0.015)


@pytest.mark.parametrize(
    ("row", "ndcg", "gini", "coverage"),
    [
        ({"method": "most_popular"}, 0.194, 0.991, 0.03),
        ({"method": "ease", "ridge": 500}, 0.416, 0.908, 0.37),
        ({"method": "vanilla", "rank": 64}, 0.377, 0.898, 0.32),
        ({"gamma": -1, "rank": 64}, 0.399, 0.890, 0.43),
        ({"gamma": -1.5, "rank": 64}, 0.360, 0.846, 0.55),
    ],
)
def test_top_20(row, ndcg, gini, coverage):
    found = select(table("comparison/top_n"), dataset="movielens", split="test", **row).iloc[0]
    assert [found.ndcg, found.gini] == approx([ndcg, gini], abs=0.015)
    assert found.coverage == approx(coverage, abs=0.03)


@pytest.mark.parametrize(
    ("method", "mae", "matthew", "within"),
    [
        ("klmat", [0.855, 0.911], [-0.00421, -0.00509], (0.005, 0.0001)),
        ("klmat_untrained", [0.855, 0.911], [-0.00421, -0.00509], (0.005, 0.0001)),
        ("vanilla_mf", [0.840, 0.904], [-0.038, -0.049], (0.025, 0.003)),
        ("vanilla_mf_equal_rounds", [0.860, 0.917], [-0.00421, -0.00509], (0.005, 0.0001)),
    ],
)
def test_published_protocol(method, mae, matthew, within):
    rows = select(table("controls/rounds"), method=method)
    assert rows.mae.tolist() == approx(mae, abs=within[0])
    assert rows.matthew.tolist() == approx(matthew, abs=within[1])


def test_constant_prediction():
    constant = select(table("controls/rounds"), method="constant")
    assert constant.mae.tolist() == approx([0.7955, 0.8200], abs=1e-4)


def assert_controlled(found, expected):
    tolerances = {"mae": 0.007, "ndcg": 0.005, "gini": 0.01, "coverage": 0.015}
    for (name, tolerance), value in zip(tolerances.items(), expected, strict=True):
        assert value is None or found[name].mean() == approx(value, abs=tolerance), name


@pytest.mark.parametrize(
    ("figure", "beta", "expected"),
    [
        (1, 0, [0.677, 0.018, 0.811, 0.317]),
        (1, 1, [0.677, 0.018, 0.811, 0.317]),
        (1, 1e4, [0.679, 0.019, 0.817, 0.310]),
        (3, 0, [0.684, 0.090, 0.812, 0.708]),
        (3, 1e4, [0.685, 0.090, 0.814, 0.704]),
    ],
)
def test_controlled_protocol(figure, beta, expected):
    errors, exposures = table(f"klmat/fig{figure}"), table(f"klmat/fig{figure + 1}")
    both = exposures.assign(mae=errors.value, ndcg=errors.ndcg)
    assert_controlled(select(both, protocol="controlled", method="klmat", beta=beta), expected)


@pytest.mark.parametrize(
    ("dataset", "row", "expected"),
    [
        ("movielens_small", {"method": "most_popular"}, [None, 0.161, 0.998, 0.006]),
        ("movielens_small", {"method": "dot_product_mf"}, [0.669, 0.000, 0.993, 0.037]),
        ("movielens_small", {"strength": 100}, [0.682, 0.028, 0.587, 0.520]),
        ("movielens", {"method": "most_popular"}, [None, 0.171, 0.995, 0.018]),
        ("movielens", {"strength": 100}, [0.686, 0.088, 0.664, 0.975]),
    ],
)
def test_further_methods(dataset, row, expected):
    assert_controlled(select(table("controls/exposure_kl"), dataset=dataset, **row), expected)
