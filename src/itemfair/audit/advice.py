"""What to deploy: lists that are re-ranked within a budget on validation, and checked on test."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.audit.effects import effects
from itemfair.audit.shop import Shop
from itemfair.audit.trial import Trial
from itemfair.data.ids import positions
from itemfair.data.interactions import Interactions
from itemfair.data.rules import Rules
from itemfair.errors import ItemfairError
from itemfair.evaluation.scoring import Evaluation, evaluate
from itemfair.methods.listing import as_table
from itemfair.metrics.lists import Outcome
from itemfair.metrics.ranking import held
from itemfair.reading.groups import read_groups
from itemfair.registry import find
from itemfair.reranking.budget import Attempt, Validation
from itemfair.reranking.costs import costs
from itemfair.reranking.inputs import read_problem
from itemfair.reranking.objectives.base import Objective, Solved
from itemfair.reranking.options import RerankOptions
from itemfair.reranking.problem import Problem
from itemfair.tuning.choosing import first_of_the_best

BUDGETS = (0.01, 0.02, 0.05, 0.1)
_PAIR = ("plain", "advised")
_CANDIDATES = 5 * 10**7  # of all users together, which take about a gigabyte


@dataclass(frozen=True, eq=False)
class Advice:
    """What to deliver, and the evidence on test.

    The system `plain` is the method within the rules, and `advised` is what is delivered. That is
    `plain` again if the test refutes the re-ranking, which is then the system `rejected`. The
    others are named for their budgets, or for what they balance across.

    Attributes:
        plan: the `method`, the keywords for `reranking` it, and why: JSON values.
        costs: a row for each system.
        effects: a row for each system and measure, against `plain`.
        rules: what each rule costs, and then the objective.
        result: the systems' evaluation.
    """

    plan: dict[str, Any]
    costs: pd.DataFrame
    effects: pd.DataFrame
    rules: pd.DataFrame
    result: Evaluation


class _Option(NamedTuple):
    max_loss: float | None
    across: str
    attempt: Attempt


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


def aims(shop: Shop, settings: Mapping[str, Any]) -> dict[str, Objective]:
    """Return the objective for each way to balance. `shares` goes with the way that it is for."""
    asked = shop.across or ("groups" if shop.one_each else "items")
    given = RerankOptions(
        settings["list_length"],
        max_loss=0,
        objective=settings.get("objective"),
        groups=shop.groups,
        across=asked,
        shares=shop.shares,
    )
    found = {asked: given.aim()[0]}
    if shop.one_each:
        other = "items" if asked == "groups" else "groups"
        found[other] = replace(given, objective=found[asked].key, across=other, shares=None).aim()[
            0
        ]
    return found


def advise(
    trial: Trial,
    metrics: pd.DataFrame,
    chosen: Mapping[str, Mapping[str, Any]],
    users: int,
    shop: Shop,
) -> Advice:
    """`chosen` holds each method's setting, and `users` counts those of all the data."""
    settings, items = trial.settings, shop.catalogue(trial.data.items)
    n, leader = settings["list_length"], validation_scores(metrics).index[0]
    lead = metrics[(metrics.role == "chosen") & (metrics.method == leader)].iloc[0]
    method = "most_popular" if lead.over_most_popular_high < 0 else leader
    plan: dict[str, Any] = {
        "method": method,
        "setting": chosen[method],
        "depth": depth_for(users, n),
    }

    def posed(part: str) -> tuple[Problem, Sparse]:
        found = trial.task.candidates(find(method), chosen[method], part, plan["depth"])
        rules = RerankOptions(n, **shop.trial_rules(part, len(found.users) / users))
        candidates = replace(found, items=items, positional=False)
        problem, relevant = read_problem(candidates, rules, *_halves(trial, part))
        assert relevant is not None
        return problem, relevant

    try:
        options = _options(*posed("validation"), shop, settings)
        problem, relevant = posed("test")
        solved = {
            name: attempt.objective.solve(problem, attempt.strength)
            for name, (_, _, attempt) in options.items()
        }
    except ItemfairError as error:
        if shop.limits is None:
            raise
        raise ItemfairError(
            f"In a trial, which has fewer lists and scales the limits to them: {error}"
        ) from None

    history = np.diff(problem.trained("An audit")[0].indptr)
    groups = None if shop.groups is None else read_groups(shop.groups, problem.candidates.items)
    outcomes = {
        name: Outcome(each.lists, relevant, problem.trained("An audit")[1], history)
        for name, each in solved.items()
    }
    found = {name: effects(each, outcomes["plain"], groups) for name, each in outcomes.items()}
    tried = options["advised"]
    plan |= {"leader": leader, "reason": tried.attempt.reason, "refuted": ""}
    if tried.attempt.strength and (why := _refuted(found["advised"], tried)):
        options, solved, found = _rejecting(options), _rejecting(solved), _rejecting(found)
        plan["refuted"] = why
    final = options["advised"]
    plan["reranking"] = _keywords(final, shop)

    train, test = _halves(trial, "test")
    lists = {
        name: as_table(problem.candidates.users, problem.candidates.items, each.lists, each.scores)
        for name, each in solved.items()
    }
    ranked = {name: table.drop(columns="score") for name, table in lists.items()}
    result = evaluate(ranked, test, train=train, n=n, groups=shop.groups, catalogue=items)
    rows = pd.DataFrame([_row(name, method, option) for name, option in options.items()])
    if groups:
        rows["groups_hit"] = [found[name].value["groups_hit"] for name in options]
    return Advice(
        plan,
        rows.merge(result.metrics, on="system"),
        pd.concat(found, names=["system"]).drop("plain").reset_index(),
        _rule_costs(problem, relevant, final.attempt, solved["advised"], shop),
        result,
    )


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


