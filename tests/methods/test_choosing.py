"""The walk over a grid, and the choices in the committed comparison."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, for_seeds, ratings, table

from itemfair import evaluate
from itemfair.methods.choosing import climb
from itemfair.metrics.lists import METRICS
from itemfair.pipeline.settings import read_yaml
from itemfair.registry import find
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.tuning.leaderboard import leaderboard
from itemfair.tuning.task import Task

CONFIG = read_yaml(ROOT / "config/config.yaml")["comparison"]
X = ratings(users=300, items=150, draws=9000).matrix


@for_seeds(20)
def test_the_walk_finds_a_single_peak_and_measures_nothing_twice(rng):
    grid, asked = {"a": list(range(9)), "b": list(range(7))}, []
    start, peak = ({k: int(rng.choice(v)) for k, v in grid.items()} for _ in range(2))

    def measure(points):
        asked.extend(tuple(point.values()) for point in points)
        return [-sum((point[k] - peak[k]) ** 2 for k in grid) for point in points]

    assert climb(grid, [start], measure) == peak
    assert len(set(asked)) == len(asked) < 9 * 7


def test_the_walk_follows_one_setting_before_the_next():
    asked = []

    def measure(points):
        asked.extend(tuple(point.values()) for point in points)
        return [point["a"] - abs(point["b"] - 1) for point in points]

    climb({"a": [0, 1, 2], "b": [0, 1, 2]}, [{"a": 0, "b": 1}], measure)
    assert asked == [(0, 1), (1, 1), (2, 1), (2, 0), (2, 2)]


def test_a_list_in_the_config_is_tried_in_full():
    grid = {"gamma": [-2, 0, -1], "rank": [8, 2]}
    task = Task(X, CONFIG | {"grid": grid}, seed=0)
    rows = task.tune(find("item_weighted")).rows.query("role == 'tried'")
    assert list(zip(rows.gamma, rows["rank"], strict=True)) == list(product(*grid.values()))


def test_tuning_returns_the_best_that_the_walk_tried():
    task, ease = Task(X, CONFIG, seed=0), find("ease")
    tuned = task.tune(ease)
    tried = tuned.rows.query("role == 'tried'")
    assert tried.ridge.iloc[0] == 500
    assert len(tried) >= 3
    best = tried.loc[tried.ndcg.idxmax()]
    assert (tuned.setting, tuned.validation_ndcg) == ({"ridge": best.ridge}, best.ndcg)
    assert tuned.test_ndcg.mean() == pytest.approx(tuned.rows.query("role == 'chosen'").ndcg.item())


def test_repeats_are_other_splits():
    held = [Task(X, CONFIG, seed=0, repeat=k).parts["test"][1] for k in (0, 0, 1)]
    counts = [np.bincount(part.indices).tolist() for part in held]
    assert counts[0] == counts[1] != counts[2]


def test_only_validation_is_sampled():
    task = Task(X, CONFIG | {"validation_users": 50}, seed=0)
    found = (next(task.outcomes(find("most_popular"), [{}], part)) for part in task.parts)
    assert [len(outcome.lists) for outcome in found] == [50, 300]


def test_the_scores_are_those_of_evaluate():
    task, ease = Task(X, CONFIG, seed=0), find("ease")
    chosen = task.tune(ease).rows.query("role == 'chosen'").iloc[0]
    train, test = task.parts["test"]
    offered = np.unique(train.indices)
    lists = ease(chosen.ridge).fit(train).recommend(n=20, items=offered)
    expected = evaluate(lists, test, train=train, n=20).metrics.iloc[0]
    assert chosen[list(METRICS)].tolist() == pytest.approx(expected[list(METRICS)].tolist())


def test_a_later_sweep_of_a_graph_filter_equals_a_fresh_fit():
    data, estimator, users = ratings(), find("gfcf")(), np.arange(20)
    for rank, weight in (4, 1.0), (8, 0.1), (2, 3.0):
        (model,) = estimator.sweep(data, [{"n_components": rank, "weight": weight}])
        fresh = find("gfcf")(rank, weight=weight).fit(data)
        assert model.top_n(users, 5)[1] == pytest.approx(fresh.top_n(users, 5)[1], rel=1e-4)


def test_a_rank_near_the_number_of_users_is_solved_among_them():
    wide = ratings(users=60, items=900, draws=3000).matrix
    found = fit_pca(objective(wide, "vanilla"), [40], "sparse").components
    expected = np.linalg.svd(wide.toarray())[2][:40]
    assert found.T @ found == pytest.approx(expected.T @ expected, abs=1e-8)


@cache
def searches():
    """Return each committed search: its grid, its validation NDCG by setting, and its choice."""
    rows, found = table("comparison/top_n"), []
    for (_, _, method), own in rows.groupby(["dataset", "seed", "method"]):
        if grid := {name: each.values for name, each in find(method).grid.items()}:
            tried, chosen = (own[own.role == role] for role in ("tried", "chosen"))
            scores = dict(zip(map(tuple, tried[list(grid)].to_numpy()), tried.ndcg, strict=True))
            found.append((method, grid, scores, chosen[list(grid)].to_dict("records")[0]))
    return found


def test_no_committed_winner_lies_at_an_edge():
    found = searches()
    assert len(found) == 2 * 3 * 8
    for method, grid, scores, chosen in found:
        for name in (name for name in grid if len(grid[name]) > 1):
            line = [dict(zip(grid, point, strict=True)) for point in scores]
            values = [p[name] for p in line if p | {name: chosen[name]} == chosen]
            assert min(values) < chosen[name] < max(values), (method, name)


@for_seeds(20)
def test_no_committed_search_turns_on_round_off(rng):
    task = Task(X, CONFIG, seed=0)
    task.max_rank = 1800
    for method, _, scores, chosen in searches():
        asked = []

        def measure(points, scores=scores, asked=asked):
            asked.extend(keys := [tuple(point.values()) for point in points])
            return [scores[key] + rng.uniform(-1e-5, 1e-5) for key in keys]

        assert climb(task.grid(find(method)), task.settings(find(method)), measure) == chosen
        assert asked == list(scores)


def test_the_leaderboard_averages_the_splits():
    named = {"method": "ease", "role": "chosen", "ridge": [50, 500, 50]}
    leads = dict.fromkeys(["over_vanilla", "over_vanilla_low", "over_vanilla_high"], 0.0)
    board = leaderboard(pd.DataFrame(named | leads | dict.fromkeys(METRICS, (0.1, 0.2, 0.6))))
    assert board[["Setting", "NDCG"]].to_numpy().tolist() == [["ridge 50; ridge 500", "0.300"]]
