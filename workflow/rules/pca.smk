# Figures 1-7 of the Item-Weighted PCA paper.


rule fit:
    """Fit one method at every rank, with its certificate."""
    input:
        "<results>/matrices/{dataset}.npz",
    output:
        "<results>/fits/{dataset}/{method}.npz",
        "<results>/fits/{dataset}/{method}_certificate.csv",
    log:
        "<logs>/fit/{dataset}/{method}.log",
    params:
        **job("fit", gamma=gamma_of_method),
    shell:
        RUN


rule solve_sdp:
    """Solve the paper's SDP at one rank, on the full matrix or on a thinned one."""
    input:
        "<results>/matrices/{dataset}.npz",
    output:
        "<results>/fits/{dataset}/sdp/{sample}/rank{rank}.npz",
        "<results>/fits/{dataset}/sdp/{sample}/rank{rank}_certificate.csv",
    log:
        "<logs>/solve_sdp/{dataset}/{sample}/rank{rank}.log",
    params:
        **job(
            "solve_sdp",
            seed=SEED,
            gamma=PCA["gamma"],
            **{key: SDP[key] for key in ("solver", "trace", "slack", "options")},
        ),
    shell:
        RUN


rule evaluate:
    """Item AUC and the diagonal of P, by rank and popularity group."""
    input:
        "<results>/matrices/{dataset}.npz",
        fits,
    output:
        "<results>/parts/curves/{dataset}/{method}.csv",
        "<results>/parts/diagonals/{dataset}/{method}.csv",
    log:
        "<logs>/evaluate/{dataset}/{method}.log",
    params:
        **job("evaluate", medium=PCA["medium_popularity"], figure2_cuts=PCA["figure2_cuts"]),
    shell:
        RUN


rule item_errors:
    """Each artist's error under vanilla PCA."""
    input:
        "<results>/matrices/lastfm.npz",
        "<results>/fits/lastfm/vanilla.npz",
    output:
        "<results>/parts/item_errors.csv",
        "<results>/parts/half_ranks.csv",
    log:
        "<logs>/item_errors.log",
    params:
        **job("item_errors", artists=PCA["artists"]),
    shell:
        RUN


rule robustness:
    """Item AUC when entries are dropped before fitting."""
    input:
        "<results>/matrices/{dataset}.npz",
        thinned_fits,
    output:
        "<results>/parts/robustness/{dataset}/{method}_by_alpha.csv",
        "<results>/parts/robustness/{dataset}/{method}_by_rank.csv",
        "<results>/parts/robustness/{dataset}/{method}_certificate.csv",
    log:
        "<logs>/robustness/{dataset}/{method}.log",
    params:
        **job(
            "robustness",
            seed=SEED,
            gamma=gamma_of_method,
            sdp_ranks=lambda w: sdp_ranks() if by_sdp(w) else None,
            **PCA["robustness"],
        ),
    shell:
        RUN


rule bernoulli:
    """The smallest singular value of random binary matrices."""
    output:
        "<results>/parts/bernoulli.csv",
    log:
        "<logs>/bernoulli.log",
    params:
        **job("bernoulli", seed=SEED, sizes=PCA["bernoulli"]),
    shell:
        RUN
