"""An audit of a synthetic shop whose best sellers change every week."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from changing_shop import day, orders
from helpers import itemfair as command

import itemfair
from itemfair.audit.contest import choose_method
from itemfair.audit.settings import audit_settings
from itemfair.audit.trial import Trial
from itemfair.pipeline.settings import defaults

LOG = orders(users=600, weeks=21, each_week=30, draws=2500).astype({"user": str, "item": str})
KNOWN = LOG[LOG.time < day(143)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trend")
    KNOWN.to_csv(folder / "orders.csv", index=False)
    settings = {"audit": {"test_share": 0.04, "validation_share": 0.04}}
    (folder / "config.yaml").write_text(json.dumps(settings))
    flags = "--out", "out", "--ranks", "4", "--configfile", "config.yaml"
    run = command("audit", "orders.csv", *flags, cwd=folder)
    assert run.returncode == 0, run.stderr
    return folder


@pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")
def test_the_advice_keeps_up_with_last_weeks_best_sellers(folder):
    best = KNOWN[KNOWN.time >= day(136)].groupby("item").user.nunique().rename("score")
    everyone = KNOWN[["user"]].drop_duplicates().merge(best.reset_index(), how="cross")
    lists = {
        "last week": itemfair.rerank(everyone, strength=0, train=KNOWN),
        "advice": folder / "out/lists.csv",
    }
    found = itemfair.evaluate(lists, itemfair.split(LOG, at=day(143))[1], train=KNOWN).metrics
    assert found.ndcg[1] >= 0.9 * found.ndcg[0]
    assert found.items_hit[1] > found.items_hit[0]


def test_the_page_shows_the_trend_and_its_code_makes_the_same_lists(folder, monkeypatch):
    page = (folder / "out/report.html").read_text("utf-8")
    assert "Recent best sellers" in page
    assert "Do young items get their share?" in page
    monkeypatch.chdir(folder)
    names = {}
    code = re.search("<pre>(.*?)</pre>", page, re.S)[1]
    exec(html.unescape(code), names)
    assert isinstance(names["model"].estimator, itemfair.Trending)
    delivered = itemfair.load("out/model.npz").recommend()
    pd.testing.assert_frame_equal(names["lists"], delivered)


def test_no_test_row_changes_the_trend():
    def tuned(log):
        data = itemfair.from_frame(log)
        task = Trial(data, audit_settings(defaults()) | {"at": str(day(126))}, 0).task
        return task.tune_trend(itemfair.EASE, {"ridge": 500})

    later = LOG.time >= day(126)
    other = LOG.assign(item=LOG["item"].mask(later, LOG["item"][::-1].to_numpy()))
    one, two = tuned(LOG), tuned(pd.concat([other, LOG[later].assign(time=day(400))]))
    assert one.setting == two.setting
    assert one.validation_ndcg == two.validation_ndcg
    assert not np.array_equal(one.test_ndcg, two.test_ndcg)


@pytest.mark.parametrize(
    ("leader", "over_popular", "over_recent", "method", "baseline"),
    [
        ("ease", 0.1, 0.1, "ease", "most_popular_trend"),
        ("ease", 0.1, 0, "ease", "most_popular_trend"),
        ("ease", 0.1, -0.1, "most_popular_trend", "most_popular_trend"),
        ("ease", -0.1, 0, "most_popular", "most_popular"),
        ("most_popular_trend", 0.1, 0, "most_popular_trend", "most_popular_trend"),
        ("most_popular", 0.1, 0.1, "ease", "most_popular"),
    ],
)
def test_the_advice_never_goes_against_the_evidence_beside_it(
    leader, over_popular, over_recent, method, baseline
):
    ndcg = {"most_popular": 0.1, "ease": 0.2, "most_popular_trend": 0.15} | {leader: 0.3}
    rows = [{"method": key, "role": "tried", "ndcg": each} for key, each in ndcg.items()]
    leads = {"over_most_popular": over_popular, "over_most_popular_trend": over_recent}
    ends = {
        f"{k}_{e}": v + d for k, v in leads.items() for e, d in (("low", -0.01), ("high", 0.01))
    }
    found = choose_method(pd.DataFrame([*rows, {"method": "ease", "role": "chosen", **ends}]))
    assert (found["method"], found["baseline"]) == (method, baseline)
