"""The PCA paper's claims about how well Item-Weighted PCA performs."""

from typing import Any

import pandas as pd

from itemfair.studies.claim import (
    Claims,
    Finding,
    Table,
    curves,
    interval,
    on_each,
    runs,
    select,
    some,
)

CLAIMS = Claims()
_DATASETS = ("lastfm", "movielens")
_FIG3, _FIG4 = "pca/fig3_auc", "pca/fig4_auc_by_popularity"
_FIG5, _FIG7 = "pca/fig5_missing_data", "pca/fig7_missing_data_by_rank"
_HELD_OUT, _MEANS, _BEST = "controls/held_out", "controls/mean_leads", "controls/best_rank"
_THROUGHOUT = "It leads (1) at every one and (2) on average."
_HIGHLIGHTED = slice(50, 250)  # ours: the paper names it only against column-normalized PCA


def _lead(table: Table, dataset: str, *rivals: str, x: str = "rank", **values: str) -> pd.Series:
    """Return Item-Weighted PCA's AUC less that of the best of some rivals."""
    wide = curves(table, x, dataset=dataset, **values)
    return wide.item_weighted - wide[list(rivals)].max(axis=1)


def _row(control: Table, method: str, **values: Any) -> pd.Series:
    return select(control, **{"dataset": "lastfm", "method": method} | values).iloc[0]


def _mean(means: Table, users: str, method: str = "vanilla", dataset: str = "lastfm") -> pd.Series:
    """Return the lead over a method, averaged over the highlighted ranks."""
    return _row(
        some(means.dropna(subset="lead")), method, dataset=dataset, users=users, group="all"
    )


def _throughout(lead: pd.Series) -> list[bool]:
    return [(some(lead) > 0).all(), lead.mean() > 0]


@CLAIMS.add(
    "Abstract",
    "Item-Weighted PCA improves Item AUC over vanilla PCA by up to 0.1.",
    stated="by up to 0.1",
    rule="On LastFM, its largest lead at any rank is at least 0.1. Control: on held-out users, the "
    "lead's interval lies above 0.1 at some rank.",
    evidence=[_FIG3, _MEANS, _HELD_OUT],
    kind="main",
)
def gain(auc: Table, means: Table, held_out: Table) -> Finding:
    leads = {d: some(_lead(auc, d, "vanilla")) for d in _DATASETS}
    fitted, null, fresh = (_mean(means, users) for users in ("fitted", "shuffled", "held_out"))
    each = select(held_out, dataset="lastfm", method="vanilla").set_index("rank")
    within, best = some(each.loc[_HIGHLIGHTED]), each.loc[each.lead.idxmax()]
    return Finding(
        on_each({d: f"{lead.max():.3f} at rank {lead.idxmax()}" for d, lead in leads.items()}),
        [leads["lastfm"].max() >= 0.1],
        "The metric scores P on the entries that it was fitted to. On LastFM, the mean lead over "
        f"ranks 50 to 250 is {fitted.lead:+.3f} on those users, {interval(null)} on shuffled "
        f"columns, where there is nothing to learn, and {interval(fresh)} on held-out users. Their "
        f"largest lead is {within.lead.max():+.3f} in those ranks, and {interval(best)} over all "
        f"ranks, at rank {best.name}. It exceeds 0.1 at these ranks: {runs(each.lead > 0.1)}.",
        [each.lead_low.max() >= 0.1],
    )


@CLAIMS.add(
    "4.3.2",
    "Item-Weighted PCA beats vanilla PCA at every rank, on both data sets.",
    stated="all ranks",
    rule=f"Take the ranks of both data sets. {_THROUGHOUT}",
    evidence=[_FIG3, _HELD_OUT],
)
def every_rank(auc: Table, held_out: Table) -> Finding:
    leads = {dataset: _lead(auc, dataset, "vanilla") for dataset in _DATASETS}
    fifths = held_out[held_out["rank"] % 5 == 0]
    clear = {d: select(fifths, dataset=d, method="vanilla").lead_low > 0 for d in _DATASETS}
    return Finding(
        "not ahead at these ranks. " + on_each({d: runs(each <= 0) for d, each in leads.items()}),
        _throughout(pd.concat(leads)),
        "On held-out users the lead's 95% interval is above 0 at this share of the ranks 5, 10, 15 "
        "and so on. " + on_each({d: f"{each.mean():.0%}" for d, each in clear.items()}) + ".",
    )


@CLAIMS.add(
    "4.3.2",
    "The improvement over vanilla PCA is most noticeable on LastFM.",
    stated="LastFM above MovieLens",
    rule="The lead over vanilla PCA, averaged over ranks, is larger on LastFM.",
    evidence=[_FIG3, _MEANS],
)
def larger_on_lastfm(auc: Table, means: Table) -> Finding:
    leads = {dataset: _lead(auc, dataset, "vanilla").mean() for dataset in _DATASETS}
    whole, weighted = (_mean(means, "fitted", method) for method in ("vanilla", "unweighted"))
    return Finding(
        on_each({dataset: f"{lead:.3f}" for dataset, lead in leads.items()}),
        [leads["lastfm"] > leads["movielens"]],
        f"On LastFM, over ranks 50 to 250, the mean lead over vanilla PCA is {interval(whole)}, "
        f"and over the same objective without weights {interval(weighted)}.",
    )


