# What the paper's pictures look like when the effect should be absent.


rule pca_control:
    """Figure 3 on shuffled columns, on held-out users, or with signs and no weights."""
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
