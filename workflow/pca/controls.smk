# What the paper's pictures look like when the effect should be absent.

PCA_CONTROLS = {
    "gamma": PCA["gamma"],
    "rank": PCA["robustness"]["rank"],
    "share": config["controls"]["user_share"],
}


rule pca_controls:
    """Figures 1B, 3 and 4 on held-out users, and Figure 3 on shuffled and on binary data."""
    input:
        matrices=rules.preprocess.output.matrices,
    output:
        shuffled=table("controls/shuffled"),
        signs=table("controls/signs"),
        held_out=table("controls/held_out"),
        by_group=table("controls/held_out_groups"),
        best_rank=table("controls/best_rank"),
        weights=table("controls/weights"),
        mean_leads=table("controls/mean_leads"),
        half_rank=table("controls/held_out_half_rank"),
    log:
        "<logs>/pca_controls.log",
    benchmark:
        "<timings>/pca_controls.tsv"
    priority: 20
    params:
        run=script("pca/controls"),
        medium=PCA["medium_popularity"],
        seed=config["seed"],
        settings=PCA_CONTROLS | {key: config["controls"][key] for key in ("seeds", "splits")},
    shell:
        "{params.run} --matrices {input.matrices:q} --medium {params.medium:q} --seed {params.seed} "
        "--settings {params.settings:q} --shuffled {output.shuffled:q} --signs {output.signs:q} "
        "--held-out {output.held_out:q} --by-group {output.by_group:q} "
        "--best-rank {output.best_rank:q} --weights {output.weights:q} "
        "--mean-leads {output.mean_leads:q} --half-rank {output.half_rank:q} --log {log:q}"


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
        seeds=config["controls"]["seeds"],
        settings=PCA_CONTROLS,
    shell:
        "{params.run} --records {input.records:q} --steps {params.steps:q} --seed {params.seed} "
        "--seeds {params.seeds:q} --settings {params.settings:q} --table {output.table:q} --log {log:q}"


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
