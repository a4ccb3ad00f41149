"""The paper's theorems, judged on generated matrices. A trial can refute one, but not prove it."""

import pandas as pd

from itemfair.studies.claim import Claims, Table, select
from itemfair.studies.finding import Finding, under

CLAIMS = Claims()
_SUMMARY = ["checks/theorems"]
_EXACT = "In every draw that meets the assumptions, the deviation is 0 to nine digits."


def _at_most(row: pd.Series) -> str:
    return f"{f'up to {row.most:.2g}' if row.most else 'below 10⁻⁹'} in {row.draws} draws"


def _exactly(summary: Table, result: str, measure: str) -> Finding:
    met, broken = (select(summary, result=result, assumptions=a).iloc[0] for a in ("met", "broken"))
    return Finding(
        f"{measure} is {_at_most(met)}, and at least {broken.least:.2g} with one assumption broken",
        met.holds,
    )


@CLAIMS.add(
    "2.2",
    "Theorem 1: with ever more users, vanilla PCA copies the popular items and drops the rest.",
    stated="the distance from such a projection tends to 0",
    rule="The mean distance (1) falls at each step in size and (2) stays within the proof's bound.",
    evidence=["checks/theorem1_convergence"],
    kind="theorem",
)
def theorem1(table: Table) -> Finding:
    met = select(table, assumptions="met").sort_values("users")
    first, last = met.iloc[0], met.iloc[-1]
    tests = {
        "falls": (met.distance.diff()[1:] < 0).all(),
        "bound": (met.distance <= met.bound).all(),
    }
    return Finding(
        f"the Frobenius distance from such a projection falls from {first.distance:.3f} to "
        f"{last.distance:.3f} between {first.users:,} and {last.users:,} users",
        under("test", tests),
    )


@CLAIMS.add(
    "3.1.2",
    "Theorem 2: the SDP solves the problem over projections of rank r.",
    stated="with tr(P) ≤ r, and also with the bound on the error",
    rule="In every draw, the SDP's optimum is within 0.01% of that of the best projection.",
    evidence=["checks/theorem2_relaxation"],
    kind="theorem",
)
def theorem2(table: Table) -> Finding:
    excess = table.groupby("form", sort=False).excess.agg(lambda each: each.abs().max())
    parts = (f"{100 * each:.2f}% with {form}" for form, each in excess.items())
    return Finding(
        f"its optimum exceeds the best projection's by up to {'; '.join(parts)}",
        under("form", excess < 1e-4),
    )


@CLAIMS.add(
    "3.2.1",
    "Theorem 3: with the proper weights, the method minimises the popularity-adjusted loss.",
    stated="for binary matrices in which no user likes both kinds of item",
    rule=_EXACT,
    evidence=_SUMMARY,
    kind="theorem",
)
def theorem3(summary: Table) -> Finding:
    return _exactly(summary, "Theorem 3", "what a numerical minimiser gains on its loss")


@CLAIMS.add(
    "3.2.2",
    "Proposition 4: both baselines are Item-Weighted PCA with certain weights.",
    stated="if, besides, popularity is constant within each kind",
    rule=_EXACT,
    evidence=_SUMMARY,
    kind="theorem",
)
def proposition4(summary: Table) -> Finding:
    return _exactly(summary, "Proposition 4", "the distance between the projections")


@CLAIMS.add(
    "3.2.2",
    "Theorem 5: popular items get all, none and half of the components under vanilla, "
    "column-normalized and Item-Weighted PCA.",
    stated="with the square roots of popularity as weights; the proof has their reciprocals",
    rule=f"{_EXACT} It is tried with the weights of the statement, and with those of the proof.",
    evidence=_SUMMARY,
    kind="theorem",
)
def theorem5(summary: Table) -> Finding:
    stated, proved = (
        select(summary, result=result, assumptions="met").iloc[0]
        for result in ("Theorem 5 as stated", "Theorem 5")
    )
    return Finding(
        f"the popular items' number of components is off by up to {stated.most:g} with the stated "
        f"weights, and by {proved.most:g} with the proof's",
        under("weights", {"the statement's": stated.holds, "the proof's": proved.holds}),
    )


@CLAIMS.add(
    "Appendix",
    "Theorem 8: each principal component cuts the error by its squared singular value.",
    stated="for any matrix",
    rule=_EXACT,
    evidence=_SUMMARY,
    kind="theorem",
)
def theorem8(summary: Table) -> Finding:
    met = select(summary, result="Theorem 8", assumptions="met").iloc[0]
    return Finding(f"the relative gap is {_at_most(met)}", met.holds)
