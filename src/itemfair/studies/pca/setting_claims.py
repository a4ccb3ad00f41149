"""The PCA paper's claims about its data, about vanilla PCA's unfairness, and about its solver."""

import numpy as np

from itemfair.studies.claim import Claims, Finding, Table, curves, select, some

CLAIMS = Claims()
_SIZES = ["controls/sizes"]


def _shape(sizes: Table, dataset: str, stated: tuple[int, int]) -> Finding:
    used, literal = (
        tuple(select(sizes, dataset=dataset, reading=reading)[["users", "items"]].iloc[0])
        for reading in ("used", "literal")
    )
    return Finding(
        "{} × {} by the steps of the authors' code; {} × {} by those of the text".format(
            *used, *literal
        ),
        [used == stated, literal == stated],
    )


_SHAPE_RULE = "The size is as stated (1) by the authors' code's steps and (2) by the text's."


@CLAIMS.add(
    "4.1",
    "The filters leave a LastFM matrix of the stated size.",
    stated="920 × 316",
    rule=_SHAPE_RULE,
    evidence=_SIZES,
)
def lastfm_size(sizes: Table) -> Finding:
    return _shape(sizes, "lastfm", (920, 316))


@CLAIMS.add(
    "4.1",
    "The filters leave a MovieLens matrix of the stated size.",
    stated="2000 × 308",
    rule=_SHAPE_RULE,
    evidence=_SIZES,
)
def movielens_size(sizes: Table) -> Finding:
    return _shape(sizes, "movielens", (2000, 308))


@CLAIMS.add(
    "2.1, 4.1",
    "LastFM holds each user's top artists, and MovieLens has the stated number of genres.",
    stated="25 artists; 17 genres",
    rule="(1) No user has over 25 artists. (2) There are 17 genres.",
    evidence=_SIZES,
)
def data_description(sizes: Table) -> Finding:
    artists = select(sizes, dataset="lastfm", reading="whole").most_per_user.item()
    genres = select(sizes, dataset="movielens", reading="whole").genres.item()
    return Finding(f"up to {artists} artists; {genres} genres", [artists <= 25, genres == 17])


@CLAIMS.add(
    "2.1.1",
    "The overall error falls with diminishing returns, but an artist's drops sharply at some rank.",
    stated="as in Figure 1A",
    rule="(1) No component cuts the overall error more than the one before. (2) Each artist drawn "
    "loses at least half its error within a tenth of the ranks.",
    evidence=["pca/fig1a_item_error"],
)
def sharp_drops(errors: Table) -> Finding:
    wide = errors.pivot(index="rank", columns="item", values="error")
    rises = int((wide.pop("overall").diff().diff() < -1e-6).sum())
    window = len(wide) // 10
    least = (-wide.diff(window)).max().min()
    return Finding(
        f"the overall gain rises at {rises} ranks; each artist loses at least {least:.0%} of its "
        f"error within {window} ranks",
        [rises == 0, least >= 0.5],
    )


@CLAIMS.add(
    "2.1.1",
    "Under vanilla PCA, the artist Jessica Simpson needs a high rank for an error below 80%.",
    stated="over 200",
    rule="The first rank with an error below (1) 0.8, and below (2) 0.5, is over 200.",
    evidence=["pca/fig1a_item_error"],
)
def jessica_simpson(errors: Table) -> Finding:
    own = select(errors, item="Jessica Simpson")
    stated, half = (some(own["rank"][own.error < level]).min() for level in (0.8, 0.5))
    return Finding(
        f"below 0.8 at rank {stated}; below 0.5 at rank {half}", [stated > 200, half > 200]
    )


@CLAIMS.add(
    "2.1.1",
    "The most popular fifth of artists halve their error at far lower ranks than the rest.",
    stated="36 against 147",
    rule="Each mean rounds to the stated value.",
    evidence=["pca/fig1b_half_rank"],
    headline=True,
)
def popular_items_first(table: Table) -> Finding:
    ranks = table.sort_values("popularity", ascending=False).half_rank.to_numpy()
    top, rest = ranks[: len(ranks) // 5].mean(), ranks[len(ranks) // 5 :].mean()
    return Finding(f"{top:.2f} against {rest:.2f}", [round(top) == 36, round(rest) == 147])


@CLAIMS.add(
    "2.1.2",
    "Leading components specialise in popular artists, whose diagonal of P nears 1 at low ranks.",
    stated="as in Figure 1C",
    rule="At a third of the full rank, the high group's mean diagonal is (1) over 0.9 and (2) over "
    "twice the low group's.",
    evidence=["pca/fig1c_diagonal"],
)
def specialization(table: Table) -> Finding:
    wide = curves(table, "rank", "diagonal", by="group", dataset="lastfm")
    row = wide.iloc[len(wide) // 3]
    return Finding(
        f"at rank {row.name}: {row.high:.2f} (high) against {row.low:.2f} (low)",
        [row.high > 0.9, row.high > 2 * row.low],
    )


@CLAIMS.add(
    "B.1",
    "The smallest squared singular value of a Bernoulli matrix grows linearly with its rows.",
    stated="linear",
    rule="Over the larger half of the sizes, the log-log slope of (1) the mean and (2) the 1st "
    "percentile is within 0.1 of 1.",
    evidence=["pca/fig6_singular_value"],
)
def linear_growth(table: Table) -> Finding:
    large = np.log(table.iloc[len(table) // 2 :][["users", "mean", "p01"]])
    mean, low = np.polyfit(large.users, large[["mean", "p01"]], 1)[0]
    return Finding(f"slopes {mean:.3f} and {low:.3f}", [abs(mean - 1) < 0.1, abs(low - 1) < 0.1])


@CLAIMS.add(
    "6",
    "The method needs a slow semidefinite program (SDP) for each rank: components are not ordered.",
    stated="P at one rank cannot be deduced from P at the next",
    rule="At some rank checked, the SDP's objective is over 1e-4 (relative) above that of the "
    "ordered components of one eigendecomposition.",
    evidence=["checks/sdp_agreement"],
    headline=True,
)
def needs_sdp(table: Table) -> Finding:
    return Finding(
        f"one eigendecomposition gives every rank; in {len(table)} checks the SDP's objective is "
        f"{'within' if table.relative_gap.max() <= 1e-4 else 'not within'} 1e-4 of its own",
        [(table.objective > (1 + 1e-4) * table.objective_eigh).any()],
    )
