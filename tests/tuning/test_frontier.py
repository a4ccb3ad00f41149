"""What evener lists cost, in the comparison and on the public splits."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, ratings, table

from itemfair.arrays import with_values
from itemfair.datasets.standard_split import TEST, TRAIN
from itemfair.loading import find
from itemfair.pipeline.settings import read_yaml
from itemfair.studies.benchmark.protocol import at_target, standard_task
from itemfair.tuning.frontier import Frontier, at_losses, tabulate
from itemfair.tuning.task import Task

CONFIG = read_yaml(ROOT / "config/config.yaml")
TASK = CONFIG["comparison"] | {"list_length": 5}
X = ratings(users=300, items=150, draws=9000).matrix


def frontier(task, depth=40):
    task.config = task.config | {"frontier": TASK["frontier"] | {"depth": depth}}
    return Frontier(task, find("ease"), {"ridge": 50}, X.shape[1])


def test_the_plain_lists_are_the_methods_own_and_strength_evens_them():
    task = Task(X, TASK, seed=0)
    found = frontier(task)
    rows = [found.plain(), *found.balanced(found.penalties([("user", 1)])), *found.baselines()]
    curves = tabulate("made_up", rows)
    own = next(task.outcomes(find("ease"), [{"ridge": 50}], "test")).scores()
    assert curves.iloc[0][["ndcg", "gini", "loss"]].tolist() == [own["ndcg"], own["gini"], 0]
    assert set(np.diff(found.offers.indptr)) == {40}
    assert (found.offers.top(40) == found.deep.top(40)).all()
    for way in "balanced", "discount", "fairrec", "filler":
        gini = curves.gini[(curves.way == way) & (curves.role == "swept")]
        assert gini.min() < gini.iloc[0] - 0.1


def test_the_test_part_has_no_say_in_a_budget():
    task = Task(X, TASK, seed=0)
    before = frontier(task).penalties([("all", 1)])
    known, test = task.parts["test"]
    task.parts["test"] = known, test[::-1]
    assert frontier(task).penalties([("all", 1)]) == before


def test_a_curve_is_read_at_its_evenest_point_within_a_loss():
    curve = pd.DataFrame({"loss": [0.04, 0.08, 0.3], "gini": [0.8, 0.6, 0.7]})
    curve = curve.assign(dataset="d", way="w", role="swept", ndcg=0, recall=0, tail_recall=0)
    found = at_losses(curve.assign(items_hit=[100, 200, 0]), [0.02, 0.05, 0.2])
    assert found.gini.tolist() == pytest.approx([np.nan, 0.75, 0.6], nan_ok=True)
    assert found.items_hit.tolist()[1:] == [125, 200]


def test_validation_is_carved_from_the_official_training_part():
    marked = with_values(X, np.where(np.arange(X.nnz) % 4, TRAIN, TEST))
    (train, validation), (known, test) = standard_task(
        marked, CONFIG["benchmark"], 0
    ).parts.values()
    assert (train + validation != known).nnz == known.multiply(test).nnz == 0
    assert sorted(test.indices) == sorted(X.indices[::4])
    assert validation.nnz == known.nnz // 10


def test_the_target_takes_the_least_strength_that_reaches_it():
    curve = pd.DataFrame({"value": [0.1, 0.2, 0.3], "gini": [0.8, 0.69, 0.5]})
    curve = curve.assign(way="balanced", role="swept")
    assert at_target(curve, 0.7).value.tolist() == [0.2]
    assert at_target(curve, 0.4).empty


def test_we_are_the_evenest_at_small_losses_and_more_items_are_hit():
    plain = table("comparison/frontier.csv").query("role == 'plain'").set_index("dataset")
    rows = table("comparison/frontier_at_loss").query("max_loss <= 0.05")
    for (dataset, _), ways in rows.groupby(["dataset", "max_loss"]):
        best = ways.loc[ways.gini.idxmin()]
        assert best.way == "balanced"
        assert best.items_hit > plain.items_hit[dataset]


def test_the_benchmark_meets_the_published_rows():
    rows = table("benchmark/top_n")
    ours = rows[rows.role.isin(["given", "chosen"])]
    both = ours.merge(rows[rows.role == "quoted"], on=["dataset", "method"])
    assert sorted(both.method) == ["chebycf", "gfcf", "gfcf", "most_popular", "most_popular"]
    for key in "ndcg", "recall":
        assert both[f"{key}_x"].tolist() == pytest.approx(both[f"{key}_y"].tolist(), abs=0.001)


@pytest.mark.parametrize("dataset", ["gowalla", "yelp2018"])
def test_even_lists_stay_ahead_of_lightgcn(dataset):
    rows = table("benchmark/top_n").query(f"dataset == '{dataset}'")
    even = rows[rows.role == "reranked"]
    assert even.gini.item() <= 0.7
    assert even.ndcg.item() > rows.ndcg[rows.method == "lightgcn"].item()
