"""A budget is met on validation data, with a margin, or the lists stay plain."""

import numpy as np
import pandas as pd
import pytest
from helpers import ratings
from offering_tables import pairs, plain
from sklearn.metrics import ndcg_score

from itemfair import EASE, ItemfairError, ItemfairWarning, rerank, split

TRAIN, HELD = split(ratings(users=600, items=300, draws=14000))
MODEL = EASE(50).fit(TRAIN)
CANDIDATES = MODEL.recommend(n=50)
DATA = {"train": TRAIN, "validation": HELD}


def each_ndcg(lists):
    scores = np.zeros(TRAIN.matrix.shape)
    rows, columns = TRAIN.users.get_indexer(lists.user), TRAIN.items.get_indexer(lists["item"])
    scores[rows, columns] = 1 / lists["rank"]
    held = HELD.matrix.toarray() > 0
    judged = np.flatnonzero(held.any(axis=1) & (np.diff(TRAIN.matrix.indptr) > 0))
    return np.array([ndcg_score(held[[user]], scores[[user]], k=5) for user in judged])


@pytest.mark.parametrize("aim", [{}, {"objective": "kl", "exclude": [0, 1]}])
def test_the_loss_and_its_error_fit_the_budget_and_the_settings_repeat_it(aim):
    lists = rerank(CANDIDATES, 5, max_loss=0.05, **DATA, **aim)
    facts, rules = lists.attrs, {"exclude": aim.get("exclude")}
    assert facts["objective"] == aim.get("objective", "takers")
    before = each_ndcg(rerank(CANDIDATES, 5, 0, **rules))
    losses = pd.Series(before - each_ndcg(lists)) / before.mean()
    assert facts["validation_loss"] == pytest.approx(losses.mean())
    assert facts["validation_error"] == pytest.approx(losses.sem())
    assert 0.03 < losses.mean() + losses.sem() <= 0.05

    names = "objective", "strength", "scale", "power", "spare_light"
    settings = {name: facts[name] for name in names if name in facts}
    assert pairs(rerank(CANDIDATES, 5, train=TRAIN, **settings, **rules)) == pairs(lists)


def test_a_larger_budget_buys_a_greater_strength():
    small, large = (rerank(CANDIDATES, 5, max_loss=loss, **DATA) for loss in (0.02, 0.2))
    assert 0 < small.attrs["strength"] < large.attrs["strength"]
    assert small["item"].nunique() < large["item"].nunique()


def test_with_too_little_validation_data_the_lists_stay_plain():
    few = HELD.keep(np.arange(HELD.matrix.nnz) < 100)
    with pytest.warns(ItemfairWarning, match=r"stay plain: only \d+ users.*at least 50"):
        lists = rerank(CANDIDATES, 5, max_loss=0.02, train=TRAIN, validation=few)
    assert pairs(lists) == pairs(plain(CANDIDATES, 5))


def test_candidates_that_have_seen_the_validation_data_are_refused():
    leaked = EASE(20).fit(TRAIN.matrix + HELD.matrix).top_n(np.arange(len(TRAIN.users)), 9)
    with pytest.raises(ItemfairError, match=r"no validation item.*training data alone"):
        rerank(leaked, 3, max_loss=0.02, **DATA)
