"""What to deploy: the evenest lists within a budget, chosen on validation and scored on test."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.audit.trial import Trial
from itemfair.data.interactions import Interactions
from itemfair.data.lists import Lists
from itemfair.evaluation.scoring import Evaluation, evaluate
from itemfair.loading import find
from itemfair.reranking.balancing import Penalty, balance
from itemfair.reranking.budget import SCALINGS, Search
from itemfair.tuning.choosing import first_of_the_best

BUDGETS = (0.01, 0.02, 0.05, 0.1)
_PAIR = ("plain", "advised")
_CONTENDERS = 2
_CANDIDATES = 5 * 10**7  # of all users together, which take about a gigabyte


def depth_for(users: int, n: int) -> int:
    """Return how many candidates each user has: 1,000, or ten lists' worth if users are many."""
    return max(min(1000, _CANDIDATES // users), 10 * n)


def validation_scores(metrics: pd.DataFrame) -> pd.Series:
    """Return each method's best validation NDCG, the leader's first. Random lists take no part."""
    tried = metrics[(metrics.role == "tried") & (metrics.method != "random")]
    left, order = tried.groupby("method", sort=False).ndcg.max(), []
    best = left.copy()
    while len(left):
        order.append(left.index[first_of_the_best(left)])
        left = left.drop(order[-1])
    return best[order]


def choose(
    searches: Mapping[str, Search], budget: float, scalings: Sequence[tuple[str, int]] = SCALINGS
) -> dict[str, Any]:
    """Return the evenest method and penalty that lose at most this share of the first's NDCG."""
    best = next(iter(searches.values())).plain.ndcg
    options = {}
    for method, search in searches.items():
        kept = search.plain.ndcg / best if best else 1.0
        if kept and (left := round(1 - (1 - budget) / kept, 10)) >= 0:
            options[method] = search.within(left, scalings)
    method = min(options, key=lambda each: round(options[each].gini, 10))
    loss = 1 - options[method].ndcg / best if best else 0.0
    return {"method": method, **asdict(options[method].penalty), "validation_loss": loss}


def advise(
    trial: Trial,
    metrics: pd.DataFrame,
    chosen: Mapping[str, Mapping[str, Any]],
    depth: int,
    groups: pd.Series | None,
) -> tuple[list[dict[str, Any]], Evaluation]:
    """Return a plan for each system, and their evaluation on test.

    The system `plain` is the most accurate method as it is, `advised` has the settings' budget, and
    the others are named for theirs. `chosen` holds each method's setting.
    """
    settings, scores = trial.settings, validation_scores(metrics)
    n, max_loss = settings["list_length"], settings["max_loss"]

    def candidates(method: str, part: str) -> Lists:
        return trial.task.candidates(find(method), chosen[method], part, depth)

    budgets = sorted({*BUDGETS, max_loss})
    close = scores[(scores >= (1 - budgets[-1]) * scores.iloc[0]).to_numpy()].index[:_CONTENDERS]
    held = trial.task.parts["validation"][1][: settings["max_users"]]
    held = held[: settings.get("validation_users")]
    searches = {method: Search(candidates(method, "validation"), held, n) for method in close}
    plain = {"method": close[0], **asdict(Penalty(0.0)), "validation_loss": 0.0}
    plans = [{"system": "plain", "max_loss": None, **plain}]
    advised = choose(searches, max_loss)
    for budget in budgets:
        if budget == max_loss:
            plans.append({"system": "advised", "max_loss": budget, **advised})
        else:  # one scaling is four times as quick, and nearly as even
            found = choose(searches, budget, [(advised["scale"], advised["power"])])
            plans.append({"system": f"{budget:.0%}", "max_loss": budget, **found})
    searches.clear()

    final = {method: candidates(method, "test") for method in {plan["method"] for plan in plans}}
    lists = {}
    for plan in plans:
        penalty = Penalty(plan["strength"], plan["scale"], plan["power"])
        lists[plan["system"]] = _table(balance(final[plan["method"]], n, penalty).lists, trial.data)
    past, held = trial.task.parts["test"]
    train, test = (
        Interactions(X, pd.RangeIndex(X.shape[0]), trial.data.items)
        for X in (past, held[: settings["max_users"]])
    )
    return plans, evaluate(lists, test, train=train, n=n, groups=groups)


def by_item(result: Evaluation, items: pd.Index) -> pd.DataFrame:
    """Set the plain and the advised lists side by side, with a row for each of these items."""
    systems = dict(iter(result.items.set_index("item").groupby("system")))
    table = systems["plain"][["popularity", "long_tail", "test_entries"]].assign(
        **{f"{key}_{name}": systems[name][key] for key in ("exposure", "hits") for name in _PAIR}
    )
    return table.loc[items].rename(columns={"popularity": "training_users"})


def by_group(result: Evaluation) -> pd.DataFrame:
    """Return both systems' rows for the groups by popularity, and then for any of the user's."""
    kinds = {"popularity": result.popularity}
    if "group_gini" in result.metrics:
        kinds["own"] = result.groups
    table = pd.concat(kinds, names=["kind"]).reset_index("kind")
    return table[table.system.isin(_PAIR)]


def _table(lists: Array, data: Interactions) -> pd.DataFrame:
    users, places = np.nonzero(lists >= 0)
    return pd.DataFrame(
        {"user": users, "item": data.items[lists[users, places]], "rank": places + 1}
    )
