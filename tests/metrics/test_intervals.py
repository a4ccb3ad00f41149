import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from itemfair.metrics.intervals import distinct_interval

USERS = pd.RangeIndex(500)


def two_systems(rng, items):
    """Each user has a few hits. The second system keeps most, and finds rarer items besides."""

    def hits(power, mean):
        chance = np.arange(1.0, items + 1) ** -power
        users = np.repeat(USERS, rng.poisson(mean, len(USERS)))
        return np.array([rng.choice(items, len(users), p=chance / chance.sum()), users])

    first = hits(1.3, 2)
    second = np.hstack([first[:, rng.random(first.shape[1]) < 0.8], hits(0.6, 0.4)])
    shape = items, len(USERS)
    return [sparse.csr_array((np.ones(at.shape[1]), tuple(at)), shape) for at in (second, first)]


@pytest.mark.parametrize("items", [300, 20_000], ids=["most items are hit", "few are"])
def test_the_interval_for_items_hit_covers_the_expected_difference(items):
    rng = np.random.default_rng(0)
    found, low, high = np.transpose(
        [distinct_interval(*two_systems(rng, items), USERS) for _ in range(150)]
    )
    assert np.mean((low <= found.mean()) & (found.mean() <= high)) >= 0.92
    assert 0.9 < np.mean(high - low) / (2 * 1.96 * found.std()) < 1.45


def test_the_order_and_type_of_the_users_change_nothing():
    rng = np.random.default_rng(0)
    systems, order = two_systems(rng, 300), rng.permutation(len(USERS))
    shuffled = distinct_interval(*(hits[:, order] for hits in systems), USERS[order].astype(str))
    assert shuffled == distinct_interval(*systems, USERS)
    assert distinct_interval(systems[0], systems[0], USERS) == (0, 0, 0)
    assert distinct_interval(*[sparse.csr_array((3, 500))] * 2, USERS) == (0, 0, 0)
