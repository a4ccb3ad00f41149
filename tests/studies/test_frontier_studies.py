"""How the comparison and the benchmark make their frontiers."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, ratings, table
from scipy import stats

from itemfair import EASE, GFCF, Balanced, Interactions, evaluate
from itemfair.arrays import with_values
from itemfair.datasets.standard_split import TEST, TRAIN
from itemfair.metrics.lists import METRICS
from itemfair.pipeline import settings
from itemfair.studies.benchmark import protocol
from itemfair.studies.comparison.parts import load_splits, parts_of, save_splits
from itemfair.studies.comparison.sweeps import frontier_of, frontiers
from itemfair.tuning.task import Task

CONFIG = settings.defaults()
SWEEPS = CONFIG["comparison"]["frontier"]
DATA = ratings(users=500, items=400, draws=12000)
X = DATA.matrix
MARKED = with_values(X, np.where(np.arange(X.nnz) % 4, TRAIN, TEST))


def split_of(repeat):
    task = Task(X, CONFIG["comparison"] | {"list_length": 5}, 0, repeat=repeat)
    return task, parts_of(task, EASE, {"ridge": 50}, 40)


@pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")
def test_a_budgets_row_is_that_of_balanced_with_its_defaults(tmp_path):
    data, own = Interactions(MARKED, DATA.users, DATA.items), CONFIG["benchmark"]["frontier"]
    assert (own["depth"], own["budgets"][0]) == (Balanced().depth, Balanced().max_loss)
    save_splits(tmp_path / "x", [protocol.standard_parts(data, GFCF(8), own["depth"], 0)])
    (split,) = load_splits(tmp_path / "x")
    curves = frontier_of(split, 20, own | {"rerankers": ["filler"], "budgets": [0.02]})[0]
    (row,) = curves[curves.role == "budget"].to_dict("records")

    train, test = (data.keep(MARKED.data == part) for part in (TRAIN, TEST))
    model = Balanced(GFCF(8)).fit(train)
    expected = evaluate(model.recommend(), test, train=train).metrics.iloc[0]
    assert row["value"] == model.strength_ > 0
    assert [row[key] for key in METRICS] == pytest.approx(expected[list(METRICS)].tolist())


def test_the_test_part_has_no_say_in_what_is_chosen():
    task, (validation, test) = split_of(0)
    own = SWEEPS | {"rerankers": ["pmmf"], "budgets": [0.1]}
    first, second = (
        frontier_of((validation, test._replace(held=held)), 5, own)[0]
        for held in (test.held, test.held[::-1])
    )
    assert first.ndcg[0] == next(task.outcomes(EASE, [{"ridge": 50}], "test")).scores()["ndcg"]
    assert first.ndcg[0] > 2 * second.ndcg[0]
    chosen = ["way", "setting", "value", "validation_loss", "gini"]
    pd.testing.assert_frame_equal(first[chosen], second[chosen])


def test_intervals_are_over_the_splits_if_there_are_several():
    own = SWEEPS | {"rerankers": ["discount", "toy_reranker.PopularityTax"], "budgets": [0.1]}
    rows, means = frontiers("made_up", "ease", [split_of(r)[1] for r in range(3)], 5, own)
    hit = rows[rows.max_loss == 0.05].pivot(index="repeat", columns="way", values="items_hit")
    behind = hit["toy_reranker.PopularityTax"] - hit["discount"]
    row = means[(means.title == "Toy tax") & (means.max_loss == 0.05)].iloc[0]
    ends = stats.ttest_1samp(behind, 0).confidence_interval()
    assert (row.interval_over, row.splits) == ("splits", 3)
    assert row.filter(like="against").tolist() == pytest.approx([behind.mean(), *ends])
    assert set(frontiers("made_up", "ease", [split_of(0)[1]], 5, own)[1].interval_over) == {"users"}


def test_the_last_releases_config_sweeps_the_values_that_it_names():
    given = settings.read_config(ROOT / "tests/saved/574223d/config.yaml")
    given["benchmark"]["frontier"] |= {"rerankers": ["kl", "discount"], "budgets": [0.1]}
    own, today = (each["benchmark"]["frontier"] for each in (given, settings.resolved(given)))
    curves = frontier_of(split_of(0)[1], 5, today)[0].assign(dataset="made_up", method="ease")
    swept = curves[curves.role == "swept"].groupby("way").value.agg(list)
    assert swept.to_dict() == {"discount": own["exponents"], "kl": own["strengths"]}

    def reranked(target):
        rows = pd.concat(protocol.reranked_rows(curves, {}, target))
        return rows.strength[rows.role == "reranked"].tolist()

    assert reranked(curves.gini[curves.way == "kl"].iloc[2] + 1e-9) == [own["strengths"][2]]
    assert reranked(CONFIG["benchmark"]["target_gini"]) == []


def test_validation_is_carved_from_the_official_training_part():
    task = protocol.standard_task(MARKED, CONFIG["benchmark"], 0)
    (train, validation), (known, test) = task.parts.values()
    assert (train + validation != known).nnz == known.multiply(test).nnz == 0
    assert sorted(test.indices) == sorted(X.indices[::4])
    assert validation.nnz == known.nnz // 10


def test_a_shop_is_tested_on_the_month_after_a_cut_and_validated_on_the_one_before():
    rng, log = np.random.default_rng(0), DATA.to_frame().sample(9000, replace=True, random_state=0)
    log["day"] = pd.Timestamp("2011-05-01") + pd.to_timedelta(rng.integers(184, size=9000), "D")
    seconds = (log.day - pd.Timestamp(0)).dt.total_seconds()
    data = Interactions.from_columns(log.user, log["item"], log.value, seconds)
    parts = protocol.shop_parts(data, "2011-08-01", EASE, {}, 30, 0)
    first = log.groupby(["user", "item"], as_index=False).day.min()
    for part, month in zip(parts, (7, 8), strict=True):
        before, during = first[first.day.dt.month < month], first[first.day.dt.month == month]
        during = during[during.user.isin(before.user)]
        assert (part.train.nnz, part.held.nnz) == (len(before), len(during))
        assert part.train.shape == (before.user.nunique(), len({*before["item"], *during["item"]}))


def test_the_benchmark_meets_the_published_rows():
    rows = table("benchmark/top_n")
    ours = rows[rows.role.isin(["given", "chosen"])]
    both = ours.merge(rows[rows.role == "quoted"], on=["dataset", "method"])
    assert sorted(both.method) == ["chebycf", "gfcf", "gfcf", "most_popular", "most_popular"]
    for key in "ndcg", "recall":
        assert both[f"{key}_x"].tolist() == pytest.approx(both[f"{key}_y"].tolist(), abs=0.001)
