"""The sparse solver, through the estimators, against the papers' formulas in dense matrices."""

import tracemalloc

import numpy as np
import pytest
from helpers import for_seeds, projector, ratings

from itemfair import ColumnNormalizedPCA, ItemfairError, ItemWeightedPCA, VanillaPCA, item_auc

KINDS = {
    "binary": lambda X, rng: X,
    "heavy tails": lambda X, rng: X * rng.lognormal(0, 2.5, X.shape),
    "signed": lambda X, rng: X * rng.normal(size=X.shape),
    "repeated blocks": lambda X, rng: np.kron(np.eye(5), X[::5, ::5]),
    "low rank": lambda X, rng: X[rng.integers(0, 8, len(X))],
}


def norm_power(X, power):
    norms = np.linalg.norm(X, axis=0)
    return np.where(norms > 0, norms, 1) ** power


def weighted(X, gamma=-1.0):
    product = X.T @ (np.sign(X) * norm_power(np.sign(X), gamma))
    return (product + product.T) / 2


def peak_memory(work, X):
    work(X[:100, :1500])  # loads the compiled code
    tracemalloc.start()
    try:
        work(X)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.filterwarnings("ignore:Eigenvalues tie")
@pytest.mark.parametrize("shape", [(300, 200), (100, 500)], ids=["tall", "wide"])
@pytest.mark.parametrize("kind", KINDS)
@for_seeds(10)
def test_no_projection_does_better_and_the_certificate_says_so(kind, shape, rng):
    X = KINDS[kind](1.0 * (rng.random(shape) < rng.choice([0.03, 0.2])), rng)
    Z, rank, gamma = X * norm_power(X, -1), int(rng.integers(1, 20)), float(rng.integers(-2, 1))
    model, C = [
        (VanillaPCA(), X.T @ X),
        (ColumnNormalizedPCA(), Z.T @ Z),
        *[(ItemWeightedPCA(gamma=gamma), weighted(X, gamma))] * 2,
    ][rng.integers(4)]
    V = model.set_params(n_components=rank, solver="sparse").fit(X).components_
    best = np.linalg.eigvalsh(C)[::-1][:rank]
    np.testing.assert_allclose(V @ V.T, np.eye(rank), atol=1e-8)
    np.testing.assert_allclose(np.diag(V @ C @ V.T), best, atol=1e-8 * best[0])
    assert model.certificate_["objective"] == pytest.approx(best.sum(), rel=1e-8)


@pytest.mark.filterwarnings("ignore:Eigenvalues tie")
@pytest.mark.parametrize("kind", KINDS)
@for_seeds(3)
def test_the_default_rank_of_a_wide_matrix_is_whole(kind, rng):
    X = KINDS[kind](1.0 * (rng.random((20, 400)) < 0.2), rng)
    for pca, C in (VanillaPCA, X.T @ X), (ItemWeightedPCA, weighted(X)):
        V, best = pca(solver="sparse").fit(X).components_, np.linalg.eigvalsh(C)[::-1][:20]
        np.testing.assert_allclose(V @ V.T, np.eye(20), atol=1e-8)
        np.testing.assert_allclose(V @ C, best[:, None] * V, atol=1e-8 * best[0])


def test_takes_the_algebraically_largest_not_the_largest_in_size():
    rng = np.random.default_rng(0)
    X = (rng.random((200, 150)) < 0.1) * rng.lognormal(0, 3, (200, 150))
    values, vectors = np.linalg.eigh(weighted(X))
    assert -values[0] > values[-10]
    components = ItemWeightedPCA(10, solver="sparse").fit(X).components_
    np.testing.assert_allclose(projector(components), projector(vectors.T[-10:]), atol=1e-7)


@pytest.mark.parametrize(
    "values",
    [np.repeat(0.9 ** np.arange(100), 2), 1 - 1e-6 * np.arange(200), np.geomspace(1, 1e-12, 200)],
    ids=["each twice", "crowded", "graded"],
)
def test_a_hard_spectrum_loses_no_component(values):
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(200, 200)))[0]
    V = VanillaPCA(6, solver="sparse").fit(np.sqrt(values)[:, None] * basis).components_
    np.testing.assert_allclose(projector(V), projector(basis[:6]), atol=1e-4)


def test_an_iteration_that_stops_early_gives_an_error_and_no_model(monkeypatch):
    monkeypatch.setattr("itemfair.solvers.lanczos._TOLERANCE", 1.0)
    monkeypatch.setattr("itemfair.solvers.lanczos.basis_size", lambda count: 2 * count + 4)
    with pytest.raises(ItemfairError, match="did not converge"):
        VanillaPCA(20, solver="sparse").fit(ratings(users=300, items=200))


@pytest.mark.filterwarnings("ignore:The lists of")
def test_fitting_and_scoring_never_hold_a_dense_square():
    def work(X):
        model = ItemWeightedPCA(8).fit(X)
        item_auc(X, model)
        model.recommend()

    X = ratings(users=5000, items=5000, draws=80_000).matrix
    assert peak_memory(work, X) < 8 * X.shape[0] * X.shape[1] / 4


def test_with_few_users_memory_is_a_few_times_that_of_the_components():
    X = ratings(users=200, items=30_000, draws=60_000).matrix
    assert peak_memory(ItemWeightedPCA(30).fit, X) < 7 * 8 * 30 * X.shape[1]
