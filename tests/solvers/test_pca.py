import numpy as np
import pytest
from helpers import for_seeds, projector, random_matrix

from itemfair import ItemfairError, ItemfairWarning
from itemfair.arrays import as_sparse
from itemfair.metrics.reconstruction import diagonals, item_errors
from itemfair.solvers.objective import METHODS, objective
from itemfair.solvers.pca import fit_pca


@pytest.mark.parametrize("method", ["vanilla", "column_normalized"])
@for_seeds(10)
def test_baselines_are_svds(method, rng):
    X = random_matrix(rng, signed=True)
    dense = X.toarray()
    scaled = dense if method == "vanilla" else dense / np.linalg.norm(dense, axis=0)
    expected = np.linalg.svd(scaled)[2]
    components = fit_pca(objective(X, method)).components
    np.testing.assert_allclose(np.abs((components * expected[:-1]).sum(axis=1)), 1, atol=1e-8)


@for_seeds(15)
def test_certificate_is_the_papers_objective_and_no_projection_beats_it(rng):
    X, gamma = random_matrix(rng, 20, 5, signed=True), rng.uniform(-2, 1)
    S = np.sign(X.toarray())

    def value(components):
        return (S * (X @ projector(components))).sum(axis=0) @ np.linalg.norm(S, axis=0) ** gamma

    fit = fit_pca(objective(X, "item_weighted", gamma))
    for row in fit.certificate.itertuples():
        best = fit.components[: row.rank]
        assert value(best) == pytest.approx(row.objective) == pytest.approx(row.dual_bound)
        for noise in np.geomspace(0.01, 10, 20):
            rival = np.linalg.qr((best + noise * rng.normal(size=best.shape)).T)[0].T
            assert value(rival) < row.dual_bound


def test_empty_columns_come_between_positive_and_negative_eigenvalues():
    X = np.array([[100.0, 0, 1], [1, 0, 0]])
    fit = fit_pca(objective(as_sparse(X), "item_weighted"), [1, 2, 3])
    assert np.sign(np.diff(fit.certificate.objective, prepend=0)).tolist() == [1, 0, -1]
    assert fit.components[1].tolist() == [0, 1, 0]
    assert fit.components[[0, 2], 1].tolist() == [0, 0]


def test_a_tie_is_warned_of_and_marked():
    with pytest.warns(ItemfairWarning, match="tie at rank 2"):
        fit = fit_pca(objective(as_sparse(np.diag([3, 2, 2, 1])), "vanilla"))
    assert fit.certificate.unique.tolist() == [True, False, True]
    np.testing.assert_allclose(fit.certificate.eigengap, [5, 0, 3])


@pytest.mark.parametrize("method", METHODS)
def test_errors_and_diagonals_match_their_definitions(method):
    X = random_matrix(np.random.default_rng(1), signed=True)
    components, dense = fit_pca(objective(X, method)).components, X.toarray()
    for rank in 0, 1, 5, 11:
        P = projector(components[:rank])
        expected = ((dense - dense @ P) ** 2).sum(axis=0) / (dense**2).sum(axis=0)
        np.testing.assert_allclose(item_errors(X, components)[rank], expected, atol=1e-10)
        np.testing.assert_allclose(diagonals(components)[rank], np.diag(P), atol=1e-12)


@pytest.mark.parametrize("weights", [[1, 1], [1, -1, 1], [1, np.nan, 1]])
def test_bad_weights(weights):
    with pytest.raises(ItemfairError, match="weight"):
        objective(as_sparse(np.eye(3)), "item_weighted", weights=weights)


@pytest.mark.filterwarnings("ignore:Eigenvalues tie")
@for_seeds(5)
def test_round_off_does_not_choose_among_tied_components(rng):
    X = np.kron(np.eye(3), random_matrix(rng, 10, 4).toarray())
    exact, noisy = (
        fit_pca(objective(as_sparse(X * (1 + size * rng.normal(size=X.shape))), "vanilla"), [4])
        for size in (0, 1e-15)
    )
    np.testing.assert_allclose(projector(noisy.components), projector(exact.components), atol=1e-8)
