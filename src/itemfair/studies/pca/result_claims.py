"""The PCA paper's claims about how well Item-Weighted PCA performs."""

import pandas as pd

from itemfair.datasets.dataset import find_dataset
from itemfair.studies.claim import Claims, Finding, Table, curves, runs, select, some, throughout

CLAIMS = Claims()
_DATASETS = ("lastfm", "movielens")
_FIG2, _FIG3, _FIG4 = "pca/fig2_specialization", "pca/fig3_auc", "pca/fig4_auc_by_popularity"
_FIG5, _FIG7 = "pca/fig5_missing_data", "pca/fig7_missing_data_by_rank"
_SHUFFLED, _HELD_OUT, _SIGNS = "controls/shuffled", "controls/held_out", "controls/signs"
_THROUGHOUT = "It leads (1) at every one and (2) at 90% or more."
_COMPARABLE = 0.02


def _lead(table: Table, dataset: str, *rivals: str, x: str = "rank", **values: str) -> pd.Series:
    """Return Item-Weighted PCA's AUC less that of the best of some rivals."""
    wide = curves(table, x, dataset=dataset, **values)
    return wide.item_weighted - wide[list(rivals)].max(axis=1)


def _interval(control: Table, method: str, rank: int) -> str:
    row = select(control, dataset="lastfm", method=method, rank=rank).iloc[0]
    return f"{row.lead:+.3f} (95%: {row.lead_low:+.3f} to {row.lead_high:+.3f})"


def _each(values: dict[str, str]) -> str:
    return "; ".join(f"{find_dataset(dataset).title}: {text}" for dataset, text in values.items())


@CLAIMS.add(
    "Abstract",
    "Item-Weighted PCA improves Item AUC over vanilla PCA.",
    stated="by up to 0.1",
    rule="The largest lead, over all ranks and both data sets, is at least 0.1.",
    evidence=[_FIG3, _SHUFFLED, _HELD_OUT, _FIG5],
    headline=True,
)
def gain(auc: Table, shuffled: Table, held_out: Table, missing: Table) -> Finding:
    leads = {dataset: _lead(auc, dataset, "vanilla") for dataset in _DATASETS}
    rank, peak = missing["rank"].iloc[0], leads["lastfm"].idxmax()
    return Finding(
        _each({d: f"{lead.max():.3f} at rank {lead.idxmax()}" for d, lead in leads.items()}),
        [max(lead.max() for lead in leads.values()) >= 0.1],
        "The metric scores P on the entries that it was fitted to. On LastFM at the paper's rank "
        f"{rank}, the lead is {leads['lastfm'][rank]:+.3f}; on shuffled columns, where there is "
        f"nothing to learn, it is {_interval(shuffled, 'vanilla', rank)}; and on held-out users, "
        f"{_interval(held_out, 'vanilla', rank)}. At rank {peak} these two controls give "
        f"{_interval(shuffled, 'vanilla', peak)} and {_interval(held_out, 'vanilla', peak)}.",
    )


@CLAIMS.add(
    "4.3.2",
    "Item-Weighted PCA beats vanilla PCA at every rank, on both data sets.",
    stated="all ranks",
    rule=f"Take the ranks of both data sets. {_THROUGHOUT}",
    evidence=[_FIG3, _HELD_OUT],
)
def every_rank(auc: Table, held_out: Table) -> Finding:
    ahead = {dataset: _lead(auc, dataset, "vanilla") > 0 for dataset in _DATASETS}
    clear = {d: select(held_out, dataset=d, method="vanilla").lead_low > 0 for d in _DATASETS}
    return Finding(
        "not ahead at these ranks. " + _each({d: runs(~each) for d, each in ahead.items()}),
        throughout(pd.concat(ahead)),
        "On held-out users the lead's 95% interval is above 0 at this share of ranks. "
        + _each({d: f"{each.mean():.0%}" for d, each in clear.items()})
        + ".",
    )


@CLAIMS.add(
    "4.3.2",
    "The improvement over vanilla PCA is most noticeable on LastFM.",
    stated="LastFM above MovieLens",
    rule="The lead over vanilla PCA, averaged over ranks, is larger on LastFM.",
    evidence=[_FIG3, _SIGNS, _FIG5],
)
def larger_on_lastfm(auc: Table, signs: Table, missing: Table) -> Finding:
    means = {dataset: _lead(auc, dataset, "vanilla").mean() for dataset in _DATASETS}
    rank = missing["rank"].iloc[0]
    at_rank = select(signs, dataset="lastfm", rank=rank).set_index("method").auc
    return Finding(
        _each({dataset: f"{mean:.3f}" for dataset, mean in means.items()}),
        [means["lastfm"] > means["movielens"]],
        f"On LastFM at rank {rank} the lead over vanilla PCA is "
        f"{_interval(signs, 'vanilla', rank)}. Over vanilla PCA fitted on signs, which has no "
        f"weights, it is {_interval(signs, 'vanilla_sign', rank)}. With the listening counts "
        "replaced by signs in the scores too, vanilla PCA reaches an AUC of "
        f"{at_rank.vanilla_binary:.3f} and Item-Weighted PCA {at_rank.item_weighted_binary:.3f}, "
        f"against {at_rank.item_weighted:.3f} as in the paper.",
    )


