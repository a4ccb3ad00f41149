import tracemalloc

import numpy as np
import pytest
from helpers import for_seeds, projector, ratings

from itemfair import ItemfairError, ItemWeightedPCA, item_auc
from itemfair.arrays import as_sparse
from itemfair.solvers import lanczos, matrix_free
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca

KINDS = {
    "binary": lambda X, rng: X,
    "heavy tails": lambda X, rng: X * rng.lognormal(0, 2.5, X.shape),
    "signed": lambda X, rng: X * rng.normal(size=X.shape),
    "repeated blocks": lambda X, rng: np.kron(np.eye(5), X[::5, ::5]),
    "low rank": lambda X, rng: X[rng.integers(0, 8, len(X))],
}


@pytest.mark.filterwarnings("ignore:Eigenvalues tie")
@pytest.mark.parametrize("shape", [(300, 200), (100, 500)], ids=["among items", "among users"])
@pytest.mark.parametrize("kind", KINDS)
@for_seeds(10)
def test_agrees_with_the_dense_solver(kind, shape, rng):
    X = as_sparse(KINDS[kind](1.0 * (rng.random(shape) < rng.choice([0.03, 0.2])), rng))
    form = objective(X, rng.choice([*METHODS, "item_weighted"]), rng.choice([0, -1, -2]))
    rank = int(rng.integers(1, 20))
    fit, values = fit_pca(form, [rank], "sparse"), np.linalg.eigvalsh(form.dense())[::-1]
    assert fit.certificate.objective[0] == pytest.approx(values[:rank].sum(), rel=1e-8)
    np.testing.assert_allclose(fit.components @ fit.components.T, np.eye(rank), atol=1e-8)


def test_takes_the_algebraically_largest_not_the_largest_in_size():
    rng = np.random.default_rng(0)
    X = as_sparse((rng.random((200, 150)) < 0.1) * rng.lognormal(0, 3, (200, 150)))
    form = objective(X, "item_weighted")
    values, vectors = np.linalg.eigh(form.dense())
    assert -values[0] > values[-10]
    components = fit_pca(form, [10], "sparse").components
    np.testing.assert_allclose(projector(components), projector(vectors.T[-10:]), atol=1e-7)


def test_few_users_are_iterated_among(monkeypatch):
    dimensions = []

    def spy(operator, dimension, *more, **options):
        dimensions.append(dimension)
        return lanczos.largest_eigenpairs(operator, dimension, *more, **options)

    monkeypatch.setattr(matrix_free, "largest_eigenpairs", spy)
    fit_pca(objective(ratings(users=100, items=3000, draws=6000).matrix, "item_weighted"), [5])
    assert dimensions == [200]


def test_a_tridiagonal_solver_that_fails_is_done_without(monkeypatch):
    def fragile(*bands, solve=lanczos.eigh_tridiagonal, **selection):
        if not selection:
            raise np.linalg.LinAlgError
        return solve(*bands, **selection)

    monkeypatch.setattr(lanczos, "eigh_tridiagonal", fragile)
    values = np.repeat(0.9 ** np.arange(100), 2)
    found = lanczos.largest_eigenpairs(lambda vector: values * vector, 200, 5)[0]
    assert found == pytest.approx(values[:5])


def test_a_wrong_answer_fails_the_residual_check(monkeypatch):
    monkeypatch.setattr(lanczos, "_TOLERANCE", 1.0)
    monkeypatch.setattr(lanczos, "basis_size", lambda count: 2 * count + 4)
    with pytest.raises(ItemfairError, match="did not converge"):
        fit_pca(objective(ratings(users=300, items=200).matrix, "vanilla"), [20], "sparse")


def test_fitting_and_scoring_never_hold_a_dense_square():
    X = ratings(users=5000, items=5000, draws=80_000).matrix

    def work(X):
        model = ItemWeightedPCA(8, solver="sparse").fit(X)
        item_auc(X, model.components_)
        model.top_n(np.arange(X.shape[0]), 10)

    work(X[:500, :500])  # loads the compiled code
    tracemalloc.start()
    work(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * X.shape[0] * X.shape[1] / 4
