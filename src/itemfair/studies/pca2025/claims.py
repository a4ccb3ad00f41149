"""The claims of the 2025 version's abstract, under the protocol of its authors' code."""

from itemfair.studies.claim import Claims, Finding, Table, interval, on_each

CLAIMS = Claims()


@CLAIMS.add(
    "Abstract",
    "On held-out lists, Item-Weighted PCA beats the PCA baselines.",
    stated="better recommendations",
    rule="On each data set, with each method at its best rank on the authors' one split, the "
    "interval over users of its lead in NDCG is above 0 for both baselines. Control: the same for "
    "the normalised baseline, when it and Item-Weighted PCA each take the best of three ways to "
    "scale their scores.",
    evidence=["pca2025/leads", "pca2025/best_scoring"],
    kind="main",
)
def beats_baselines(leads: Table, rescaled: Table) -> Finding:
    theirs = leads[leads.method.isin(["vanilla", "column_normalized"])]
    closest = theirs.loc[theirs.groupby("dataset").lead_low.idxmin()]
    again = {
        row.dataset: f"{row.ndcg:.3f} against {row.rival_ndcg:.3f}, a lead of {interval(row)}"
        for _, row in rescaled.iterrows()
    }
    return Finding(
        "its lead in NDCG over the better baseline. "
        + on_each({row.dataset: interval(row) for _, row in closest.iterrows()}),
        list(closest.lead_low > 0),
        "Its NDCG against the normalised baseline's, with the scores of each scaled in the way "
        f"that suits it best. {on_each(again)}.",
        list(rescaled.lead_low > 0),
    )
