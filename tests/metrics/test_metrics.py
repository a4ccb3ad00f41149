import numpy as np
import pytest
from helpers import for_seeds, random_matrix
from scipy import stats

from itemfair.arrays import as_sparse
from itemfair.methods.ease import EASE
from itemfair.metrics import exposure
from itemfair.metrics.intervals import mean_interval
from itemfair.metrics.ranking import ndcg, recall
from itemfair.solvers.top_n import top_n


@for_seeds(10)
def test_ndcg_and_recall_match_cornac(rng):
    cornac = pytest.importorskip("cornac.metrics")  # it needs NumPy 2, so the floors lack it
    relevant = rng.random((30, 25)) < rng.random((30, 1)) ** 3
    lists = np.array([rng.permutation(25)[:6] for _ in relevant])
    for ours, theirs in (ndcg, cornac.NDCG(k=6)), (recall, cornac.Recall(k=6)):
        expected = [
            theirs.compute(gt_pos=np.flatnonzero(row), pd_rank=items)
            for row, items in zip(relevant, lists, strict=True)
            if row.any()
        ]
        np.testing.assert_allclose(ours(lists, as_sparse(relevant)), expected)


def test_padding_is_no_hit():
    assert recall(np.array([[0, 1], [0, -1]]), as_sparse([[0, 1], [0, 1]])).tolist() == [1, 0]


@for_seeds(10)
def test_gini_is_the_relative_mean_difference(rng):
    counts = rng.poisson(rng.lognormal(size=30))
    expected = np.abs(counts[:, None] - counts).mean() / (2 * counts.mean())
    assert exposure.gini(counts) == pytest.approx(expected)


@pytest.mark.parametrize(("n", "value"), [(10, -0.262397), (100, -0.033297), (1000, -0.004392)])
def test_matthew_effect_depends_on_the_count_alone(n, value):
    for counts in np.ones(n), np.r_[0, np.arange(1, n + 1) ** 3]:
        assert exposure.matthew_effect(counts) == pytest.approx(value, abs=1e-6)


def test_the_example_in_the_docs():
    counts = exposure.exposure(np.array([[0, 1], [0, 2]]), 5)
    popularity = np.array([10, 4, 2, 1, 1])
    assert exposure.gini(counts) == 0.5
    assert exposure.coverage(counts) == 0.6
    assert exposure.average_popularity(counts, popularity) == 6.5
    assert exposure.long_tail_share(counts, popularity) == 0.5


def test_interval_matches_the_paired_t_test():
    a, b = np.random.default_rng(0).normal(size=(2, 5))
    assert mean_interval(a - b)[1:] == pytest.approx(stats.ttest_rel(a, b).confidence_interval())


@for_seeds(10)
def test_top_n_matches_a_stable_sort(rng):
    seen, scores = random_matrix(rng), rng.integers(4, size=(40, 12))
    lists = top_n(lambda users: scores[users], seen, 8)[0]
    for row, mask, found in zip(scores, seen.toarray(), lists, strict=True):
        expected = [item for item in np.argsort(-row, kind="stable") if not mask[item]]
        assert found.tolist() == (expected + [-1] * 8)[:8]


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@for_seeds(5)
def test_deep_lists_of_any_scores_match_a_stable_sort(kind, rng):
    seen, offered = random_matrix(rng, 300, 700), rng.random(700) < 0.9
    values = [*np.arange(-50, 50) * 10.0 ** rng.integers(-30, 30), np.inf, -np.inf, np.nan]
    scores, n = rng.choice(values, seen.shape).astype(kind), int(rng.integers(1, 800))
    lists, listed = top_n(scores.__getitem__, seen, n, offered)
    for row, mask, found, own in zip(scores, seen.toarray(), lists, listed, strict=True):
        order = np.argsort(-row, kind="stable")
        expected = order[((mask == 0) & offered & (row > -np.inf))[order]][:n]
        assert found.tolist() == [*expected, *[-1] * (min(n, 700) - len(expected))]
        assert own[: len(expected)].tolist() == row[expected].tolist()


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)], ids=["items × items", "Woodbury"])
def test_ease_is_ridge_regression_on_the_other_items(shape):
    X = random_matrix(np.random.default_rng(0), *shape).sign()
    dense, scores = X.toarray(), EASE(3.0).fit(X)._scorer(np.arange(shape[0]))(slice(0, shape[0]))
    for item in range(shape[1]):
        others = np.delete(dense, item, axis=1)
        gram = others.T @ others + 3 * np.eye(shape[1] - 1)
        expected = others @ np.linalg.solve(gram, others.T @ dense[:, item])
        np.testing.assert_allclose(scores[:, item], expected, atol=1e-10)


@for_seeds(10)
def test_round_off_orders_no_list(rng):
    seen, scores = random_matrix(rng), rng.integers(4, size=(40, 12)) / 3
    noisy = scores + 1e-13 * rng.normal(size=scores.shape)
    (exact, _), (found, values) = (top_n(each.__getitem__, seen, 4) for each in (scores, noisy))
    assert found.tolist() == exact.tolist()
    assert (values[:, :-1] >= values[:, 1:]).all()