@CLAIMS.add(
    "4.3.2",
    "On LastFM, Item-Weighted PCA also beats column-normalized PCA.",
    stated="especially at ranks 50 to 250",
    rule=f"Take those ranks. {_THROUGHOUT} Control: on held-out users the lead's interval is "
    "above 0, (1) on average over those ranks and (2) with each method at its best rank.",
    evidence=[_FIG3, _MEANS, _BEST],
    kind="main",
)
def beats_column_normalized(auc: Table, means: Table, best: Table) -> Finding:
    lead = _lead(auc, "lastfm", "column_normalized").loc[_HIGHLIGHTED]
    on_average = _mean(means, "held_out", "column_normalized")
    at_best = _row(best, "column_normalized", group="all")
    return Finding(
        f"leads by {lead.min():.3f} to {lead.max():.3f}",
        _throughout(lead),
        f"On held-out users the lead is {interval(on_average)} on average over those ranks, and "
        f"{interval(at_best)} with each method at its best rank.",
        [on_average.lead_low > 0, at_best.lead_low > 0],
    )


def _comparable(gaps: pd.Series, gains: pd.Series, where: str = "on LastFM") -> Finding:
    """The paper's own yardstick: a gap is small if it is below what the paper calls a gain."""
    gap, gain = gaps.abs().mean(), some(gains).mean()
    return Finding(f"a mean gap of {gap:.3f}, against a gain of {gain:.3f} {where}", [gap < gain])


@CLAIMS.add(
    "4.3.2",
    "On MovieLens, Item-Weighted PCA performs comparably with column-normalized PCA.",
    stated="comparable",
    rule="Their mean gap is below its mean lead over vanilla PCA, which the paper calls a gain.",
    evidence=[_FIG3],
)
def comparable_on_movielens(auc: Table) -> Finding:
    gaps, gains = (_lead(auc, "movielens", m) for m in ("column_normalized", "vanilla"))
    return _comparable(gaps, gains, "over vanilla PCA")


@CLAIMS.add(
    "4.3.2",
    "Every method's Item AUC falls at large ranks.",
    stated="all curves",
    rule="Each of the curves ends below its mean.",
    evidence=[_FIG3],
)
def falls_at_high_rank(auc: Table) -> Finding:
    falls = auc.groupby(["dataset", "method"]).auc.agg(lambda curve: curve.mean() - curve.iloc[-1])
    measured = f"the curves end {falls.min():.2f} to {falls.max():.2f} below their means"
    return Finding(measured, list(falls > 0))


@CLAIMS.add(
    "Abstract, 4.3.3",
    "Item-Weighted PCA improves on both popular and less popular items.",
    stated="all groups, both data sets",
    rule="In each group of each data set, the mean lead over vanilla PCA is above 0. Control: on "
    "held-out users every group's interval is above 0, (1) on average over ranks 50 to 250 and "
    "(2) with each method at its best rank.",
    evidence=[_FIG4, _MEANS, _BEST],
    kind="main",
)
def every_group(table: Table, means: Table, best: Table) -> Finding:
    groups = table[["dataset", "group"]].drop_duplicates().itertuples(index=False)
    leads = [_lead(table, dataset, "vanilla", group=group).mean() for dataset, group in groups]
    controls = [
        select(rows, method="vanilla").query("group != 'all'")
        for rows in (select(means.dropna(subset="lead"), users="held_out"), best)
    ]
    on_average, at_best = (
        on_each({d: ", ".join(map("{:+.3f}".format, r.lead)) for d, r in rows.groupby("dataset")})
        for rows in controls
    )
    return Finding(
        f"mean leads of {min(leads):+.3f} to {max(leads):+.3f}",
        [lead > 0 for lead in leads],
        "The leads of the low, medium and high groups on held-out users. Over ranks 50 to 250, "
        f"{on_average}. At each method's best rank, {at_best}.",
        [(rows.lead_low > 0).all() for rows in controls],
    )


@CLAIMS.add(
    "4.3.3",
    "Under vanilla PCA, the most popular items have the lowest Item AUC.",
    stated="on both data sets",
    rule="On each data set, the high group's AUC, averaged over ranks, is the lowest.",
    evidence=[_FIG4],
)
def popular_served_worst(table: Table) -> Finding:
    means = {
        d: curves(table, "rank", by="group", dataset=d, method="vanilla").mean() for d in _DATASETS
    }
    return Finding(
        on_each(
            {d: f"lowest is {each.idxmin()}, at {each.min():.3f}" for d, each in means.items()}
        ),
        [each.idxmin() == "high" for each in means.values()],
    )


