"""What to deploy: lists that are re-ranked within a budget on validation, and checked on test."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.audit.contest import choose_method
from itemfair.audit.effects import effects
from itemfair.audit.options import AuditOptions
from itemfair.audit.trial import Trial
from itemfair.data.interactions import Interactions
from itemfair.data.lists import Lists
from itemfair.data.rules import Rules
from itemfair.errors import ItemfairError
from itemfair.evaluation.matching import Split
from itemfair.evaluation.scoring import Evaluation, score_lists
from itemfair.metrics.lists import Outcome
from itemfair.metrics.ranking import held
from itemfair.registry import find_plain
from itemfair.reranking.budget import Attempt, Validation
from itemfair.reranking.costs import costs
from itemfair.reranking.inputs import matched_problem, relevant_to
from itemfair.reranking.objectives.base import Objective, Solved
from itemfair.reranking.options import RerankOptions
from itemfair.reranking.problem import Problem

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


def aims(given: AuditOptions, settings: Mapping[str, Any]) -> dict[str, Objective]:
    """Return the objective for each way to balance. `shares` goes with the way that it is for."""
    asked = given.across or ("groups" if given.one_each else "items")
    aim = RerankOptions(
        settings["list_length"],
        max_loss=0,
        objective=settings.get("objective"),
        groups=given.catalogue.groups,
        across=asked,
        shares=given.shares,
    )
    found = {asked: aim.aim()[0]}
    if given.one_each:
        other = "items" if asked == "groups" else "groups"
        aim = replace(aim, objective=found[asked].key, across=other, shares=None)
        found[other] = aim.aim()[0]
    return found


def advise(
    trial: Trial,
    metrics: pd.DataFrame,
    chosen: Mapping[str, Mapping[str, Any]],
    users: int,
    given: AuditOptions,
) -> Advice:
    """`chosen` holds each method's setting, and `users` counts those of all the data."""
    settings, catalogue = trial.settings, given.catalogue.around(trial.data.items)
    n, plan = settings["list_length"], choose_method(metrics)
    method = plan["method"]
    plan |= {"setting": chosen[method], "depth": depth_for(users, n)}

    def posed(part: str) -> tuple[Problem, Sparse]:
        found = trial.task.candidates(find_plain(method), chosen[method], part, plan["depth"])
        own = given.for_trial(trial.data.items, part, len(found.users) / users)
        data, candidates = _split(trial, part), replace(found, items=own.items, positional=False)
        problem = matched_problem(candidates, own, n, data)
        return problem, relevant_to(problem, data)

    try:
        options = _options(*posed("validation"), given, settings)
        problem, relevant = posed("test")
        solved = {
            name: attempt.objective.solve(problem, attempt.strength)
            for name, (_, _, attempt) in options.items()
        }
    except ItemfairError as error:
        if not catalogue.rules.limits:
            raise
        raise ItemfairError(
            f"In a trial, which has fewer lists and scales the limits to them: {error}"
        ) from None

    history = np.diff(problem.trained("An audit")[0].indptr)
    groups = catalogue.groups
    outcomes = {
        name: Outcome(each.lists, relevant, problem.trained("An audit")[1], history)
        for name, each in solved.items()
    }
    found = {name: effects(each, outcomes["plain"], groups) for name, each in outcomes.items()}
    tried = options["advised"]
    plan |= {"reason": tried.attempt.reason, "refuted": ""}
    if tried.attempt.strength and (why := _refuted(found["advised"], tried)):
        options, solved, found = _rejecting(options), _rejecting(solved), _rejecting(found)
        plan["refuted"] = why
    final = options["advised"]
    plan["reranking"] = _keywords(final, given)

    ranked = {
        name: replace(
            Lists.unpadded(each.lists, None, each.lists >= 0, len(catalogue.items)),
            items=catalogue.items,
            positional=False,
        )
        for name, each in solved.items()
    }
    unruled = replace(catalogue, rules=Rules(), given={})
    result = score_lists(ranked, _split(trial, "test"), unruled, n)
    rows = pd.DataFrame([_row(name, method, option) for name, option in options.items()])
    if groups:
        rows["groups_hit"] = [found[name].value["groups_hit"] for name in options]
    return Advice(
        plan,
        rows.merge(result.metrics, on="system"),
        pd.concat(found, names=["system"]).drop("plain").reset_index(),
        _rule_costs(problem, relevant, final.attempt, solved["advised"], given),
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


def _split(trial: Trial, part: str) -> Split:
    past, later = trial.task.parts[part]
    train, test = (
        Interactions(X, pd.RangeIndex(X.shape[0]), trial.data.items)
        for X in (past, later[: trial.settings["max_users"]])
    )
    return Split.of(replace(train, times=trial.task.times.get(part)), test)


def _options(
    problem: Problem, relevant: Sparse, given: AuditOptions, settings: Mapping[str, Any]
) -> dict[str, _Option]:
    """Meet each budget on validation. Unless told, balance across groups if more then sell."""
    validation, max_loss = Validation(problem, relevant), settings["max_loss"]
    objectives = aims(given, settings)
    tried = {way: validation.within(each, max_loss) for way, each in objectives.items()}
    across = next(iter(tried))
    if given.one_each and not (given.across or given.shares):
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


def _keywords(option: _Option, given: AuditOptions) -> dict[str, Any]:
    """Return the settings of `Balanced` for an option, but for the files' contents."""
    objective, strength = option.attempt.objective, option.attempt.strength
    if (
        not strength and not given.catalogue.rules.limits
    ):  # limits are met on the objective's own scale
        return {"strength": 0}
    across = {"across": option.across if strength else "items"} if given.one_each else {}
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
    problem: Problem, relevant: Sparse, attempt: Attempt, solved: Solved, given: AuditOptions
) -> pd.DataFrame:
    """The solver knows one kind of exclusion, so the file's is priced alone, and taken off."""
    judge = Validation(problem, relevant)
    table = costs(problem, attempt.objective, attempt.strength, solved, judge)
    if given.unsold:
        rules = Rules(given.catalogue.on(problem.candidates.items).rules.excluded)
        first = costs(replace(problem, rules=rules), attempt.objective, 0.0, solved, judge)
        rest = table.reindex(["exclude"], fill_value=0.0) - first.sum()
        later = table[table.index != "exclude"]
        table = pd.concat([first, rest.set_axis(["sold_since"]), later])
    return table.rename_axis("step").reset_index()
