import numpy as np
import pytest
from helpers import for_seeds, random_matrix, ratings
from scipy.special import softmax
from scipy.stats import chisquare, rankdata
from sklearn.linear_model import Lasso

from itemfair import ItemfairError
from itemfair.metrics.exposure import exposure, gini
from itemfair.solvers import exposure_kl, sgd
from itemfair.solvers.factorization import Training, fit_cosine, fit_cosines, fit_dot
from itemfair.solvers.rank_lasso import fit_alpha
from itemfair.solvers.top_n import top_n


def finite_differences(function, point):
    steps = 1e-6 * np.eye(point.size).reshape(-1, *point.shape)
    return np.reshape(
        [(function(point + h) - function(point - h)) / 2e-6 for h in steps], point.shape
    )


def padded(vectors):
    rows = sgd.zero_factors(*vectors.shape)
    rows[:, : vectors.shape[1]] = vectors
    return rows


def klmat_loss(u, v, value, alpha, beta, n):
    d = u @ v
    penalty = (1 / (alpha * d) - 1 / n) * np.log(n / (alpha * d)) if alpha * d >= 1 else 0
    return (value - d / np.linalg.norm(u) / np.linalg.norm(v)) ** 2 + beta * penalty


def kernel_gradient(u, v, value, alpha, beta, n):
    """One step of size 1 moves each vector by its gradient."""
    U, V = padded(u[None]), padded(v[None])
    sgd.cosine_pass(sgd.pack([0], [0], [value]), U, V, 1, beta, np.array([float(alpha)]), n)
    return u - U[0, : len(u)], v - V[0, : len(v)]


@for_seeds(30)
def test_klmat_gradient_matches_finite_differences(rng):
    u, v = rng.normal(0.3, 0.5, (2, rng.choice([2, 30, 45])))
    rest = rng.random(), rng.choice([0, 0.1, 3]), rng.uniform(0, 2), 100
    du, dv = kernel_gradient(u, v, *rest)
    np.testing.assert_allclose(
        du, finite_differences(lambda x: klmat_loss(x, v, *rest), u), 1e-4, 1e-6
    )
    np.testing.assert_allclose(
        dv, finite_differences(lambda x: klmat_loss(u, x, *rest), v), 1e-4, 1e-6
    )


def test_klmat_worked_example():
    arguments = np.array([1.0, 2]), np.array([3.0, 1]), 0.8, 2, 0.5, 100
    assert klmat_loss(*arguments) == pytest.approx(0.112245, abs=1e-6)
    expected = [[-0.148626, -0.005752], [-0.018889, -0.103463]]
    np.testing.assert_allclose(kernel_gradient(*arguments), expected, atol=1e-6)


@for_seeds(8)
def test_staged_runs_equal_one_sample_at_a_time(rng):
    size = rng.choice([3, 200])
    samples = sgd.pack(*rng.integers(size, size=(2, 300)), rng.random(300))
    start, alpha = rng.random((2, size, 30)), rng.integers(2, size=size) / 2
    (U, V), (U1, V1) = map(padded, start), map(padded, start)
    count = sgd.cosine_pass(samples, U, V, 0.5, 0.1, alpha, 50)
    assert count == sum(sgd.cosine_pass(row[None], U1, V1, 0.5, 0.1, alpha, 50) for row in samples)
    assert np.array_equal(U, U1)
    assert np.array_equal(V, V1)


def test_dot_pass_follows_its_formula():
    u, v = np.random.default_rng(0).random((2, 40))
    U, V = padded(u[None]), padded(v[None])
    sgd.dot_pass(sgd.pack([0], [0], [4]), U, V, 0.01, 0.1)
    np.testing.assert_allclose(U[0, :40], u + 0.01 * ((4 - u @ v) * v - 0.1 * u), atol=1e-6)
    np.testing.assert_allclose(V[0, :40], v + 0.01 * ((4 - u @ v) * u - 0.1 * v), atol=1e-6)


