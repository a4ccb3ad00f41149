# The settings and input functions of this study's rules.

PCA, SDP = config["pca"], config["sdp"]
PCAS = ["vanilla", "column_normalized", "item_weighted"]
MATRIX = "<results>/pca/{cut}/{dataset}/matrix.npz"
MEDIUM = PCA["medium_popularity"]
FIGURE2_MEDIUM = {key: MEDIUM.get(PCA["figure2_cuts"], MEDIUM[key]) for key in MATRICES}


def is_binary(dataset):
    return not dataset.startswith(OWN) and find_dataset(dataset).binary


def of_cuts(cuts, *names):
    return [f"{R}/pca/{cut}/{dataset}/{name}" for cut, dataset in cuts for name in names]


def of_shown_cuts(*names):
    return lambda wildcards: of_cuts(shown_cuts(wildcards.scope), *names)


def sdp_fits(cut, dataset, method, thinned=False):
    """With `pca.solver: sdp`, the paper's own matrices take one job for each rank and sample."""
    if (PCA["solver"], cut, method) != ("sdp", PAPERS_CUT, "item_weighted"):
        return []
    return expand(
        f"{R}/pca/sdp/{dataset}/shuffle{{shuffle}}_alpha{{alpha}}_rank{{rank}}.npz",
        shuffle=range(PCA["robustness"]["shuffles"]) if thinned else 0,
        alpha=PCA["robustness"]["alphas"] if thinned else 0,
        rank=sorted({*SDP["ranks"], PCA["robustness"]["rank"]}),
    )


def full_fits(wildcards):
    return [
        file
        for cut in shown_cuts(wildcards.scope)
        for method in PCAS
        for file in sdp_fits(*cut, method) or of_cuts([cut], f"fits/{method}.npz")
    ]


def lead_inputs(scope):
    """Binary data is its own signs, so it takes no second job."""
    cuts = every_cut(scope)
    signs = {dataset: "values" if is_binary(dataset) else "signs" for _, dataset in cuts}
    return {
        "matrices": of_cuts(cuts, "matrix.npz"),
        "on_values": of_cuts(cuts, "on_values/summaries.csv"),
        "on_signs": [f"{R}/pca/{cut}/{key}/on_{signs[key]}/summaries.csv" for cut, key in cuts],
    }
