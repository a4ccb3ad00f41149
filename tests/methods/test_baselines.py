"""The baselines, against their formulas in dense matrices."""

import sys
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds, random_matrix, ratings
from scipy.interpolate import BarycentricInterpolator

from itemfair import EASE, GFCF, ChebyCF, ImplicitALS, ItemfairError, MostPopular, ScaledPCA
from itemfair.arrays import as_sparse
from itemfair.methods import graph
from itemfair.solvers.top_n import top_n

SHAPES = pytest.mark.parametrize("shape", [(70, 30), (35, 150)], ids=["tall", "wide"])


def all_scores(model, **arguments):
    lists = model.recommend(n=10**6, keep_seen=True, **arguments)
    return lists.pivot(index="user", columns="item", values="score").to_numpy()


def leading_projector(matrix, rank):
    V = np.linalg.svd(matrix)[2][:rank]
    return V.T @ V


def normalised(B):
    return B / np.sqrt(np.outer(B.sum(axis=1), B.sum(axis=0)))


def between_degrees(B, matrix, power):
    return np.diag(B.sum(axis=0) ** -power) @ matrix @ np.diag(B.sum(axis=0) ** power)


def ease(B, rng):
    ridge = rng.uniform(1, 50)
    P = np.linalg.inv(B.T @ B + ridge * np.eye(B.shape[1]))
    return EASE(ridge), np.eye(len(P)) - P / np.diag(P)


def scaled_pca(B, rng):
    b = rng.uniform(0, 0.5)
    return ScaledPCA(5, scaling=b), leading_projector(B / B.sum(axis=0) ** b, 5)


def gfcf(B, rng):
    R = normalised(B)
    return GFCF(6), R.T @ R + 0.3 * between_degrees(B, leading_projector(R, 6), 0.5)


def chebycf(B, rng):
    K, phi, (alpha, beta) = int(rng.integers(1, 13)), rng.uniform(1, 5), rng.random(2)
    k, R = np.arange(K + 1), normalised(B)
    x = -np.cos(np.pi * k / K)
    f = BarycentricInterpolator(
        -np.cos(np.pi * (k + 0.5) / (K + 1)), 0.5 - 0.5 * np.sign(x) * np.abs(x) ** phi
    )
    values, vectors = np.linalg.eigh(np.eye(B.shape[1]) - 2 * R.T @ R)
    inner = vectors * f(values) @ vectors.T + alpha * leading_projector(R, 6)
    model = ChebyCF(6, degree=K, flatness=phi, weight=alpha, power=beta)
    return model, between_degrees(B, inner, beta)


@SHAPES
@pytest.mark.parametrize("formula", [ease, scaled_pca, gfcf, chebycf])
@for_seeds(4)
def test_scores_are_the_binary_data_times_the_formula(formula, shape, rng):
    X, new = (random_matrix(rng, *shape, signed=True).toarray() for _ in range(2))
    X[:, 0], X[0], new[:, 1] = 2, 3, 4  # no degree is 0
    model, weights = formula(1.0 * (X > 0), rng)
    model.fit(X)
    for rows, scores in (X, all_scores(model)), (new, all_scores(model, X=new)):
        expected = (rows > 0) @ weights
        np.testing.assert_allclose(scores, expected, atol=1e-5 * np.abs(expected).max())


@pytest.mark.filterwarnings("ignore:Eigenvalues tie")
@SHAPES
def test_a_filter_ignores_empty_rows_and_columns_and_null_vectors(shape):
    B = np.tile(
        random_matrix(np.random.default_rng(0), 7, shape[1]).toarray() > 0, (shape[0] // 7, 1)
    )
    model, R = GFCF().fit(np.pad(1.0 * B, (0, 2))), normalised(B)
    assert model.vectors_.shape == (shape[1] + 2, 7)
    expected = B @ (R.T @ R + 0.3 * between_degrees(B, leading_projector(R, 7), 0.5))
    np.testing.assert_allclose(
        all_scores(model)[:-2], np.pad(expected, [(0, 0), (0, 2)]), atol=1e-4
    )


def test_a_sweep_of_filters_shares_one_decomposition(monkeypatch):
    settings = [{"n_components": 3, "power": 0.1}, {"degree": 3}, {"n_components": 5}]
    alone = [all_scores(ChebyCF(9).set_params(**each).fit(ratings())) for each in settings]
    monkeypatch.setattr(graph, "singular_vectors", spy := Mock(wraps=graph.singular_vectors))
    swept = list(ChebyCF(9).sweep(ratings(), settings))
    np.testing.assert_allclose([all_scores(model) for model in swept], alone, atol=1e-5)
    assert spy.call_count == 1


@pytest.mark.parametrize("use_values", [False, True])
def test_als_reaches_a_stationary_point_of_its_loss(use_values):
    X = random_matrix(np.random.default_rng(0), signed=True).toarray()
    X[:, 0] = 2  # everyone likes something
    model = ImplicitALS(3, confidence=2, regularization=1, epochs=300, use_values=use_values).fit(X)
    U, V = model.user_factors_, model.item_factors_
    residuals = (1 + 2 * (X > 0) * (X if use_values else 1)) * ((X > 0) - U @ V.T)
    assert np.linalg.matrix_rank(U, 0.1) == 3
    np.testing.assert_allclose(residuals @ V, U, atol=2e-3)
    np.testing.assert_allclose(residuals.T @ U, V, atol=2e-3)
    np.testing.assert_allclose(all_scores(model, X=X), all_scores(model), atol=2e-3)


def test_als_follows_its_seed():
    first, again, other = (ImplicitALS(4, random_state=s).fit(ratings()) for s in (1, 1, 2))
    assert np.array_equal(first.item_factors_, again.item_factors_)
    assert not np.allclose(first.item_factors_, other.item_factors_)


def test_only_fitting_als_needs_implicit(monkeypatch):
    model = ImplicitALS(4).fit(data := ratings())
    monkeypatch.setitem(sys.modules, "implicit.cpu.als", None)
    with pytest.raises(ItemfairError, match="`als` extra"):
        model.fit(data)
    assert len(model.recommend(X=data, n=1)) == len(data.users)


def test_most_popular_counts_users_for_everyone():
    model = MostPopular().fit([[5, 0, 1], [0, 0, 1], [0, 0, 0]])
    assert all_scores(model).tolist() == [[1, 0, 2]] * 3


@pytest.mark.parametrize("model", [ChebyCF(8), ImplicitALS(8)], ids=lambda model: model.key)
def test_the_number_of_threads_changes_nothing(model, monkeypatch):
    data, lists = ratings(users=700, items=300, draws=9000), []
    for threads in "1", "3":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        lists.append(model.fit(data).recommend(n=30))
    pd.testing.assert_frame_equal(*lists, check_exact=True)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@for_seeds(10)
def test_long_lists_with_ties_match_a_stable_sort(kind, rng):
    scores, n = rng.integers(-9, 9, (300, 90)).astype(kind), int(rng.integers(1, 91))
    seen, offered = rng.random(scores.shape) < 0.2, rng.random(90) < 0.8
    lists, found = top_n(scores.__getitem__, as_sparse(seen), n, offered, threaded=True)
    allowed = np.where(offered & ~seen, scores, -np.inf)
    order = np.argsort(-allowed, axis=1, kind="stable")[:, :n]
    assert np.array_equal(found, np.take_along_axis(allowed, order, axis=1))
    assert np.array_equal(lists, np.where(np.isfinite(found), order, -1))
