import numpy as np
import pytest
from helpers import for_seeds, projector, random_matrix

from itemfair import ItemfairError, ItemWeightedPCA
from itemfair.arrays import as_sparse
from itemfair.solvers.bounded import fit_bounded
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.solvers.sdp import check_solver, fit_sdp
from itemfair.studies.pca.sdp_checks import agreement


def has_mosek_licence():
    try:
        check_solver("mosek", 1)
    except ItemfairError:
        return False
    return True


LICENSED = has_mosek_licence()
SOLVERS = [
    "scs",
    "clarabel",
    pytest.param("mosek", marks=pytest.mark.skipif(not LICENSED, reason="needs a MOSEK licence")),
]


def error(X, components):
    return np.linalg.norm(X.toarray() - X @ projector(components)) ** 2


@pytest.mark.parametrize("solver", SOLVERS)
@for_seeds(6)
def test_agrees_with_the_eigendecomposition_for_any_weights(solver, rng):
    X, rank = random_matrix(rng, signed=True), int(rng.integers(1, 12))
    form = objective(X, "item_weighted", weights=rng.random(12))
    sdp, exact = fit_sdp(form, rank, solver=solver), fit_pca(form, [rank])
    row = sdp.certificate.iloc[0]
    assert (row.solver, row.status) == (solver, "optimal")
    assert row.iterations > 0
    assert row.rounding_distance < 0.02
    assert row.relaxed_objective == pytest.approx(exact.certificate.objective[0], rel=1e-4)
    np.testing.assert_allclose(projector(sdp.components), projector(exact.components), atol=0.01)
    np.testing.assert_allclose(sdp.components @ sdp.components.T, np.eye(rank), atol=1e-12)


def test_at_most_stops_at_the_last_positive_eigenvalue():
    form = objective(random_matrix(np.random.default_rng(0), users=6), "item_weighted")
    values = np.linalg.eigvalsh(form.dense())
    positive = values[values > 1e-9]
    assert len(positive) == (values > -1e-9).sum() < 9
    loose = fit_sdp(form, 9, solver="clarabel", trace_constraint="at_most")
    assert len(loose.components) == len(positive)
    assert loose.certificate.objective[0] == pytest.approx(positive.sum())
    assert loose.certificate.dual_bound[0] == pytest.approx(positive.sum())
    assert fit_sdp(form, 9, solver="clarabel").certificate.objective[0] < positive.sum() - 1e-3


@for_seeds(15)
def test_bounded_fit_agrees_with_the_sdp(rng):
    X, rank, slack = (
        random_matrix(rng, signed=True),
        int(rng.integers(1, 9)),
        rng.uniform(0.005, 0.4),
    )
    form = objective(X, "item_weighted")
    fast, sdp = fit_bounded(form, rank, slack), fit_sdp(form, rank, solver="clarabel", slack=slack)
    least = (np.linalg.svd(X.toarray(), compute_uv=False)[rank:] ** 2).sum()
    assert error(X, fast.components) <= (1 + slack) * least * (1 + 1e-9)
    row = fast.certificate.iloc[0]
    assert row.objective == pytest.approx(row.dual_bound, rel=1e-9)
    assert row.objective == pytest.approx(sdp.certificate.relaxed_objective[0], rel=1e-6)
    assert row.objective == pytest.approx(sdp.certificate.objective[0], rel=1e-4)


@pytest.mark.filterwarnings("ignore:Eigenvalues tie")  # whether the SDP sees it is up to round-off
def test_an_eigenvalue_crossing_is_rotated_not_rounded():
    # C = diag(20, 3, 2, 1) and XᵀX = diag(400, 1, 9, 0.25): the second component is split between
    # items 1 and 2. The error 1.25 + 8·s must stay at 2.5, so item 1's share is s = 0.15625.
    X = as_sparse(np.diag([20, 1, 3, 0.5]))
    form = objective(X, "item_weighted", weights=[1, 3, 2 / 3, 2])
    with pytest.warns(UserWarning, match="tie"):
        fast = fit_bounded(form, 2, slack=1)
    sdp = fit_sdp(form, 2, solver="clarabel", slack=1)
    assert sdp.certificate.rounding_distance[0] > 0.4
    for fit in fast, sdp:
        assert fit.certificate.objective[0] == pytest.approx(22.15625)
        assert fit.certificate.dual_bound[0] == pytest.approx(22.15625)
        assert error(X, fit.components) == pytest.approx(2.5)
        np.testing.assert_allclose(fit.components @ fit.components.T, np.eye(2), atol=1e-9)


