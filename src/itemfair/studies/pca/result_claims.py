"""The PCA paper's claims about how well Item-Weighted PCA performs on the full data."""

import pandas as pd

from itemfair.datasets.dataset import title_of
from itemfair.studies.claim import (
    Claims,
    Table,
    curves,
    each_dataset,
    interval,
    on_each,
    select,
    some,
)
from itemfair.studies.finding import Finding, runs, under
from itemfair.studies.pca.evidence import (
    BASELINES,
    BEST,
    FIG3,
    FIG4,
    FIG5,
    HELD_OUT,
    LEADS,
    MEANS,
    ahead_at_each,
    clear_leads,
    lead,
    leads,
    named_ranks,
    row,
    span,
)

CLAIMS = Claims()
_EVERY_CHOICE = (
    "on held-out users the lead's interval is above 0, with values or signs, and over the fixed "
    "ranks or at each method's best"
)


@CLAIMS.add(
    "Abstract, 4.3.2",
    "Item-Weighted PCA improves Item AUC over vanilla PCA.",
    stated="improves overall recommendation quality",
    rule="On each matrix, with values or signs, the interval of its mean lead over the fixed "
    f"ranks, 50 to 250, is above 0. Control: {_EVERY_CHOICE}.",
    evidence=[LEADS],
    kind="main",
    general=True,
)
def beats_vanilla(table: Table) -> Finding:
    def spans(users: str, **choices: str) -> str:
        return span(select(table, baseline="vanilla", users=users, **choices).lead)

    on_signs = select(
        table, baseline="vanilla_sign", users="held_out", values="values", ranks="best"
    )
    return Finding(
        f"leads by {spans('fitted', ranks='fixed')}",
        clear_leads(table, baseline="vanilla", users="fitted", ranks="fixed"),
        f"On shuffled columns, where there is nothing to learn, it leads by "
        f"{spans('shuffled', ranks='fixed')}. On held-out users it leads by {spans('held_out')}. "
        "Vanilla PCA can also be fitted on the signs, which the paper does not try. With each at "
        "its best rank, the held-out lead over that is "
        f"{on_each(each_dataset(on_signs, lambda rows: span(rows.lead)))}.",
        clear_leads(table, baseline="vanilla", users="held_out"),
    )


@CLAIMS.add(
    "Abstract",
    "Item-Weighted PCA improves Item AUC over vanilla PCA by up to 0.1.",
    stated="by up to 0.1",
    rule="Its largest lead is at least 0.1, whether one reads all ranks or the fixed ones. "
    "Control: on held-out users, the lead's interval reaches above 0.1 in those two readings, and "
    "at each method's best rank.",
    evidence=[FIG3, HELD_OUT, BEST],
    kind="main",
    on=["lastfm"],
    general=True,
)
def gain(auc: Table, held_out: Table, best: Table) -> Finding:
    (first, last), fitted = named_ranks(auc), lead(auc, "vanilla")
    fixed, fresh = f"{first} to {last}", select(held_out, method="vanilla").set_index("rank")
    seen = {"all": fitted, fixed: some(fitted.loc[first:last])}
    read = {"all": fresh, fixed: some(fresh.loc[first:last])}
    largest = {ranks: rows.loc[rows.lead.idxmax()] for ranks, rows in read.items()}
    largest["each method's best"] = at_best = row(best)
    return Finding(
        f"{fitted.max():.3f} at rank {fitted.idxmax()}; {seen[fixed].max():.3f} in ranks {fixed}",
        under("ranks", {ranks: each.max() >= 0.1 for ranks, each in seen.items()}),
        f"On held-out users the largest lead is {interval(largest['all'])}, at rank "
        f"{largest['all'].name}. In ranks {fixed} it is {largest[fixed].lead:+.3f}, and with each "
        f"method at its best rank the lead is {at_best.lead:+.3f}.",
        under("ranks", {ranks: each.lead_low >= 0.1 for ranks, each in largest.items()}),
    )


@CLAIMS.add(
    "4.3.2",
    "Item-Weighted PCA beats vanilla PCA at every rank, on both data sets.",
    stated="all ranks",
    rule="It leads at each rank of each data set.",
    evidence=[FIG3],
    general="Item-Weighted PCA beats vanilla PCA at every rank.",
)
def every_rank(auc: Table) -> Finding:
    found = leads(auc, "vanilla")
    return Finding(
        on_each(found, lambda each: f"ranks with no lead: {runs(each <= 0)}"),
        under(["data set", "rank"], pd.concat(found) > 0),
    )


@CLAIMS.add(
    "4.3.2",
    "The improvement over vanilla PCA is most noticeable on LastFM.",
    stated="LastFM above MovieLens",
    rule="The lead over vanilla PCA, averaged over ranks, is larger on LastFM.",
    evidence=[FIG3, MEANS],
)
def larger_on_lastfm(auc: Table, means: Table) -> Finding:
    found = {title: each.mean() for title, each in leads(auc, "vanilla").items()}
    whole, weighted = (
        row(means, method, dataset="lastfm", users="fitted") for method in ("vanilla", "unweighted")
    )
    return Finding(
        on_each(found, "{:.3f}".format),
        found[title_of("lastfm")] > found[title_of("movielens")],
        f"On LastFM, over ranks 50 to 250, the mean lead over vanilla PCA is {interval(whole)}, "
        f"and over the same objective without weights {interval(weighted)}.",
    )


