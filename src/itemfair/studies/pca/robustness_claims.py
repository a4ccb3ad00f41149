"""The PCA paper's claims about missing entries.

It calls two methods similar, with no number. We take its own yardstick: a gap is small if it is
below what the paper calls a gain.
"""

import pandas as pd

from itemfair.studies.claim import Claims, Table, interval, on_each, some
from itemfair.studies.finding import Finding, runs, under
from itemfair.studies.pca.evidence import (
    BASELINES,
    FIG3,
    FIG5,
    FIG7,
    MEANS,
    ahead_at_each,
    lead,
    leads,
    named_ranks,
    row,
)

CLAIMS = Claims()


def _robust(found: pd.Series, claimed: pd.Series, axis: str, means: Table) -> Finding:
    return Finding(
        f"ahead of both at {axis} {runs(found > 0)}",
        ahead_at_each(axis, claimed),
        "The entries that are kept are both fitted and scored, so this too is in-sample: with "
        "shuffled columns, the mean lead over vanilla PCA at the fixed ranks is "
        f"{interval(row(means, users='shuffled'))}.",
    )


def _small(gaps: pd.Series, gains: pd.Series) -> tuple[str, bool]:
    gap, gain = gaps.abs().mean(), some(gains).mean()
    return f"a mean gap of {gap:.3f}, against a gain of {gain:.3f} on LastFM", gap < gain


@CLAIMS.add(
    "4.3.4",
    "On LastFM, Item-Weighted PCA beats both baselines when entries are missing.",
    stated="for alpha below 0.6",
    rule="It leads both at each alpha below 0.6.",
    evidence=[FIG5, MEANS],
    on=["lastfm"],
    general="Item-Weighted PCA beats both baselines when entries are missing.",
)
def robust_on_lastfm(table: Table, means: Table) -> Finding:
    found = lead(table, *BASELINES, x="alpha")
    return _robust(found, found[found.index < 0.6], "alpha", means)


@CLAIMS.add(
    "4.3",
    "Item-Weighted PCA is more robust to missing entries than vanilla PCA.",
    stated="more robust",
    rule="On each data set, its lead over vanilla PCA, averaged over alpha, is above 0.",
    evidence=[FIG5],
    general=True,
)
def more_robust_than_vanilla(table: Table) -> Finding:
    found = {title: each.mean() for title, each in leads(table, "vanilla", x="alpha").items()}
    return Finding(on_each(found, "{:+.3f}".format), ahead_at_each("data set", pd.Series(found)))


@CLAIMS.add(
    "4.3.4",
    "On MovieLens, Item-Weighted PCA is less robust than column-normalized, but all are similar.",
    stated="behind, but similar at every alpha",
    rule="(1) It trails column-normalized PCA on average. (2) Its mean gap to the baselines is "
    "below its mean lead on LastFM for alpha below 0.6, which the paper calls a gain.",
    evidence=[FIG5],
)
def similar_on_movielens(table: Table) -> Finding:
    gaps = {rival: lead(table, rival, x="alpha", dataset="movielens") for rival in BASELINES}
    gains = lead(table, *BASELINES, x="alpha", dataset="lastfm")
    text, similar = _small(pd.concat(gaps), gains[gains.index < 0.6])
    mean = gaps["column_normalized"].mean()
    return Finding(
        f"a mean lead of {mean:+.3f}; {text}",
        under("part", {"behind": mean < 0, "similar": similar}),
    )


@CLAIMS.add(
    "B.2",
    "On LastFM, averaged over alpha, Item-Weighted PCA beats both baselines at higher ranks.",
    stated="for ranks over 50",
    rule="It leads both at each rank above the first of the fixed ones.",
    evidence=[FIG7, MEANS, FIG3],
    on=["lastfm"],
    general="Averaged over alpha, Item-Weighted PCA beats both baselines at higher ranks.",
)
def robust_at_all_ranks(table: Table, means: Table, auc: Table) -> Finding:
    found = lead(table, *BASELINES)
    return _robust(found, found[found.index > named_ranks(auc)[0]], "ranks", means)


@CLAIMS.add(
    "B.2",
    "On MovieLens, averaged over alpha, Item-Weighted PCA performs comparably with the baselines.",
    stated="at all ranks",
    rule="Its mean gap to the better baseline is below its mean lead on LastFM for ranks over 50, "
    "which the paper calls a gain.",
    evidence=[FIG7],
)
def comparable_at_all_ranks(table: Table) -> Finding:
    gains, gaps = (lead(table, *BASELINES, dataset=key) for key in ("lastfm", "movielens"))
    return Finding(*_small(gaps, gains[gains.index > 50]))