def _halves(trial: Trial, part: str) -> tuple[Interactions, Interactions]:
    past, later = trial.task.parts[part]
    train, test = (
        Interactions(X, pd.RangeIndex(X.shape[0]), trial.data.items)
        for X in (past, later[: trial.settings["max_users"]])
    )
    return train, test


def _options(
    problem: Problem, relevant: Sparse, shop: Shop, settings: Mapping[str, Any]
) -> dict[str, _Option]:
    """Meet each budget on validation. Unless told, balance across groups if more then sell."""
    validation, max_loss = Validation(problem, relevant), settings["max_loss"]
    objectives = aims(shop, settings)
    tried = {way: validation.within(each, max_loss) for way, each in objectives.items()}
    across = next(iter(tried))
    if shop.one_each and not (shop.across or shop.shares):
        sold = {way: _groups_hit(problem, each.lists, relevant) for way, each in tried.items()}
        across = "groups" if sold["groups"] > sold["items"] else "items"
    best = tried.pop(across)
    options = {"plain": _Option(None, across, validation.attempt(best.objective, 0.0))}
    for budget in sorted({*BUDGETS, max_loss}):
        if budget == max_loss:
            options["advised"] = _Option(budget, across, best)
        else:
            found = validation.within(objectives[across], budget)
            options[f"{budget:.0%}"] = _Option(budget, across, found)
    return options | {f"across {way}": _Option(max_loss, way, each) for way, each in tried.items()}


def _groups_hit(problem: Problem, lists: Array, relevant: Sparse) -> int:
    assert problem.groups is not None
    return len({*problem.groups.labels[lists[held(lists, relevant)]]} - {problem.groups.rest})


def _refuted(found: pd.DataFrame, option: _Option) -> str:
    """Say what the test has against a re-ranking. It can only veto, and never picks a strength."""
    if -found.high["ndcg"] > (option.max_loss or 0) * found.plain["ndcg"]:
        return "budget"
    takers = found.difference[f"{option.across}_hit"]
    return "takers" if option.attempt.objective.key == "takers" and takers <= 0 else ""


def _rejecting(systems: dict[str, Any]) -> dict[str, Any]:
    renamed = {"rejected" if name == "advised" else name: each for name, each in systems.items()}
    return renamed | {"advised": systems["plain"]}


def _keywords(option: _Option, shop: Shop) -> dict[str, Any]:
    """Return the settings of `Balanced` for an option, but for the files' contents."""
    objective, strength = option.attempt.objective, option.attempt.strength
    if not strength and shop.limits is None:  # limits are met on the objective's own scale
        return {"strength": 0}
    across = {"across": option.across if strength else "items"} if shop.one_each else {}
    return {"strength": strength, "objective": objective.key} | objective.settings() | across


def _row(system: str, method: str, option: _Option) -> dict[str, Any]:
    attempt, objective = option.attempt, option.attempt.objective
    return {
        **{"system": system, "max_loss": option.max_loss, "method": method},
        **{"objective": objective.key, "across": option.across, "strength": attempt.strength},
        **{"scale": objective.scale, "power": objective.power},
        **{"validation_loss": attempt.loss, "validation_error": attempt.error},
    }


def _rule_costs(
    problem: Problem, relevant: Sparse, attempt: Attempt, solved: Solved, shop: Shop
) -> pd.DataFrame:
    """The solver knows one kind of exclusion, so the file's is priced alone, and taken off."""
    judge = Validation(problem, relevant)
    table = costs(problem, attempt.objective, attempt.strength, solved, judge)
    if shop.unsold:
        listed = shop.known_excluded()
        rules = Rules(positions(listed, problem.candidates.items)) if len(listed) else Rules()
        first = costs(replace(problem, rules=rules), attempt.objective, 0.0, solved, judge)
        rest = table.reindex(["exclude"], fill_value=0.0) - first.sum()
        later = table[table.index != "exclude"]
        table = pd.concat([first, rest.set_axis(["sold_since"]), later])
    return table.rename_axis("step").reset_index()
