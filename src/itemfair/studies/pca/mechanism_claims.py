"""The PCA paper's claims about the two mechanisms of unfairness."""

import numpy as np
import pandas as pd

from itemfair.data.popularity import GROUPS
from itemfair.datasets.dataset import title_of
from itemfair.studies.claim import (
    Claims,
    Table,
    below,
    curves,
    each_dataset,
    interval,
    on_each,
    select,
    some,
)
from itemfair.studies.finding import Finding, under
from itemfair.studies.pca.evidence import FIG5, MEANS

CLAIMS = Claims()
_FIG1B, _FIG2 = "pca/fig1b_half_rank", "pca/fig2_specialization"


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
        under("part", {"overall": rises == 0, "single artists": steepest.min() > 1}),
    )


def _mean_half_ranks(table: Table) -> list[float]:
    """Return the mean for the most popular fifth of the items, and for the rest."""
    ranks = table.sort_values("popularity", ascending=False, kind="stable").half_rank.to_numpy()
    return [part.mean() for part in np.split(ranks, [len(ranks) // 5])]


@CLAIMS.add(
    "Abstract, 2.1.1",
    "Under vanilla PCA, less popular items rely on trailing components.",
    stated="as in Figure 1B",
    rule="The most popular fifth of the items halve their error at a lower mean rank than the "
    "rest. Control: with the error measured on held-out users, the top fifth's interval over "
    "splits is below the rest's.",
    evidence=[_FIG1B, "controls/held_out_half_rank"],
    kind="main",
    on=["lastfm"],
    general=True,
)
def popular_items_first(table: Table, held_out: Table) -> Finding:
    top, rest = _mean_half_ranks(table)
    return Finding(
        f"{top:.2f} against {rest:.2f}",
        top < rest,
        f"On held-out users, it is {held_out.top_fifth.mean():.0f} against "
        f"{held_out.rest.mean():.0f}.",
        below(held_out.top_fifth, held_out.rest),
    )


@CLAIMS.add(
    "2.1.1",
    "The most popular fifth of the artists, and the rest, halve their error at the stated ranks.",
    stated="36 and 147, on average",
    rule="Each mean rounds to the stated value.",
    evidence=[_FIG1B],
)
def stated_half_ranks(table: Table) -> Finding:
    top, rest = _mean_half_ranks(table)
    return Finding(
        f"{top:.2f} and {rest:.2f}",
        under("part", {"top fifth": round(top) == 36, "rest": round(rest) == 147}),
    )


@CLAIMS.add(
    "2.1.2",
    "Leading components specialise in popular artists, whose diagonal of P nears 1 at low ranks.",
    stated="as in Figure 1C",
    rule="At each rank up to Figure 5's, the mean diagonal rises from group to group.",
    evidence=["pca/fig1c_diagonal", FIG5],
    on=["lastfm"],
    general="Under vanilla PCA, leading components specialise in popular items.",
)
def specialization(table: Table, missing: Table) -> Finding:
    rank = missing["rank"].iloc[0]
    wide = curves(table, "rank", "diagonal", by="group").reindex(columns=GROUPS)
    wide = some(wide.loc[:rank].dropna())
    return Finding(
        f"at rank {rank}: {wide.high.iloc[-1]:.2f} (high) against {wide.low.iloc[-1]:.2f} (low)",
        under("rank", (wide.high > wide.medium) & (wide.medium > wide.low)),
    )


def _diagonals(rows: Table) -> Table:
    return rows.pivot(index="rank", columns=["method", "group"], values="diagonal").dropna()


@CLAIMS.add(
    "Abstract, 4.3.1",
    "Item-Weighted PCA specialises less in single popular items.",
    stated="the diagonal of P varies less with popularity",
    rule="On each data set, the range of the groups' diagonals, averaged over ranks, is smaller. "
    "Control: on each data set's held-out users, the other items predict the most popular group "
    "better than under vanilla PCA, by the lead's interval, over the fixed ranks and at each "
    "method's best.",
    evidence=[_FIG2, MEANS, "controls/best_rank"],
    kind="main",
    general=True,
)
def less_specialization(table: Table, means: Table, best: Table) -> Finding:
    def mean_ranges(rows: Table) -> list[float]:
        wide = _diagonals(rows)
        pair = wide.item_weighted, wide.vanilla
        return [(each.max(axis=1) - each.min(axis=1)).mean() for each in pair]

    ranges = each_dataset(table, mean_ranges)
    fresh = {
        ranks: each_dataset(select(rows, group="high", method="vanilla"), lambda own: own.iloc[0])
        for ranks, rows in (("fixed", select(means, users="held_out")), ("best", best))
    }
    return Finding(
        on_each(ranges, lambda pair: "a range of {:.3f} against {:.3f}".format(*pair)),
        under("data set", {title: ours < vanilla for title, (ours, vanilla) in ranges.items()}),
        "The diagonal belongs to the fit, and is the same for any users. So we test what it should "
        "bring: that other items predict the popular ones better. On held-out users, that group's "
        f"lead over the fixed ranks is {on_each(fresh['fixed'], interval)}. At each method's best "
        f"rank it is {on_each(fresh['best'], interval)}.",
        under(
            ["ranks", "data set"],
            {(r, title): own.lead_low > 0 for r in fresh for title, own in fresh[r].items()},
        ),
    )


@CLAIMS.add(
    "4.3.1",
    "The diagonal drops most for LastFM's most popular artists.",
    stated="LastFM, high popularity",
    rule="That group has the largest mean drop of all groups of both data sets.",
    evidence=[_FIG2],
)
def largest_drop(table: Table) -> Finding:
    wide = each_dataset(table, _diagonals)
    drops = pd.concat({title: (w.vanilla - w.item_weighted).mean() for title, w in wide.items()})
    title, group = drops.idxmax()
    return Finding(
        f"{title}, {group} popularity, by {drops.max():.3f}",
        (title, group) == (title_of("lastfm"), "high"),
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
        last.p01 <= last.limit <= last.p99,
    )
