import numpy as np
import pytest
from helpers import for_seeds, projector, random_matrix
from sklearn.metrics import roc_auc_score

from itemfair import ItemfairError, item_auc
from itemfair.arrays import as_sparse
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca


def by_scikit_learn(X, components):
    P = projector(components)
    scores = X @ (P - np.diag(np.diag(P)))
    return [
        roc_auc_score(labels, column) if 0 < labels.sum() < len(X) else np.nan
        for labels, column in zip((X > 0).T, scores.T, strict=True)
    ]


@for_seeds(10)
def test_matches_scikit_learn_at_ranks_in_any_order(rng):
    X = random_matrix(rng, signed=True).toarray()
    components = np.linalg.qr(rng.normal(size=(12, 12)))[0]
    ranks = [7, 1, 11, 7, 0]
    expected = [by_scikit_learn(X, components[:rank]) for rank in ranks]
    np.testing.assert_allclose(item_auc(X, components, ranks), expected, atol=1e-12)


@for_seeds(15)
def test_ties_and_one_class_items_match_scikit_learn(rng):
    # Small integers make every score exact, and put hundreds of users in one tie.
    X = rng.integers(-1, 3, (rng.choice([6, 60, 900]), 6)).astype(float)
    X[:, 0], X[:, 1] = 1, np.minimum(X[:, 1], 0)
    components = rng.integers(-1, 2, (3, 6)).astype(float)
    auc = item_auc(as_sparse(X), components)[0]
    assert np.isnan(auc[:2]).all()
    np.testing.assert_allclose(auc, by_scikit_learn(X, components), atol=1e-12)


@for_seeds(5)
def test_scores_of_very_different_sizes(rng):
    X = (rng.random((1500, 5)) < 0.5) * rng.lognormal(size=(1500, 5))
    X *= 10.0 ** rng.integers(-8, 9, (1500, 1))
    components = rng.normal(size=(2, 5))
    expected = by_scikit_learn(X, components)
    np.testing.assert_allclose(item_auc(X, components)[0], expected, atol=1e-12)


@for_seeds(5)
def test_users_who_differ_only_in_the_item_itself_tie(rng):
    X, components = 1.0 * (rng.random((200, 4)) < 0.5), rng.normal(size=(2, 4))
    np.testing.assert_allclose(item_auc(X, components)[0], by_scikit_learn(X, components))


@for_seeds(3)
def test_scores_that_crowd_into_one_bin_match_scikit_learn(rng):
    X = (rng.random((3000, 3)) < 0.5) * rng.uniform(1, 2, (3000, 3))
    X[0] = 1e12  # one user sets the scale of the bins
    components = rng.normal(size=(2, 3))
    expected = by_scikit_learn(X, components)
    np.testing.assert_allclose(item_auc(X, components)[0], expected, atol=1e-6)


def test_round_off_is_no_signal():
    X = random_matrix(np.random.default_rng(0))
    identity = fit_pca(objective(X, "vanilla"), [12]).components
    assert (item_auc(X, identity) == 0.5).all()


@pytest.mark.parametrize(
    ("components", "ranks", "message"),
    [
        (np.ones((2, 5)), [1], "rank × 3 items"),
        (np.ones((2, 3)), [3], "from 0 to 2"),
        (np.ones((2, 3)), [1.5], "whole numbers"),
        (np.full((2, 3), np.nan), [1], "NaN"),
    ],
)
def test_bad_arguments(components, ranks, message):
    with pytest.raises(ItemfairError, match=message):
        item_auc(np.eye(3), components, ranks)


def test_none_is_not_taken_for_zero():
    with pytest.raises(ItemfairError, match="Write 0 for a missing value"):
        item_auc([[1, None], [0, 1]], np.eye(2))
