# The settings and input functions of this study's rules.

PCA, SDP = config["pca"], config["sdp"]
MATRICES = ["lastfm", "movielens"]
PCAS = ["vanilla", "column_normalized", "item_weighted"]
BY_SDP = PCA["solver"] == "sdp"


def sdp_fits(alphas, shuffles=1):
    """With `pca.solver: sdp`, Item-Weighted PCA takes one job for each rank and sample."""
    return expand(
        f"{R}/pca/sdp/{{dataset}}/shuffle{{shuffle}}_alpha{{alpha}}_rank{{rank}}.npz",
        dataset=MATRICES,
        shuffle=range(shuffles),
        alpha=alphas if BY_SDP else [],
        rank=sorted({*SDP["ranks"], PCA["robustness"]["rank"]}),
    )
