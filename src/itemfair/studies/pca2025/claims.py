"""What the experiment in the authors' code of the 2025 version shows. We have not read its text."""

from itemfair.studies.claim import Claims, Table, each_dataset, interval, on_each
from itemfair.studies.finding import Finding, under

CLAIMS = Claims()


@CLAIMS.add(
    "its code",
    "In the experiment that the code runs, Item-Weighted PCA's lists beat the PCA baselines'.",
    stated="we have not read the text, so this judges the code alone",
    rule="On each data set, with each method at its best rank on the authors' one split, the "
    "interval over users of its lead in NDCG is above 0 for both baselines. Control: the same for "
    "the normalised baseline, when it and Item-Weighted PCA each take the best of three ways to "
    "scale their scores.",
    evidence=["pca2025/leads", "pca2025/best_scoring"],
    kind="main",
)
def beats_baselines(leads: Table, rescaled: Table) -> Finding:
    theirs = leads[leads.method.isin(["vanilla", "column_normalized"])]
    closest = each_dataset(theirs, lambda rows: rows.loc[rows.lead_low.idxmin()])
    again = each_dataset(rescaled, lambda rows: rows.iloc[0])
    return Finding(
        f"a lead in NDCG over the better baseline of {on_each(closest, interval)}",
        under("data set", {title: row.lead_low > 0 for title, row in closest.items()}),
        "With the scores of each scaled in the way that suits it best, its NDCG against the "
        "normalised baseline's is "
        + on_each(
            again, lambda r: f"{r.ndcg:.3f} against {r.rival_ndcg:.3f}, a lead of {interval(r)}"
        )
        + ".",
        under("data set", {title: row.lead_low > 0 for title, row in again.items()}),
    )
