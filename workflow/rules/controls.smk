# What the papers' pictures look like when the effect should be absent.


rule pca_controls:
    """Shuffled columns, held-out users, and signs without weights."""
    input:
        R + "/matrices/{dataset}.npz",
    output:
        R + "/parts/shuffled/{dataset}.csv",
        R + "/parts/held_out/{dataset}.csv",
        R + "/parts/signs/{dataset}.csv",
    log:
        R + "/logs/pca_controls/{dataset}.log",
    priority: 20
    params:
        **job(
            "pca_controls",
            seed=SEED,
            gamma=PCA["gamma"],
            seeds=CONTROLS["seeds"],
            share=CONTROLS["user_share"],
        ),
    shell:
        RUN


rule sensitivity:
    """MovieLens under other tie rules, and on a sample of users."""
    input:
        R + "/data/movielens.npz",
    output:
        R + "/parts/sensitivity.csv",
    log:
        R + "/logs/sensitivity.log",
    priority: 20
    params:
        **job(
            "sensitivity",
            seed=SEED,
            gamma=PCA["gamma"],
            steps=PCA["preprocess"]["movielens"],
            seeds=CONTROLS["seeds"],
            share=CONTROLS["user_share"],
        ),
    shell:
        RUN


rule overlay:
    """Our curves against points read from the authors' plots."""
    input:
        ROOT / "workflow/published-curves.csv",
        expand(R + "/parts/curves/{dataset}/{method}.csv", dataset=MATRICES, method=METHODS),
        expand(
            R + "/parts/robustness/{dataset}/{method}_by_{axis}.csv",
            dataset=MATRICES,
            method=METHODS,
            axis=["alpha", "rank"],
        ),
    output:
        R + "/parts/overlay.csv",
    log:
        R + "/logs/overlay.log",
    params:
        **job("overlay"),
    shell:
        RUN


rule sizes:
    """The data sets' sizes, also by a plain reading of the paper."""
    input:
        expand(R + "/data/{dataset}.npz", dataset=SOURCES),
    output:
        R + "/parts/sizes.csv",
    log:
        R + "/logs/sizes.log",
    params:
        **job("sizes", steps=PCA["preprocess"]),
    shell:
        RUN


rule rounds:
    """The published protocol with no training, and with equal rounds."""
    input:
        R + "/data/{dataset}.npz",
        R + "/parts/controlled/{dataset}/seed0_alpha.npz",
        R + "/parts/published/{dataset}.csv",
    output:
        R + "/parts/rounds/{dataset}.csv",
    log:
        R + "/logs/rounds/{dataset}.log",
    params:
        **job("rounds", seed=SEED, published=KLMAT["published"], constant=CONTROLS["constant"]),
    shell:
        RUN


rule rivals:
    """Exposure-KL, dot-product MF and trivial predictions, under the controlled protocol."""
    input:
        R + "/data/{dataset}.npz",
    output:
        R + "/parts/rivals/{dataset}/seed{repeat}.csv",
    log:
        R + "/logs/rivals/{dataset}/seed{repeat}.log",
    priority: 10
    params:
        **job(
            "rivals",
            seed=SEED,
            controlled=KLMAT["controlled"],
            dot_product=of_dataset(CONTROLS["dot_product"]),
            **{key: CONTROLS[key] for key in ("constant", "strengths", "temperature")},
        ),
    shell:
        RUN


rule skew:
    """The Matthew effect and Gini on exposures whose skew is known."""
    output:
        R + "/parts/skew.csv",
    log:
        R + "/logs/skew.log",
    params:
        **job("skew", skew=CONTROLS["skew"]),
    shell:
        RUN
