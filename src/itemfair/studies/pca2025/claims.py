"""The claims of the 2025 version's abstract, under the protocol of its authors' code."""

from itemfair.studies.claim import Claims, Finding, Table, on_each, select

CLAIMS = Claims()


@CLAIMS.add(
    "Abstract",
    "On held-out lists, Item-Weighted PCA beats the PCA baselines.",
    stated="better recommendations",
    rule="On each data set, with each method at its best rank on the authors' one split, its NDCG "
    "is above both baselines'. Control: it is also above that of the normalised baseline with its "
    "scores returned to the units of the data.",
    evidence=["pca2025/fig4_held_out"],
    kind="main",
)
def beats_baselines(table: Table) -> Finding:
    best = select(table, metric="ndcg").groupby(["dataset", "method"]).value.max().unstack()
    ours, scaled = best.item_weighted, best.column_normalized_scaled_back
    rival = best[["vanilla", "column_normalized"]].max(axis=1)
    return Finding(
        on_each({d: f"NDCG {ours[d]:.3f} against {rival[d]:.3f}" for d in best.index}),
        list(ours > rival),
        "With its scores scaled back, the normalised baseline reaches, on "
        f"{on_each({d: f'{scaled[d]:.3f}' for d in best.index})}.",
        list(ours > scaled),
    )