@pytest.mark.parametrize(("slack", "method"), [(0, "vanilla"), (1e6, "item_weighted")])
def test_the_bound_runs_from_vanilla_to_unbounded(slack, method):
    X = random_matrix(np.random.default_rng(0))
    fit = fit_bounded(objective(X, "item_weighted"), 4, slack)
    expected = fit_pca(objective(X, method), [4]).components
    np.testing.assert_allclose(projector(fit.components), projector(expected), atol=1e-5)


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
def test_a_status_short_of_optimal_is_an_error():
    form = objective(random_matrix(np.random.default_rng(0)), "item_weighted")
    with pytest.raises(ItemfairError, match="short of optimal"):
        fit_sdp(form, 4, options={"max_iters": 3})


@pytest.mark.parametrize("scale", [1e-7, 1e-5, 1e6])
@pytest.mark.parametrize("slack", [None, 0.02])
def test_the_unit_of_the_values_does_not_matter(scale, slack):
    X = random_matrix(np.random.default_rng(0))
    exact = ItemWeightedPCA(2, slack=slack).fit(X * scale)
    sdp = ItemWeightedPCA(2, slack=slack, solver="scs").fit(X * scale)
    assert error(X, sdp.components_) == pytest.approx(error(X, exact.components_), rel=1e-4)
    for key in {"objective", "dual_bound", "mu"} & exact.certificate_.keys():
        assert sdp.certificate_[key] == pytest.approx(exact.certificate_[key], rel=1e-3, abs=0)


def test_a_bound_that_a_loose_solve_breaks_draws_a_warning():
    form = objective(random_matrix(np.random.default_rng(0)), "item_weighted")
    with pytest.warns(UserWarning, match="above the limit"):
        fit_sdp(form, 4, slack=0.01, options={"eps": 0.1})


@pytest.mark.parametrize(
    ("solver", "options"),
    [
        ("scs", {"max_iter": 10}),
        ("scs", {"max_iters": 2e5}),
        ("scs", {"max_iters": -1}),
        ("clarabel", {"eps": 1e-7}),
        ("clarabel", {"max_iter": -1}),
    ],
)
def test_options_that_the_solver_does_not_take_are_named(solver, options):
    form = objective(random_matrix(np.random.default_rng(0)), "item_weighted")
    with pytest.raises(ItemfairError, match=r"does not take the options.*sdp\.options"):
        fit_sdp(form, 4, solver=solver, options=options)


def test_the_agreement_check_can_fail():
    X = random_matrix(np.random.default_rng(0))
    assert agreement(X, -1, fit_sdp(objective(X, "item_weighted"), 4)).distance[0] < 0.01
    with pytest.raises(ItemfairError, match="differ by"):
        agreement(X, -1, fit_sdp(objective(X, "item_weighted", gamma=0), 4))


@pytest.mark.skipif(LICENSED, reason="needs MOSEK without a licence")
def test_unlicensed_mosek_says_what_to_do_and_affects_no_other_route():
    X = random_matrix(np.random.default_rng(0))
    with pytest.raises(ItemfairError, match=r"no valid licence.*mosek\.com.*choose the solver scs"):
        ItemWeightedPCA(3, solver="mosek").fit(X)
    assert ItemWeightedPCA(3, solver="scs").fit(X).certificate_["status"] == "optimal"


def test_mosek_is_asked_for_both_features_and_its_errors_are_ours(monkeypatch):
    mosek, asked = pytest.importorskip("mosek"), []

    def fail(*_, **__):
        raise mosek.Error(mosek.rescode.err_space, "Out of space.")

    monkeypatch.setattr(mosek.Env, "checkoutlicense", lambda _, feature: asked.append(feature))
    monkeypatch.setattr("cvxpy.Problem.solve", fail)
    with pytest.raises(ItemfairError, match=r"mosek failed.*Out of space"):
        ItemWeightedPCA(3, solver="mosek").fit(random_matrix(np.random.default_rng(0)))
    assert asked == [mosek.feature.pts, mosek.feature.pton]


def test_an_interior_point_solver_that_cannot_fit_is_refused():
    with pytest.raises(ItemfairError, match=r"GB of memory.*choose the solver scs"):
        fit_sdp(objective(as_sparse(np.eye(2000)), "item_weighted"), 5, solver="clarabel")