@CLAIMS.add(
    "4.3.2",
    "On LastFM, Item-Weighted PCA also beats column-normalized PCA.",
    stated="especially at ranks 50 to 250",
    rule=f"Take those ranks. {_THROUGHOUT}",
    evidence=[_FIG3, _SHUFFLED, _HELD_OUT, _FIG5],
)
def beats_column_normalized(
    auc: Table, shuffled: Table, held_out: Table, missing: Table
) -> Finding:
    lead, rank = _lead(auc, "lastfm", "column_normalized").loc[50:250], missing["rank"].iloc[0]
    return Finding(
        f"leads by {lead.min():.3f} to {lead.max():.3f}",
        throughout(lead > 0),
        f"At rank {rank} the lead is {_interval(shuffled, 'column_normalized', rank)} on shuffled "
        f"columns and {_interval(held_out, 'column_normalized', rank)} on held-out users.",
    )


def _comparable(lead: pd.Series) -> Finding:
    apart = lead.abs() > _COMPARABLE
    return Finding(
        f"mean gap {lead.abs().mean():.3f}; over {_COMPARABLE} at these ranks: {runs(apart)}",
        [not apart.any(), lead.abs().mean() <= _COMPARABLE],
    )


@CLAIMS.add(
    "4.3.2",
    "On MovieLens, Item-Weighted PCA performs comparably with column-normalized PCA.",
    stated="comparable",
    rule=f"The two are within {_COMPARABLE} (1) at every rank and (2) on average.",
    evidence=[_FIG3],
)
def comparable_on_movielens(auc: Table) -> Finding:
    return _comparable(_lead(auc, "movielens", "column_normalized"))


@CLAIMS.add(
    "4.3.2",
    "Every method's Item AUC falls at large ranks.",
    stated="all curves",
    rule="Each of the curves ends over 0.05 below its peak.",
    evidence=[_FIG3],
)
def falls_at_high_rank(auc: Table) -> Finding:
    falls = auc.groupby(["dataset", "method"]).auc.agg(lambda curve: curve.max() - curve.iloc[-1])
    return Finding(f"falls of {falls.min():.2f} to {falls.max():.2f}", list(falls > 0.05))


def _diagonals(table: Table, dataset: str) -> Table:
    rows = select(table, dataset=dataset)
    return rows.pivot(index="rank", columns=["method", "group"], values="diagonal").dropna()


@CLAIMS.add(
    "4.3.1",
    "Item-Weighted PCA copies popular items less: the diagonal of P varies less with popularity.",
    stated="as in Figure 2",
    rule="On each data set, the range of the groups' diagonals, averaged over ranks, is smaller.",
    evidence=[_FIG2],
    headline=True,
)
def less_specialization(table: Table) -> Finding:
    ranges = {}
    for dataset in _DATASETS:
        wide = _diagonals(table, dataset)
        pair = wide.item_weighted, wide.vanilla
        ranges[dataset] = [(each.max(axis=1) - each.min(axis=1)).mean() for each in pair]
    return Finding(
        _each(
            {
                d: "a range of {:.3f} against vanilla's {:.3f}".format(*pair)
                for d, pair in ranges.items()
            }
        ),
        [ours < vanilla for ours, vanilla in ranges.values()],
    )


@CLAIMS.add(
    "4.3.1",
    "The diagonal drops most for LastFM's most popular artists.",
    stated="LastFM, high popularity",
    rule="That group has the largest mean drop of all groups of both data sets.",
    evidence=[_FIG2],
)
def largest_drop(table: Table) -> Finding:
    wide = {dataset: _diagonals(table, dataset) for dataset in _DATASETS}
    drops = pd.concat({d: (w.vanilla - w.item_weighted).mean() for d, w in wide.items()})
    dataset, group = drops.idxmax()
    return Finding(
        f"{find_dataset(dataset).title}, {group} popularity, by {drops.max():.3f}",
        [(dataset, group) == ("lastfm", "high")],
    )


@CLAIMS.add(
    "4.3.3",
    "Item AUC improves for every popularity group.",
    stated="all groups, both data sets",
    rule="In each group of each data set, the mean lead over vanilla PCA is above 0.",
    evidence=[_FIG4, _SHUFFLED],
)
def every_group(table: Table, shuffled: Table) -> Finding:
    groups = table[["dataset", "group"]].drop_duplicates().itertuples(index=False)
    leads = [_lead(table, dataset, "vanilla", group=group).mean() for dataset, group in groups]
    null = select(shuffled, method="vanilla").groupby("dataset").lead.mean()
    return Finding(
        f"mean leads of {min(leads):+.3f} to {max(leads):+.3f}",
        [lead > 0 for lead in leads],
        "This too is in-sample. On shuffled columns, the mean lead over all items is as follows. "
        + _each({dataset: f"{lead:+.3f}" for dataset, lead in null.items()})
        + ".",
    )


