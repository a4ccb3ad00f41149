"""What to deploy: the evenest lists within a budget, chosen on validation and scored on test."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, popularity
from itemfair.audit.trial import Trial
from itemfair.data.interactions import Interactions
from itemfair.evaluation.scoring import Evaluation, evaluate
from itemfair.loading import find
from itemfair.reranking.base import Problem
from itemfair.reranking.budget import Validation
from itemfair.reranking.posing import problem_of
from itemfair.reranking.takers import Takers
from itemfair.tuning.choosing import first_of_the_best

BUDGETS = (0.01, 0.02, 0.05, 0.1)
_PAIR = ("plain", "advised")
_CONTENDERS = 1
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


def choose(searches: Mapping[str, Validation], budget: float) -> dict[str, Any]:
    """Return the strongest re-ranking of the first method that keeps to the budget."""
    method, search = next(iter(searches.items()))
    found = search.within(Takers(), budget)
    return {"method": method, "strength": found.strength, "validation_loss": found.loss}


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

    def candidates(method: str, part: str) -> Problem:
        found, past = (
            trial.task.candidates(find(method), chosen[method], part, depth),
            trial.task.parts[part][0],
        )
        return problem_of(found, n, past[: len(found.users)], popularity(past))

    budgets = sorted({*BUDGETS, max_loss})
    close = scores[(scores >= (1 - budgets[-1]) * scores.iloc[0]).to_numpy()].index[:_CONTENDERS]
    held = trial.task.parts["validation"][1][: settings["max_users"]]
    held = held[: settings.get("validation_users")]
    searches = {method: Validation(candidates(method, "validation"), held) for method in close}
    plain = {"method": close[0], "strength": 0.0, "validation_loss": 0.0}
    plans = [{"system": "plain", "max_loss": None, **plain}]
    advised = choose(searches, max_loss)
    for budget in budgets:
        if budget == max_loss:
            plans.append({"system": "advised", "max_loss": budget, **advised})
        else:
            found = choose(searches, budget)
            plans.append({"system": f"{budget:.0%}", "max_loss": budget, **found})
    searches.clear()

    final = {method: candidates(method, "test") for method in {plan["method"] for plan in plans}}
    lists = {}
    for plan in plans:
        lists[plan["system"]] = _table(
            Takers().choose(final[plan["method"]], plan["strength"]), trial.data
        )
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