def test_shuffle_is_uniform_and_keeps_rows_whole():
    orders = []
    for seed in np.random.default_rng(0).integers(2**63, size=4800, dtype=np.uint64):
        samples = sgd.pack(range(4), range(4), range(4))
        sgd.shuffle(samples, seed)
        assert (samples[:, 0] == samples[:, 1]).all()
        assert (samples[:, 0] == samples.view(np.float32)[:, 2]).all()
        orders.append(samples[:, 0])
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 24
    assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("kept_cells", [0, 10**6], ids=["recomputed", "kept"])
@pytest.mark.parametrize("temperature", [0.1, 0.5])
def test_exposure_gradient_matches_finite_differences(monkeypatch, kept_cells, temperature):
    monkeypatch.setattr(exposure_kl, "_BLOCK_CELLS", 24)
    monkeypatch.setattr(exposure_kl, "_KEPT_CELLS", kept_cells)
    rng = np.random.default_rng(0)
    seen, U, V = random_matrix(rng, 10, 8), rng.random((10, 3)), rng.random((8, 3))

    def divergence(U, V):
        cosines = U @ V.T / np.outer(np.linalg.norm(U, axis=1), np.linalg.norm(V, axis=1))
        p = softmax(np.where(seen.toarray(), -np.inf, cosines / temperature), axis=1).mean(axis=0)
        return (p - 1 / 8) @ np.log(8 * p)

    dU, dV = exposure_kl.exposure_gradient(U, V, seen, temperature)
    np.testing.assert_allclose(dU, finite_differences(lambda x: divergence(x, V), U), atol=1e-7)
    np.testing.assert_allclose(dV, finite_differences(lambda x: divergence(U, x), V), atol=1e-7)


def test_exposure_kl_evens_out_exposure():
    X = ratings(users=200, items=300, draws=6000).matrix
    plain, even = (
        gini(exposure(top_n(fit_cosine(X, Training(), strength=s).unit().scores, X, 10)[0], 300))
        for s in (0, 30)
    )
    assert even < plain - 0.1


@pytest.mark.parametrize("intercept", [False, True])
def test_reduced_lasso_matches_the_full_one(intercept):
    X = ratings().matrix
    factors = fit_cosine(X, Training(factors=8))
    ranks = rankdata(-exposure(top_n(factors.unit().scores, X, 10)[0], X.shape[1]))
    features = factors.items.astype(float) @ factors.users.T.astype(float)
    full = Lasso(0.1, fit_intercept=intercept, positive=True, max_iter=10**6, tol=1e-10)
    full.fit(features, ranks)
    ours = fit_alpha(factors, X, intercept=intercept, max_iterations=10**6)
    assert ours.converged
    assert ours.r_squared == pytest.approx(full.score(features, ranks), abs=1e-3)

    def loss(alpha):
        residual = ranks - features @ alpha
        return np.mean((residual - intercept * residual.mean()) ** 2) / 2 + 0.1 * alpha.sum()

    assert ours.alpha.min() >= 0
    assert loss(ours.alpha) == pytest.approx(loss(full.coef_), rel=5e-4)


def test_klmat_without_its_penalty_is_the_baseline():
    X, training = ratings().matrix, Training(epochs=3)
    klmat = fit_cosine(X, training, beta=0, alpha=np.ones(X.shape[0]))
    assert klmat.penalised > 0.9
    assert np.array_equal(klmat.users, fit_cosine(X, training).users)


def test_divergence_stops_and_says_what_to_change():
    with pytest.raises(ItemfairError, match=r"diverged in epoch 1.*Lower the step"):
        fit_dot(ratings().matrix, Training(step=5), l2=0, start_below=1)


def test_models_trained_side_by_side_are_those_trained_alone():
    X, training = ratings().matrix, Training(epochs=3)
    penalties = [(1, np.ones(X.shape[0])), (0.1, np.arange(X.shape[0]) % 2 * 3.0)]
    for (beta, alpha), fit in zip(penalties, fit_cosines(X, training, penalties), strict=True):
        alone = fit_cosine(X, training, beta=beta, alpha=alpha)
        assert np.array_equal(fit.items, alone.items) and fit.penalised == alone.penalised
