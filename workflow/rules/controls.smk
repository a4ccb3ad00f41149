# What the papers' pictures look like when the effect should be absent.


rule pca_controls:
    """Shuffled columns, held-out users, and signs without weights."""
    input:
        "<results>/matrices/{dataset}.npz",
    output:
        "<results>/parts/shuffled/{dataset}.csv",
        "<results>/parts/held_out/{dataset}.csv",
        "<results>/parts/signs/{dataset}.csv",
    log:
        "<logs>/pca_controls/{dataset}.log",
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
        "<results>/data/movielens.npz",
    output:
        "<results>/parts/sensitivity.csv",
    log:
        "<logs>/sensitivity.log",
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
        table_files(name for name in TABLES if name.startswith("pca/")),
    output:
        "<results>/parts/overlay.csv",
    log:
        "<logs>/overlay.log",
    params:
        **job("overlay"),
    shell:
        RUN


rule sizes:
    """The data sets' sizes, also by a plain reading of the paper."""
    input:
        expand("<results>/data/{dataset}.npz", dataset=SOURCES),
    output:
        "<results>/parts/sizes.csv",
    log:
        "<logs>/sizes.log",
    params:
        **job("sizes", steps=PCA["preprocess"]),
    shell:
        RUN


rule rounds:
    """The published protocol with no training, and with equal rounds."""
    input:
        "<results>/data/{dataset}.npz",
        "<results>/parts/controlled/{dataset}/seed0_alpha.npz",
        "<results>/parts/published/{dataset}.csv",
    output:
        "<results>/parts/rounds/{dataset}.csv",
    log:
        "<logs>/rounds/{dataset}.log",
    params:
        **job("rounds", seed=SEED, published=KLMAT["published"], constant=CONTROLS["constant"]),
    shell:
        RUN


rule rivals:
    """Exposure-KL, dot-product MF and trivial predictions, under the controlled protocol."""
    input:
        "<results>/data/{dataset}.npz",
    output:
        "<results>/parts/rivals/{dataset}/seed{repeat}.csv",
    log:
        "<logs>/rivals/{dataset}/seed{repeat}.log",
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
        "<results>/parts/skew.csv",
    log:
        "<logs>/skew.log",
    params:
        **job("skew", skew=CONTROLS["skew"]),
    shell:
        RUN
