# Figures 1-7 of the Item-Weighted PCA paper.


rule fit:
    """Fit one method at every rank, with its certificate."""
    input:
        R + "/matrices/{dataset}.npz",
    output:
        R + "/fits/{dataset}/{method}.npz",
        R + "/fits/{dataset}/{method}_certificate.csv",
    log:
        R + "/logs/fit/{dataset}/{method}.log",
    params:
        **job("fit", gamma=gamma_of_method),
    shell:
        RUN


rule solve_sdp:
    """Solve the paper's SDP at one rank, on the full matrix or on a thinned one."""
    input:
        R + "/matrices/{dataset}.npz",
    output:
        R + "/fits/{dataset}/sdp/{sample}/rank{rank}.npz",
        R + "/fits/{dataset}/sdp/{sample}/rank{rank}_certificate.csv",
    log:
        R + "/logs/solve_sdp/{dataset}/{sample}/rank{rank}.log",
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
        R + "/matrices/{dataset}.npz",
        fits,
    output:
        R + "/parts/curves/{dataset}/{method}.csv",
    log:
        R + "/logs/evaluate/{dataset}/{method}.log",
    params:
        **job("evaluate", medium=of_dataset(PCA["medium_popularity"])),
    shell:
        RUN


rule item_errors:
    """Each artist's error under vanilla PCA."""
    input:
        R + "/matrices/lastfm.npz",
        R + "/fits/lastfm/vanilla.npz",
    output:
        R + "/parts/item_errors.csv",
        R + "/parts/half_ranks.csv",
    log:
        R + "/logs/item_errors.log",
    params:
        **job("item_errors", artists=PCA["artists"]),
    shell:
        RUN


rule robustness:
    """Item AUC when entries are dropped before fitting."""
    input:
        R + "/matrices/{dataset}.npz",
        thinned_fits,
    output:
        R + "/parts/robustness/{dataset}/{method}_by_alpha.csv",
        R + "/parts/robustness/{dataset}/{method}_by_rank.csv",
        R + "/parts/robustness/{dataset}/{method}_certificate.csv",
    log:
        R + "/logs/robustness/{dataset}/{method}.log",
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
        R + "/parts/bernoulli.csv",
    log:
        R + "/logs/bernoulli.log",
    params:
        **job("bernoulli", seed=SEED, sizes=PCA["bernoulli"]),
    shell:
        RUN
