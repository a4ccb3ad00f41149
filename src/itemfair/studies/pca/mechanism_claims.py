"""The PCA paper's claims about the two mechanisms of unfairness, and about its solver."""

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import find_dataset
from itemfair.studies.claim import (
    Claims,
    Finding,
    Table,
    below,
    curves,
    interval,
    on_each,
    select,
    some,
)

CLAIMS = Claims()
_DATASETS, _FIG2 = ("lastfm", "movielens"), "pca/fig2_specialization"


@CLAIMS.add(
    "2.1.1",
    "The overall error falls with diminishing returns, but an artist's drops sharply at some rank.",
    stated="as in Figure 1A",
    rule="(1) No component cuts the overall error more than the one before. (2) For each artist "
    "drawn, a later component cuts the error more than the first does.",
    evidence=["pca/fig1a_item_error"],
)
def sharp_drops(errors: Table) -> Finding:
    gains = -errors.pivot(index="rank", columns="item", values="error").diff()[1:]
    rises, steepest = (gains.pop("overall").diff() > 1e-6).sum(), gains.idxmax()
    return Finding(
        f"the overall gain rises at {rises} ranks; the artists' errors fall most at ranks "
        f"{steepest.min()} to {steepest.max()}",
        [rises == 0, steepest.min() > 1],
    )


@CLAIMS.add(
    "Abstract, 2.1.1",
    "Under vanilla PCA, less popular items rely on trailing components.",
    stated="the top fifth halve their error at rank 36, and the rest at 147",
    rule="Each mean rounds to the stated value. Control: with the error measured on held-out "
    "users, the top fifth's interval over splits is below the rest's.",
    evidence=["pca/fig1b_half_rank", "controls/held_out_half_rank"],
    kind="main",
)
def popular_items_first(table: Table, held_out: Table) -> Finding:
    ranks = table.sort_values("popularity", ascending=False).half_rank.to_numpy()
    top, rest = np.split(ranks, [len(ranks) // 5])
    new = select(held_out, dataset="lastfm")
    return Finding(
        f"{top.mean():.2f} against {rest.mean():.2f}",
        [round(top.mean()) == 36, round(rest.mean()) == 147],
        f"On held-out users, it is {new.top_fifth.mean():.0f} against {new.rest.mean():.0f}.",
        [below(new.top_fifth, new.rest)],
    )


@CLAIMS.add(
    "2.1.2",
    "Leading components specialise in popular artists, whose diagonal of P nears 1 at low ranks.",
    stated="as in Figure 1C",
    rule="At every rank up to the paper's own, the mean diagonal rises from group to group.",
    evidence=["pca/fig1c_diagonal", "pca/fig5_missing_data"],
)
def specialization(table: Table, missing: Table) -> Finding:
    rank = missing["rank"].iloc[0]
    wide = some(curves(table, "rank", "diagonal", by="group", dataset="lastfm").loc[:rank])
    return Finding(
        f"at rank {rank}: {wide.high.iloc[-1]:.2f} (high) against {wide.low.iloc[-1]:.2f} (low)",
        [((wide.high > wide.medium) & (wide.medium > wide.low)).all()],
    )


def _diagonals(table: Table, dataset: str) -> Table:
    rows = select(table, dataset=dataset)
    return rows.pivot(index="rank", columns=["method", "group"], values="diagonal").dropna()


@CLAIMS.add(
    "Abstract, 4.3.1",
    "Item-Weighted PCA specialises less in single popular items.",
    stated="the diagonal of P varies less with popularity",
    rule="On each data set, the range of the groups' diagonals, averaged over ranks, is smaller. "
    "Control: on each data set's held-out users, the other items predict the most popular group "
    "better than under vanilla PCA, by the interval of the mean lead over ranks 50 to 250.",
    evidence=[_FIG2, "controls/mean_leads"],
    kind="main",
)
def less_specialization(table: Table, means: Table) -> Finding:
    ranges = {}
    for dataset in _DATASETS:
        wide = _diagonals(table, dataset)
        pair = wide.item_weighted, wide.vanilla
        ranges[dataset] = [(each.max(axis=1) - each.min(axis=1)).mean() for each in pair]
    leads = select(means.dropna(subset="lead"), users="held_out", group="high", method="vanilla")
    return Finding(
        on_each({d: "a range of {:.3f} against {:.3f}".format(*r) for d, r in ranges.items()}),
        [ours < vanilla for ours, vanilla in ranges.values()],
        "The diagonal belongs to the fit, and is the same for any users. So we test what it should "
        "bring: that other items predict the popular ones better. On held-out users, that group's "
        "mean lead over ranks 50 to 250 is, on "
        f"{on_each({row.dataset: interval(row) for _, row in leads.iterrows()})}.",
        list(leads.lead_low > 0),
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
    "B.1",
    "The smallest squared singular value of a Bernoulli matrix grows linearly with its rows.",
    stated="linear",
    rule="At the largest size, the line that theory predicts is within the draws' 1st to 99th "
    "percentile.",
    evidence=["pca/fig6_singular_value"],
)
def linear_growth(table: Table) -> Finding:
    last = table.iloc[-1]
    return Finding(
        f"{last.limit:,.0f} predicted; {last.p01:,.0f} to {last.p99:,.0f} drawn",
        [last.p01 <= last.limit <= last.p99],
    )


@CLAIMS.add(
    "6",
    "The method needs a slow semidefinite program (SDP) for each rank.",
    stated="P at one rank cannot be deduced from P at the next",
    rule="At some rank checked, the SDP's objective is above that of the ordered components of "
    "one eigendecomposition by more than the solver's tolerance, 1e-4.",
    evidence=["checks/sdp_agreement"],
    kind="main",
)
def needs_sdp(table: Table) -> Finding:
    return Finding(
        f"one eigendecomposition gives every rank; in {len(table)} checks the SDP's objective is "
        f"{'within' if table.relative_gap.max() <= 1e-4 else 'not within'} 1e-4 of its own",
        [(table.objective > (1 + 1e-4) * table.objective_eigh).any()],
    )