@CLAIMS.add(
    "4.3.4",
    "At the rank chosen for Figure 5, Item-Weighted PCA beats both baselines on the full data.",
    stated="at rank 106",
    rule="On each data set, it leads both baselines at that rank.",
    evidence=[_FIG3, _FIG5],
)
def chosen_rank(auc: Table, missing: Table) -> Finding:
    rank = missing["rank"].iloc[0]
    leads = {d: _lead(auc, d, "vanilla", "column_normalized")[rank] for d in _DATASETS}
    return Finding(
        on_each({dataset: f"{lead:+.3f}" for dataset, lead in leads.items()}),
        [lead > 0 for lead in leads.values()],
    )


def _robust(lead: pd.Series, claimed: pd.Series, axis: str, means: Table) -> Finding:
    return Finding(
        f"ahead of both at {axis} {runs(lead > 0)}",
        _throughout(claimed),
        "The entries that are kept are both fitted and scored, so this too is in-sample: with "
        "shuffled columns, the mean lead over vanilla PCA at ranks 50 to 250 is "
        f"{interval(_mean(means, 'shuffled'))}.",
    )


@CLAIMS.add(
    "4.3.4",
    "On LastFM, Item-Weighted PCA beats both baselines when entries are missing.",
    stated="for alpha below 0.6",
    rule=f"Take those alphas. {_THROUGHOUT}",
    evidence=[_FIG5, _MEANS],
)
def robust_on_lastfm(table: Table, means: Table) -> Finding:
    lead = _lead(table, "lastfm", "vanilla", "column_normalized", x="alpha")
    return _robust(lead, lead[lead.index < 0.6], "alpha", means)


@CLAIMS.add(
    "4.3",
    "Item-Weighted PCA is more robust to missing entries than vanilla PCA.",
    stated="more robust",
    rule="On each data set, its lead over vanilla PCA, averaged over alpha, is above 0.",
    evidence=[_FIG5],
)
def more_robust_than_vanilla(table: Table) -> Finding:
    leads = {d: _lead(table, d, "vanilla", x="alpha").mean() for d in _DATASETS}
    return Finding(
        on_each({dataset: f"{lead:+.3f}" for dataset, lead in leads.items()}),
        [lead > 0 for lead in leads.values()],
    )


@CLAIMS.add(
    "4.3.4",
    "On MovieLens, Item-Weighted PCA is less robust than column-normalized, but all are similar.",
    stated="behind, but similar at every alpha",
    rule="(1) It trails column-normalized PCA on average. (2) Its mean gap to the baselines is "
    "below its mean lead on LastFM for alpha below 0.6, which the paper calls a gain.",
    evidence=[_FIG5],
)
def similar_on_movielens(table: Table) -> Finding:
    leads = [_lead(table, "movielens", m, x="alpha") for m in ("column_normalized", "vanilla")]
    gains = _lead(table, "lastfm", "vanilla", "column_normalized", x="alpha")
    similar = _comparable(pd.concat(leads), gains[gains.index < 0.6])
    return Finding(
        f"a mean lead of {leads[0].mean():+.3f}; {similar.measured}",
        [leads[0].mean() < 0, *similar.conditions],
    )


@CLAIMS.add(
    "B.2",
    "On LastFM, averaged over alpha, Item-Weighted PCA beats both baselines at higher ranks.",
    stated="for ranks over 50",
    rule=f"Take those ranks. {_THROUGHOUT}",
    evidence=[_FIG7, _MEANS],
)
def robust_at_all_ranks(table: Table, means: Table) -> Finding:
    lead = _lead(table, "lastfm", "vanilla", "column_normalized")
    return _robust(lead, lead[lead.index > 50], "ranks", means)


@CLAIMS.add(
    "B.2",
    "On MovieLens, averaged over alpha, Item-Weighted PCA performs comparably with the baselines.",
    stated="at all ranks",
    rule="Its mean gap to the better baseline is below its mean lead on LastFM for ranks over 50, "
    "which the paper calls a gain.",
    evidence=[_FIG7],
)
def comparable_at_all_ranks(table: Table) -> Finding:
    gains, gaps = (_lead(table, d, "vanilla", "column_normalized") for d in _DATASETS)
    return _comparable(gaps, gains[gains.index > 50])


@CLAIMS.add(
    "6",
    "Item-Weighted PCA may overfit the matrix that it is fitted on.",
    stated="possible",
    rule="It overfits more than vanilla PCA: on each data set, over ranks 50 to 250, its mean lead "
    "on fitted users is above the interval of that on held-out users.",
    evidence=[_MEANS],
)
def overfits(means: Table) -> Finding:
    pairs = {
        d: (_mean(means, "fitted", dataset=d).lead, _mean(means, "held_out", dataset=d))
        for d in _DATASETS
    }
    return Finding(
        on_each({d: f"{a:+.3f} fitted, {interval(b)} held out" for d, (a, b) in pairs.items()}),
        [fitted > fresh.lead_high for fitted, fresh in pairs.values()],
    )
