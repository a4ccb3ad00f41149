"""The 2025 study: its measures by brute force, its splits, and its committed tables.

The reference values come from an independent float64 implementation.
"""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, for_seeds, projector, random_matrix, ratings, real_records, table
from pytest import approx
from scipy import stats
from sklearn.metrics import roc_auc_score

from itemfair.arrays import as_sparse
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.pipeline.settings import defaults
from itemfair.studies.pca2025 import matrices, methods
from itemfair.studies.pca2025.held_out import HeldOut
from itemfair.studies.pca2025.list_tables import baselines
from itemfair.studies.pca2025.metrics import item_metrics, list_metrics, specialization
from itemfair.studies.pca2025.published_points import compare, split_fact
from itemfair.tables import read_table

POINTS = read_table(ROOT / "workflow/pca2025/published-points.csv")
DATASETS = ["lastfm", "movielens"]


def values(name, **where):
    rows = table(f"pca2025/{name}")
    return rows[rows[list(where)].eq(pd.Series(where)).all(axis=1)]


def leading(C, rank):
    return np.linalg.eigh(C + C.T)[1].T[-rank:]


@for_seeds(20)
def test_list_metrics_by_brute_force(rng):
    test = rng.random((15, 12)) < rng.random((15, 1)) ** 2
    test[0] = False
    lists = np.array([rng.permutation(12)[:5] for _ in test])
    lists[1, 3:] = -1
    totals = np.zeros(4)
    for row, wanted in zip(lists, test, strict=True):
        if places := [at for at, item in enumerate(row, 1) if item >= 0 and wanted[item]]:
            ideal = sum(1 / np.log2(at + 2) for at in range(min(wanted.sum(), 5)))
            ndcg = sum(1 / np.log2(at + 1) for at in places) / ideal
            totals += (
                len(places) / wanted.sum(),
                len(places) / 5,
                ndcg,
                sum(1 / at for at in places),
            )
    expected = dict(zip(["recall", "precision", "ndcg", "mrr_sum"], totals / 15, strict=True))
    assert list_metrics(lists, as_sparse(test), 5) == approx(expected)


@pytest.mark.parametrize("keep_diagonal", [False, True])
@for_seeds(8)
def test_item_metrics_by_brute_force(keep_diagonal, rng):
    """Binary rows repeat, so scores tie. Every order of the users breaks the ties another way."""
    X = np.vstack([np.eye(4)[:2], [0, 0, 1, 1], rng.random((3, 4)) < 0.5])
    components = np.linalg.qr(rng.normal(size=(4, 2)))[0].T
    P = projector(components)
    scores = (X @ (P if keep_diagonal else P - np.diag(np.diag(P)))).round(9)
    precision = np.mean(
        [
            np.take_along_axis(X[order], np.argsort(-scores[order], 0, kind="stable")[:3], 0)
            for order in map(list, permutations(range(6)))
        ],
        axis=(0, 1),
    )
    found = item_metrics(as_sparse(X), components, 3, keep_diagonal=keep_diagonal)
    assert found["item_precision"] == approx(precision)
    assert found["item_auc"] == approx(roc_auc_score(X, scores, average=None))


@for_seeds(5)
def test_item_metrics_at_rising_ranks_are_those_at_each(rng):
    X, components = random_matrix(rng), np.linalg.qr(rng.normal(size=(12, 12)))[0]
    swept = item_metrics(X, components, 5, [1, 4, 9])
    for at, rank in enumerate([1, 4, 9]):
        for metric, values in item_metrics(X, components[:rank], 5).items():
            assert swept[metric][at] == approx(values, nan_ok=True)


def test_round_off_orders_no_users():
    rng = np.random.default_rng(0)
    X = random_matrix(rng).toarray() * (np.arange(12) > 0)
    found = item_metrics(as_sparse(X), np.linalg.qr(rng.normal(size=(12, 12)))[0], 5)  # P = I
    assert found["item_auc"] == approx([np.nan] + [0.5] * 11, nan_ok=True)
    assert found["item_precision"] == approx((X > 0).mean(axis=0))


@pytest.mark.parametrize("items", [2, 11, 25, 1200, 1529])
def test_specialization_is_the_mean_from_the_90th_percentile(items):
    diagonal = np.random.default_rng(items).random(items)
    expected = diagonal[diagonal >= np.percentile(diagonal, 90) - 1e-12].mean()
    assert specialization(diagonal) == approx(expected)


