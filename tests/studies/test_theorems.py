"""Each result holds on matrices that meet its assumptions, and fails when one is broken."""

import pytest
from helpers import for_seeds

from itemfair.studies.pca import theorems


@for_seeds(4)
def test_theorem1_converges_within_its_bound(rng):
    runs = [theorems.theorem1(users, rng, broken=False) for users in (100, 1000, 10_000)]
    assert all(distance <= bound for distance, bound in runs)
    assert runs[0][0] > runs[1][0] > runs[2][0]
    assert runs[2][0] < 0.02


@for_seeds(4)
def test_theorem1_fails_if_unpopular_items_grow(rng):
    assert theorems.theorem1(10_000, rng, broken=True)[0] > 0.3


@pytest.mark.parametrize("result", [theorems.theorem3, theorems.proposition4, theorems.theorem8])
@for_seeds(8)
def test_exact_result_holds(result, rng):
    assert abs(result(rng, broken=False)) < 1e-9


@pytest.mark.parametrize("result", [theorems.theorem3, theorems.proposition4, theorems.theorem8])
@for_seeds(8)
def test_exact_result_fails_without_its_assumption(result, rng):
    assert result(rng, broken=True) > 1e-5


@for_seeds(10)
def test_theorem5_holds(rng):
    rank, beta = [(2, 2), (2, 3), (2, 4), (4, 2)][rng.integers(4)]
    ratio = beta ** (rank - 1) + int(rng.integers(1, 5))
    assert theorems.theorem5_deviation(rank, beta, ratio, int(rng.integers(1, 4))) < 1e-9


def test_theorem5_on_its_smallest_instance():
    expected = {"vanilla": 2, "column_normalized": 0, "item_weighted": 1}
    assert theorems.theorem5(rank=2, beta=2, ratio=3) == pytest.approx(expected)


@pytest.mark.parametrize(("rank", "beta", "ratio"), [(2, 3, 2), (4, 2, 3), (4, 2, 7)])
def test_theorem5_fails_if_the_popularity_gap_is_small(rank, beta, ratio):
    assert theorems.theorem5_deviation(rank, beta, ratio) > 0.99


def test_theorem5_with_the_stated_weights_gives_the_popular_items_every_component():
    assert theorems.theorem5(rank=2, beta=2, ratio=3, gamma=1)["item_weighted"] == pytest.approx(2)


@for_seeds(3)
def test_theorem2_holds_only_with_an_equal_trace_and_a_linear_bound(rng):
    equal, at_most, linear, quadratic = theorems.theorem2(rng).values()
    assert max(abs(equal), abs(linear)) < 1e-5
    assert min(at_most, quadratic) > 1e-4
