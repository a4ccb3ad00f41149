# Figures 1-4 of the KL-Mat paper, under both protocols.


rule controlled:
    """One seed of cosine MF, the Lasso for alpha, and KL-Mat at each beta."""
    input:
        "<results>/data/{dataset}.npz",
    output:
        "<results>/parts/controlled/{dataset}/seed{repeat}.csv",
        "<results>/parts/controlled/{dataset}/seed{repeat}_lasso.csv",
        "<results>/parts/controlled/{dataset}/seed{repeat}_alpha.npz",
    log:
        "<logs>/controlled/{dataset}/seed{repeat}.log",
    priority: 10
    params:
        **job(
            "controlled",
            seed=SEED,
            **{key: KLMAT[key] for key in ("controlled", "betas", "unstable_from", "lasso")},
        ),
    shell:
        RUN


rule published:
    """The experiment as its author ran it."""
    input:
        "<results>/data/{dataset}.npz",
        "<results>/parts/controlled/{dataset}/seed0_alpha.npz",
    output:
        "<results>/parts/published/{dataset}.csv",
    log:
        "<logs>/published/{dataset}.log",
    params:
        **job("published", seed=SEED, published=KLMAT["published"]),
    shell:
        RUN