@pytest.mark.parametrize("binary", [False, True])
def test_each_method_ranks_by_its_formula(binary):
    matrix = ratings().matrix.sign() if binary else ratings().matrix
    X, pcas = matrix.toarray(), methods.PCAs(matrix, [4, 8, 60], -1)  # 60 is the full rank
    B, norms = np.sign(X), np.linalg.norm(X, axis=0)
    Z, W = X / norms, B / np.linalg.norm(B, axis=0)
    formulas = {  # what is projected, C, and the scale of the result
        "vanilla": (X, X.T @ X, 1),
        "column_normalized": (Z, Z.T @ Z, 1),
        "item_weighted": (X, X.T @ Z, 1),
        "column_normalized_scaled_back": (Z, Z.T @ Z, norms),
        "item_weighted_normalized": (Z, X.T @ Z, 1),
        "item_weighted_scaled_back": (Z, X.T @ Z, norms),
        "column_normalized_2023": (X, Z.T @ Z, 1),
        "item_weighted_2023": (X, X.T @ W, 1),
        "vanilla_binary": (B, B.T @ B, 1),
        "item_weighted_binary": (B, B.T @ W, 1),
    }
    assert set(formulas) == set(methods.FORMS)
    for method, (rows, C, scale) in formulas.items():
        scores = np.where(X > 0, -np.inf, rows @ projector(leading(C, 4)) * scale)
        listed = np.take_along_axis(scores, pcas.lists(method, 4, 5), axis=1)
        assert listed == approx(-np.sort(-scores)[:, :5]), method


