"""What each rule costs, and then the objective."""

from dataclasses import replace

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.data.rules import Rules
from itemfair.reranking.budget import Validation
from itemfair.reranking.candidates import take
from itemfair.reranking.objectives.base import Objective, Solved
from itemfair.reranking.problem import Problem
from itemfair.reranking.scaling import light_weights


def costs(
    problem: Problem,
    objective: Objective,
    strength: float,
    final: Solved,
    validation: Validation | None,
    allowed: Problem | None = None,
) -> pd.DataFrame:
    """Return a row for each step from the plain lists to the final ones.

    `score` and `ndcg` are the shares of the plain lists' own that the step gives up, on top of the
    steps before it. The score is the objective's: scaled, and weighted by user. `allowed` is the
    problem without its excluded candidates, if that is at hand.
    """
    floors, units = (each[:, None] for each in final.scaling.terms(problem.candidates))
    history = np.ones(len(floors)) if problem.history is None else np.diff(problem.history.indptr)
    weights = light_weights(history, final.median) * (history > 0)

    def measure(lists: Array, scores: Array) -> dict[str, float]:
        sums = final.scaling.convert(scores, floors, units).sum(axis=1, where=lists >= 0)
        ndcg = validation.ndcg(lists).mean() if validation else np.nan
        return {"score": weights @ sums, "ndcg": ndcg}

    def obeying(rules: Rules) -> tuple[Array, Array]:
        same = len(rules.excluded) == len(problem.banned)
        ruled = replace(allowed if allowed and same else problem, rules=rules).without_excluded()
        if rules.limits:
            solved = objective.solve(ruled, 0) if strength else final
            return solved.lists, solved.scores
        entries = ruled.first(ruled.offers(np.empty(0)))
        return take(ruled.candidates.columns, entries), take(ruled.scores, entries, 0)

    steps = {"plain": Rules()} | problem.rules.steps()
    rows = {name: measure(*obeying(rules)) for name, rules in steps.items()}
    if strength:
        rows[objective.key] = measure(final.lists, final.scores)
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("step")
    return (table.shift() - table)[1:] / table.iloc[0].replace(0, 1)
