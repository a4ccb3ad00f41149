"""What the trend does for accuracy and for young items, after each of several cuts in time."""

import warnings
from typing import Any

import pandas as pd

from itemfair.arrays import has_history, popularity
from itemfair.audit.doubts import idle_since
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairWarning
from itemfair.evaluation.scoring import evaluate
from itemfair.methods.base import Recommender
from itemfair.methods.ease import EASE
from itemfair.methods.most_popular import MostPopular
from itemfair.metrics.intervals import mean_interval
from itemfair.registry import RECENT
from itemfair.reranking.balanced import Balanced
from itemfair.reranking.trending import Trending
from itemfair.studies.benchmark.protocol import LIST_LENGTH, period, task_at

_COMPARED = "ndcg", "hits", "items_hit"
_DIFFERENCES = [f"{key}_difference{end}" for key in _COMPARED for end in ("", "_low", "_high")]
_YOUNG = "young_test_share", "young_exposure_share", "young_hits"
_MEASURES = ["test_users", *_COMPARED, "gini", *_YOUNG, *_DIFFERENCES]


def after_cut(data: Interactions, cut: str, months: int, seed: int) -> pd.DataFrame:
    """Fit every system on what precedes a date, and judge it on the following months.

    Differences are from plain EASE, whose ridge is chosen on as many months before the date.
    """
    setting = task_at(data, cut, months, {}, seed).tune(EASE).setting
    train, test = period(data, pd.Timestamp(cut), months)
    train = train.select(has_history(train.matrix), popularity(train.matrix) > 0)
    ease = EASE(**setting or {})
    models: dict[str, Recommender] = {
        "ease": ease,
        "most_popular": MostPopular(),
        RECENT: Trending(MostPopular(), power=1),
        "ease_trend": Trending(ease),
        "ease_takers": Balanced(ease),
        "ease_trend_takers": Balanced(Trending(ease)),
    }
    with warnings.catch_warnings(action="ignore", category=ItemfairWarning):  # the table shows it
        lists = {key: model.fit(train).recommend(n=LIST_LENGTH) for key, model in models.items()}
        rows = evaluate(lists, test, train=train, n=LIST_LENGTH).metrics.set_index("system")
    last_sold = pd.Series(train.last_sold(), train.items)
    idle = train.items[last_sold < idle_since(last_sold)]
    more = {key: _settings(model) for key, model in models.items()}
    for key in "ease_takers", "ease_trend_takers":
        plain = lists[key.removesuffix("_takers")][["user", "item"]]
        added = lists[key].merge(plain, how="left", indicator=True).query("_merge == 'left_only'")
        more[key] |= {"added": len(added), "added_idle": added["item"].isin(idle).sum()}
    table = pd.DataFrame.from_dict(more, "index").reindex(rows.index).join(rows[_MEASURES])
    return table.reset_index().assign(cut=cut)


def with_means(table: pd.DataFrame) -> pd.DataFrame:
    """Add to one data set's rows the mean of each system, whose intervals are over the cuts."""
    systems = table.groupby("system", sort=False)
    means = systems[["added", "added_idle", *_MEASURES]].mean()
    for key in (f"{key}_difference" for key in _COMPARED):
        ends = [mean_interval(own.to_numpy(float))[1:] for _, own in systems[key]]
        means[[f"{key}_low", f"{key}_high"]] = ends
    table = pd.concat([table, means.reset_index().assign(cut="mean")], ignore_index=True)
    return table[["cut", *table.columns.drop("cut")]]


def _settings(model: Any) -> dict[str, Any]:
    if isinstance(model, Balanced):
        return _settings(model.estimator_) | {"strength": model.strength_}
    if isinstance(model, Trending):
        own = {"trend_half_life": model.half_life_, "trend_power": model.power_}
        return _settings(model.estimator_) | own
    return model.get_params()