@CLAIMS.add(
    "4.3.2",
    "On LastFM, Item-Weighted PCA also beats column-normalized PCA.",
    stated="especially at ranks 50 to 250",
    rule=f"It leads at each of the fixed ranks. Control: {_EVERY_CHOICE}.",
    evidence=[FIG3, LEADS],
    kind="main",
    on=["lastfm"],
    general="Item-Weighted PCA also beats column-normalized PCA.",
)
def beats_column_normalized(auc: Table, table: Table) -> Finding:
    first, last = named_ranks(auc)
    fitted = some(lead(auc, "column_normalized").loc[first:last])
    fresh = {"baseline": "column_normalized", "users": "held_out"}
    fixed, best = (select(table, **fresh, ranks=ranks).lead for ranks in ("fixed", "best"))
    return Finding(
        f"leads by {span(fitted)} at ranks {first} to {last}",
        ahead_at_each("rank", fitted),
        f"On held-out users the lead is {span(fixed)} on average over those ranks, and "
        f"{span(best)} with each method at its best rank.",
        clear_leads(table, **fresh),
    )


@CLAIMS.add(
    "4.3.2",
    "On MovieLens, Item-Weighted PCA performs comparably with column-normalized PCA.",
    stated="comparable",
    rule="Their mean gap is below its mean lead over vanilla PCA, which the paper calls a gain.",
    evidence=[FIG3],
    on=["movielens"],
)
def comparable_on_movielens(auc: Table) -> Finding:
    gap, gain = lead(auc, "column_normalized").abs().mean(), lead(auc, "vanilla").mean()
    return Finding(
        f"a mean gap of {gap:.3f}, against a gain of {gain:.3f} over vanilla PCA", gap < gain
    )


@CLAIMS.add(
    "4.3.2",
    "Every method's Item AUC falls at large ranks.",
    stated="all curves",
    rule="Each of the curves ends below its mean.",
    evidence=[FIG3],
    general=True,
)
def falls_at_high_rank(auc: Table) -> Finding:
    wide = each_dataset(auc, lambda rows: curves(rows, "rank"))
    falls = pd.concat({title: each.mean() - each.iloc[-1] for title, each in wide.items()})
    return Finding(
        f"the curves end {falls.min():.2f} to {falls.max():.2f} below their means",
        under(["data set", "method"], falls > 0),
    )


@CLAIMS.add(
    "Abstract, 4.3.3",
    "Item-Weighted PCA improves on both popular and less popular items.",
    stated="all groups, both data sets",
    rule="In each popularity group of each data set, the mean lead over vanilla PCA is above 0. "
    "Control: on held-out users its interval is above 0, over the fixed ranks and at each "
    "method's best.",
    evidence=[FIG4, MEANS, BEST],
    kind="main",
    general=True,
)
def every_group(table: Table, means: Table, best: Table) -> Finding:
    def mean_leads(rows: Table) -> pd.Series:
        return pd.Series({g: lead(rows, "vanilla", group=g).mean() for g in rows.group.unique()})

    def by_group(control: Table) -> dict[str, Table]:
        rows = select(control, method="vanilla").query("group != 'all'")
        return each_dataset(rows, lambda own: own.set_index("group"))

    def listed(rows: Table) -> str:
        return ", ".join(f"{group} {each:+z.3f}" for group, each in rows.lead.items())

    fitted = pd.concat(each_dataset(table, mean_leads))
    fresh = {"fixed": by_group(select(means, users="held_out")), "best": by_group(best)}
    lows = pd.concat({ranks: pd.concat(each).lead_low for ranks, each in fresh.items()})
    return Finding(
        f"mean leads of {span(fitted)}",
        under(["data set", "popularity"], fitted > 0),
        "On held-out users, the groups' leads over the fixed ranks are "
        f"{on_each(fresh['fixed'], listed)}. At each method's best rank they are "
        f"{on_each(fresh['best'], listed)}.",
        under(["ranks", "data set", "popularity"], lows > 0),
    )


@CLAIMS.add(
    "4.3.3",
    "Under vanilla PCA, the most popular items have the lowest Item AUC.",
    stated="on both data sets",
    rule="On each data set, the high group's AUC, averaged over ranks, is the lowest.",
    evidence=[FIG4],
    general=True,
)
def popular_served_worst(table: Table) -> Finding:
    select(table, group="high")  # tied counts of users can leave that group empty
    means = each_dataset(
        table, lambda rows: curves(rows, "rank", by="group", method="vanilla").mean()
    )
    return Finding(
        on_each(means, lambda each: f"lowest is {each.idxmin()}, at {each.min():.3f}"),
        under("data set", {title: each.idxmin() == "high" for title, each in means.items()}),
    )


@CLAIMS.add(
    "4.3.4",
    "At the rank chosen for Figure 5, Item-Weighted PCA beats both baselines on the full data.",
    stated="at rank 106",
    rule="On each data set, it leads both baselines at that rank.",
    evidence=[FIG3, FIG5],
    general=True,
)
def chosen_rank(auc: Table, missing: Table) -> Finding:
    rank = missing["rank"].iloc[0]
    found = {title: each[rank] for title, each in leads(auc, *BASELINES).items()}
    return Finding(on_each(found, "{:+.3f}".format), ahead_at_each("data set", pd.Series(found)))
