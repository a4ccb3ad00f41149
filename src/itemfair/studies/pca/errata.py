"""Where the paper's description differs from what its code and data give."""

from scipy.stats import chisquare

from itemfair.studies.claim import Claims, Table, each_dataset, on_each, select, some
from itemfair.studies.finding import Finding, under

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
        under("steps", {"the code's": used == stated, "the text's": literal == stated}),
    )


_SHAPE_RULE = "The size is as stated (1) by the authors' code's steps and (2) by the text's."


@CLAIMS.add(
    "4.1",
    "The filters leave a LastFM matrix of the stated size.",
    stated="920 × 316",
    rule=_SHAPE_RULE,
    evidence=_SIZES,
    kind="erratum",
)
def lastfm_size(sizes: Table) -> Finding:
    return _shape(sizes, "lastfm", (920, 316))


@CLAIMS.add(
    "4.1",
    "The filters leave a MovieLens matrix of the stated size.",
    stated="2000 × 308",
    rule=_SHAPE_RULE,
    evidence=_SIZES,
    kind="erratum",
)
def movielens_size(sizes: Table) -> Finding:
    return _shape(sizes, "movielens", (2000, 308))


@CLAIMS.add(
    "2.1, 4.1",
    "LastFM holds each user's top artists, and MovieLens has the stated number of genres.",
    stated="25 artists; 17 genres",
    rule="(1) No user has over 25 artists. (2) There are 17 genres.",
    evidence=_SIZES,
    kind="erratum",
)
def data_description(sizes: Table) -> Finding:
    artists = select(sizes, dataset="lastfm", reading="whole").most_per_user.item()
    genres = select(sizes, dataset="movielens", reading="whole").genres.item()
    return Finding(
        f"up to {artists} artists; {genres} genres",
        under("part", {"artists": artists <= 25, "genres": genres == 17}),
    )


@CLAIMS.add(
    "2.1.1",
    "Under vanilla PCA, the artist Jessica Simpson needs a high rank for an error below 80%.",
    stated="over 200",
    rule="The first rank with an error below 0.8 is over 200.",
    evidence=["pca/fig1a_item_error"],
    kind="erratum",
)
def jessica_simpson(errors: Table) -> Finding:
    own = select(errors, item="Jessica Simpson").set_index("rank").error
    first = some(own[own < 0.8]).index[0]
    return Finding(f"rank {first}; its steepest fall is at rank {own.diff().idxmin()}", first > 200)


def _group_sizes(rows: Table) -> list[int]:
    return rows.drop_duplicates("group")["items"].tolist()


def _listed(sizes: list[int]) -> str:
    return ", ".join(map(str, sizes))


@CLAIMS.add(
    "4.3.3",
    "The popularity groups are of about equal size.",
    stated="approximately equal",
    rule="On each data set, the sizes pass a chi-squared test of equal thirds, at 95%.",
    evidence=["pca/fig4_auc_by_popularity"],
    kind="erratum",
)
def equal_groups(table: Table) -> Finding:
    sizes = each_dataset(table, _group_sizes)
    return Finding(
        on_each(sizes, _listed),
        under("data set", {title: chisquare(each).pvalue > 0.05 for title, each in sizes.items()}),
    )


@CLAIMS.add(
    "4.3.1, 4.3.3",
    "Figures 2 and 4 show the same popularity groups of MovieLens.",
    stated="one set of groups",
    rule="With the cuts that match each published panel, the groups have the same sizes.",
    evidence=["pca/fig2_specialization", "pca/fig4_auc_by_popularity"],
    kind="erratum",
    on=["movielens"],
)
def same_groups(figure2: Table, figure4: Table) -> Finding:
    a, b = (_listed(_group_sizes(table)) for table in (figure2, figure4))
    return Finding(f"{a} movies in Figure 2, and {b} in Figure 4", a == b)