@CLAIMS.add(
    "4.3.3",
    "The popularity groups are of about equal size.",
    stated="approximately equal",
    rule="On each data set, the largest group is at most 1.5 times the smallest.",
    evidence=[_FIG4],
)
def equal_groups(table: Table) -> Finding:
    sizes = {
        d: select(table, dataset=d).groupby("group", sort=False)["items"].first() for d in _DATASETS
    }
    return Finding(
        _each({dataset: ", ".join(map(str, each)) for dataset, each in sizes.items()}),
        [each.max() <= 1.5 * each.min() for each in sizes.values()],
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
        _each({d: f"lowest is {each.idxmin()}, at {each.min():.3f}" for d, each in means.items()}),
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
        _each({dataset: f"{lead:+.3f}" for dataset, lead in leads.items()}),
        [lead > 0 for lead in leads.values()],
    )


def _robust(lead: pd.Series, claimed: pd.Series, axis: str, shuffled: Table, rank: int) -> Finding:
    return Finding(
        f"ahead of both at {axis} {runs(lead > 0)}",
        throughout(claimed > 0),
        "The entries that are kept are both fitted and scored, so this too is in-sample: with "
        f"shuffled columns, the lead over vanilla PCA at rank {rank} is "
        f"{_interval(shuffled, 'vanilla', rank)}.",
    )


@CLAIMS.add(
    "4.3.4",
    "On LastFM, Item-Weighted PCA beats both baselines when entries are missing.",
    stated="for alpha below 0.6",
    rule=f"Take those alphas. {_THROUGHOUT}",
    evidence=[_FIG5, _SHUFFLED],
)
def robust_on_lastfm(table: Table, shuffled: Table) -> Finding:
    lead = _lead(table, "lastfm", "vanilla", "column_normalized", x="alpha")
    return _robust(lead, lead[lead.index < 0.6], "alpha", shuffled, table["rank"].iloc[0])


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
        _each({dataset: f"{lead:+.3f}" for dataset, lead in leads.items()}),
        [lead > 0 for lead in leads.values()],
    )


@CLAIMS.add(
    "4.3.4",
    "On MovieLens, Item-Weighted PCA is less robust than column-normalized, but all are similar.",
    stated="behind, but similar at every alpha",
    rule="(1) It trails column-normalized PCA on average. (2) At every alpha it is within "
    f"{_COMPARABLE} of each baseline.",
    evidence=[_FIG5],
)
def similar_on_movielens(table: Table) -> Finding:
    leads = [_lead(table, "movielens", m, x="alpha") for m in ("column_normalized", "vanilla")]
    widest = pd.concat(leads).abs().max()
    return Finding(
        f"mean lead {leads[0].mean():+.3f}; widest gap to a baseline {widest:.3f}",
        [leads[0].mean() < 0, widest <= _COMPARABLE],
    )


@CLAIMS.add(
    "B.2",
    "On LastFM, averaged over alpha, Item-Weighted PCA beats both baselines at higher ranks.",
    stated="for ranks over 50",
    rule=f"Take those ranks. {_THROUGHOUT}",
    evidence=[_FIG7, _SHUFFLED, _FIG5],
)
def robust_at_all_ranks(table: Table, shuffled: Table, missing: Table) -> Finding:
    lead = _lead(table, "lastfm", "vanilla", "column_normalized")
    return _robust(lead, lead[lead.index > 50], "ranks", shuffled, missing["rank"].iloc[0])


@CLAIMS.add(
    "B.2",
    "On MovieLens, averaged over alpha, Item-Weighted PCA performs comparably with the baselines.",
    stated="at all ranks",
    rule=f"It is within {_COMPARABLE} of the better baseline (1) at every rank and (2) on average.",
    evidence=[_FIG7],
)
def comparable_at_all_ranks(table: Table) -> Finding:
    return _comparable(_lead(table, "movielens", "vanilla", "column_normalized"))


@CLAIMS.add(
    "6",
    "Item-Weighted PCA may overfit the matrix that it is fitted on.",
    stated="possible",
    rule="On each data set, its Item AUC, averaged over ranks, is lower on held-out users.",
    evidence=[_FIG3, _HELD_OUT],
)
def overfits(auc: Table, held_out: Table) -> Finding:
    means = {}
    for dataset in _DATASETS:
        both = [curves(t, "rank", dataset=dataset).item_weighted for t in (auc, held_out)]
        means[dataset] = some(pd.concat(both, axis=1).dropna()).mean().tolist()
    return Finding(
        _each({d: "{:.3f} in-sample, {:.3f} held out".format(*pair) for d, pair in means.items()}),
        [outside < inside for inside, outside in means.values()],
    )
