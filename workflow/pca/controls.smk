# What the paper's pictures look like when the effect should be absent.


rule pca_control:
    """Figure 3 on shuffled columns, on held-out users, or on binary data."""
    input:
        matrices=rules.preprocess.output.matrices,
    output:
        table=table("controls/{control}"),
    log:
        "<logs>/pca_control/{control}.log",
    benchmark:
        "<timings>/pca_control/{control}.tsv"
    wildcard_constraints:
        control="shuffled|held_out|signs",
    priority: 20
    params:
        run=script("pca/control"),
        seed=config["seed"],
        gamma=PCA["gamma"],
        seeds=config["controls"]["seeds"],
        share=config["controls"]["user_share"],
    shell:
        "{params.run} --control {wildcards.control} --matrices {input.matrices:q} "
        "--seed {params.seed} --gamma={params.gamma} --seeds {params.seeds:q} "
        "--share {params.share} --table {output.table:q} --log {log:q}"


rule new_users:
    """Figure 4 on held-out users, each method at its best rank, and the ablation of the weights."""
    input:
        matrices=rules.preprocess.output.matrices,
    output:
        by_group=table("controls/held_out_groups"),
        best_rank=table("controls/best_rank"),
        weights=table("controls/weights"),
    log:
        "<logs>/new_users.log",
    benchmark:
        "<timings>/new_users.tsv"
    params:
        run=script("pca/new_users"),
        medium=PCA["medium_popularity"],
        seed=config["seed"],
        splits=config["controls"]["splits"],
        settings={
            "gamma": PCA["gamma"],
            "share": config["controls"]["user_share"],
            "rank": PCA["robustness"]["rank"],
        },
    shell:
        "{params.run} --matrices {input.matrices:q} --medium {params.medium:q} --seed {params.seed} "
        "--splits {params.splits} --settings {params.settings:q} --by-group {output.by_group:q} "
        "--best-rank {output.best_rank:q} --weights {output.weights:q} --log {log:q}"


rule sensitivity:
    """MovieLens under other tie rules, and on a sample of users."""
    input:
        records=records("movielens"),
    output:
        table=table("controls/sensitivity"),
    log:
        "<logs>/sensitivity.log",
    benchmark:
        "<timings>/sensitivity.tsv"
    priority: 20
    params:
        run=script("pca/sensitivity"),
        steps=PCA["preprocess"]["movielens"],
        seed=config["seed"],
        gamma=PCA["gamma"],
        seeds=config["controls"]["seeds"],
        share=config["controls"]["user_share"],
    shell:
        "{params.run} --records {input.records:q} --steps {params.steps:q} --seed {params.seed} "
        "--gamma={params.gamma} --seeds {params.seeds:q} --share {params.share} "
        "--table {output.table:q} --log {log:q}"


rule sizes:
    """The data sets' sizes, also by a plain reading of the paper."""
    input:
        records=records(*MATRICES, "movielens_small"),
    output:
        table=table("controls/sizes"),
    log:
        "<logs>/sizes.log",
    benchmark:
        "<timings>/sizes.tsv"
    params:
        run=script("pca/sizes"),
        steps=PCA["preprocess"],
    shell:
        "{params.run} --records {input.records:q} --steps {params.steps:q} "
        "--table {output.table:q} --log {log:q}"