@for_seeds(10)
def test_the_split_is_the_authors_shuffle(rng):
    data, theirs = ratings(rng.integers(1000)), np.random.default_rng(1024)
    train, test = (part.matrix.toarray() for part in matrices.split(data, 0.2))
    assert (train + test == data.matrix.toarray()).all()
    for kept, held in zip(train, test, strict=True):
        columns = np.flatnonzero(kept + held).tolist()
        theirs.shuffle(columns)
        assert np.flatnonzero(held).tolist() == sorted(columns[len(columns) - len(columns) // 5 :])


def test_a_group_ends_with_the_item_that_reaches_its_share():
    found = matrices.groups(as_sparse([[1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1]]))
    members = {name: np.flatnonzero(inside).tolist() for name, inside in found.items()}
    assert members == {"high": [1], "medium": list(range(2, 10)), "low": [0, 10]}


def test_the_best_setting_brings_its_own_metrics():
    task = HeldOut(*matrices.split(ratings(), 0.2), 10)
    pcas = methods.PCAs(task.train.matrix, [2, 8, 32], -1)
    scores = task.closed_forms(pcas, [1, 100]).assign(dataset="made_up")
    best = baselines(scores).query("best_on_test").set_index("method")
    assert len(best) == 12
    for method, rows in scores.fillna(0).groupby("method"):
        wide = rows.pivot(index=["rank", "ridge"], columns="metric", values="value")
        top = wide.reset_index().sort_values("ndcg").iloc[-1]
        assert best.loc[method].fillna(0)[top.index].tolist() == top.tolist()


def test_the_leads_are_the_differences_of_the_best_scores():
    best = table("pca2025/baselines").query("best_on_test").set_index(["dataset", "method"])
    leads = table("pca2025/leads").set_index(["dataset", "method"])
    expected = best.ndcg.xs("item_weighted", level="method") - best.ndcg.loc[leads.index]
    np.testing.assert_allclose(leads.lead, expected.loc[leads.index], atol=2e-4)
    assert leads["rank"].tolist() == best["rank"].loc[leads.index].tolist()


def test_both_methods_get_the_best_of_the_same_three_scorings():
    task = HeldOut(*matrices.split(ratings(), 0.2), 10)
    pcas = methods.PCAs(task.train.matrix, [2, 8], -1)
    best = task.closed_forms(pcas, []).query("metric == 'ndcg'").groupby("method").value.max()
    ours = best[["item_weighted", "item_weighted_normalized", "item_weighted_scaled_back"]]
    rival = best.filter(like="column_normalized")
    found = task.best_scoring(pcas).iloc[0]
    assert (found.method, found.rival_method) == (ours.idxmax(), rival.idxmax())
    assert found.lead == approx(ours.max() - rival.max())


def test_the_baseline_still_leads_on_lastfm_when_both_are_rescaled():
    row = values("best_scoring", dataset="lastfm").iloc[0]
    assert [row.ndcg, row.rival_ndcg] == approx([0.245, 0.289], abs=0.001)


def test_a_lead_has_the_interval_of_a_paired_t_test():
    train, test = matrices.split(ratings(), 0.2)
    pcas = methods.PCAs(train.matrix, [4], -1)
    found = HeldOut(train, test, 10).leads(pcas).set_index("method").loc["vanilla"]

    def each_user(method):
        lists = pcas.lists(method, 4, 10)
        return [list_metrics(lists[[u]], test.matrix[[u]], 10)["ndcg"] for u in range(len(lists))]

    paired = stats.ttest_rel(each_user("item_weighted"), each_user("vanilla"))
    assert (found.lead_low, found.lead_high) == pytest.approx(paired.confidence_interval())


def test_settings_that_leave_nothing_are_refused():
    data = ratings()
    strict = {"least_artists": 1, "least_listeners": 1000}
    with pytest.raises(ItemfairError, match=r"Loosen pca2025\.preprocess\.lastfm"):
        matrices.preprocess("lastfm", Records(data.to_frame()), strict)
    with pytest.raises(ItemfairError, match=r"Raise pca2025\.test_share"):
        matrices.split(data, 0.001)
    with pytest.raises(ItemfairError, match="Lower them"):
        methods.PCAs(data.matrix, [60], -1)


@pytest.mark.parametrize("dataset", DATASETS)
def test_the_real_split_is_the_authors(dataset):
    steps = defaults()["pca2025"]["preprocess"][dataset]
    train, test = matrices.split(matrices.preprocess(dataset, real_records(dataset), steps), 0.2)
    facts = POINTS[POINTS.figure.isin(["data", "split"]) & (POINTS.dataset == dataset)]
    assert len(facts) >= 6
    assert [split_fact(test.matrix, fact) for fact in facts.itertuples()] == facts.y.tolist()
    committed = table("pca2025/splits").set_index("dataset").loc[dataset]
    assert matrices.sizes(train.matrix, test.matrix).equals(committed)


def test_the_sizes_of_the_splits():
    assert table("pca2025/splits").to_numpy().tolist() == [
        ["lastfm", 1867, 1529, 51_139, 11_836, 22, 7, 893, 629],
        ["movielens", 6040, 1200, 279_968, 66_950, 28, 14, 580, 606],
    ]


def test_every_published_point_matches_and_a_moved_one_would_not():
    assert table("pca2025/published_points").matches.sum() == len(POINTS) == 102
    a, b, c = (table(f"pca2025/fig1{panel}") for panel in "abc")
    other = dict.fromkeys(DATASETS, as_sparse(np.eye(3)))

    def missed(*panels):
        return set(compare(POINTS, *panels, other, 10).query("not matches").figure)

    splits = {"data", "split"}
    assert missed(a, b, c) == splits
    assert missed(a.assign(error=a.error + 0.02), b, c) == splits | {"fig1a"}
    assert missed(a[a["item"] != "Moptop"], b, c) == splits | {"fig1a", "fig1a_artist"}
    assert missed(a, b.assign(half_rank=b.half_rank + 1), c) == splits | {"fig1b_text"}
    assert missed(a, b, c.assign(diagonal=c.diagonal + 0.02)) == splits | {"fig1c"}


@pytest.mark.parametrize(
    ("figure", "metric", "group", "rank", "expected"),
    [
        ("fig2", "specialization", "all", 100, [0.6105, 0.1459, 0.4449, 0.5374, 0.1397, 0.2503]),
        ("fig3", "item_auc", "all", 30, [0.8209, 0.8992, 0.8714, 0.9083, 0.9029, 0.9099]),
        ("fig3", "item_auc", "low", 30, [0.8353, 0.9114, 0.8865, 0.9233, 0.9149, 0.9216]),
        ("fig3", "item_precision", "all", 100, [0.2037, 0.3112, 0.2358, 0.6635, 0.7978, 0.7812]),
        ("fig3", "item_precision", "low", 100, [0.1309, 0.2227, 0.1517, 0.4866, 0.6516, 0.6332]),
        ("fig4", "precision", None, 32, [0.0715, 0.0847, 0.0867, 0.1587, 0.1337, 0.1812]),
        ("fig4", "ndcg", None, 8, [0.1778, 0.1694, 0.2166, 0.3130, 0.2549, 0.3131]),
        ("fig4", "ndcg", None, 32, [0.1744, 0.2046, 0.2183, 0.3052, 0.2536, 0.3599]),
        ("fig4", "ndcg", None, 256, [0.1355, 0.1552, 0.1450, 0.1300, 0.2195, 0.1965]),
        ("fig6", "recall", None, 32, [0.2074, 0.2674, 0.2670, 0.3471, 0.3053, 0.4031]),
        ("fig6", "mrr_sum", None, 32, [0.4155, 0.4427, 0.5041, 0.8087, 0.6492, 0.9552]),
    ],
)
def test_the_three_methods_on_both_data_sets(figure, metric, group, rank, expected):
    rows = values(figure, metric=metric, rank=rank, **{"group": group} if group else {})
    found = rows[rows.method.isin(methods.AUTHORS)].value.tolist()
    assert found == approx(expected, abs=0.002 if metric == "item_precision" else 0.0005)


def test_weighted_mf():
    rows = values("fig7", method="weighted_mf", metric="ndcg")
    expected = [0.258, 0.282, 0.271, 0.239, 0.195, 0.316, 0.347, 0.343, 0.292, 0.224]
    assert rows[rows["rank"].between(8, 128)].value.tolist() == approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("dataset", "peak", "recalls", "aucs"),
    [
        ("lastfm", -1.3, [0.2148, 0.2835, 0.2670, 0.2074], [0.8863, 0.9224]),
        ("movielens", -1, [0.2836, 0.4031, 0.4031, 0.3471], [0.9372, 0.9476]),
    ],
)
def test_the_sweep_of_gamma(dataset, peak, recalls, aucs):
    ours = values("fig8", dataset=dataset, method="item_weighted")
    ours = ours.pivot(index="gamma", columns="metric", values="value")
    level = values("fig8", dataset=dataset, method="column_normalized", metric="item_auc")
    assert ours.recall.idxmax() == peak
    assert ours.recall.loc[[-2, peak, -1, 0]].tolist() == approx(recalls, abs=0.0005)
    assert [ours.item_auc.loc[-1], level.value.item()] == approx(aucs, abs=0.0005)


@pytest.mark.parametrize(
    ("method", "ndcg", "ranks"),
    [
        ("most_popular", [0.113, 0.206], [0, 0]),
        ("vanilla", [0.183, 0.336], [16, 16]),
        ("column_normalized", [0.205, 0.255], [32, 8]),
        ("item_weighted", [0.218, 0.360], [32, 32]),
        ("column_normalized_2023", [0.226, 0.353], [64, 128]),
        ("column_normalized_scaled_back", [0.289, 0.355], [64, 128]),
        ("item_weighted_2023", [0.269, 0.360], [32, 32]),
        ("vanilla_binary", [0.279, 0.336], [16, 16]),
        ("item_weighted_binary", [0.328, 0.360], [32, 32]),
        ("weighted_mf", [0.282, 0.347], [16, 16]),
        ("ease", [0.325, 0.382], [0, 0]),
    ],
)
def test_each_method_at_its_best(method, ndcg, ranks):
    """The reference tried no rank above 128, and orders equally popular artists otherwise."""
    rows = values("baselines", method=method).fillna(0).query("rank <= 128")
    rows = rows.loc[rows.groupby("dataset").ndcg.idxmax()]
    within = {"weighted_mf": 0.005, "most_popular": 0.0025}.get(method, 0.001)
    assert rows.ndcg.tolist() == approx(ndcg, abs=within)
    assert rows["rank"].tolist() == ranks


def test_shuffled_columns_still_give_a_high_auc():
    rows = values("shuffled", dataset="lastfm", metric="item_auc", group="all", rank=700)
    assert rows.value.tolist() == approx([0.93, 0.94, 0.92], abs=0.01)
