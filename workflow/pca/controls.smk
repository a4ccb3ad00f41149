# What the paper's pictures look like when the effect should be absent.

PCA_CONTROLS = {
    "gamma": PCA["gamma"],
    "rank": PCA["robustness"]["rank"],
    "share": config["controls"]["user_share"],
}


rule pca_controls:
    """A matrix, or its signs, scored on fitted users, on shuffled columns and on held-out users."""
    input:
        matrix=MATRIX,
    output:
        summaries="<results>/pca/{cut}/{dataset}/on_{entries}/summaries.csv",
        half_ranks="<results>/pca/{cut}/{dataset}/on_{entries}/half_ranks.csv",
    log:
        "<logs>/pca_controls/{cut}/{dataset}/{entries}.log",
    benchmark:
        "<timings>/pca_controls/{cut}/{dataset}/{entries}.tsv"
    priority: 20
    params:
        run=script("pca/controls"),
        medium=lambda w: MEDIUM if w.cut == PAPERS_CUT else {},
        seed=config["seed"],
        settings=PCA_CONTROLS | {key: config["controls"][key] for key in ("seeds", "splits")},
    shell:
        "{params.run} --values {wildcards.entries} --matrix {input.matrix:q} "
        "--medium {params.medium:q} --seed {params.seed} --settings {params.settings:q} "
        "--summaries {output.summaries:q} --half-ranks {output.half_ranks:q} --log {log:q}"


rule pca_control_tables:
    """Figures 1B, 3 and 4 on held-out users, and Figure 3 on shuffled and on binary data."""
    input:
        summaries=of_shown_cuts("on_values/summaries.csv"),
        half_ranks=of_shown_cuts("on_values/half_ranks.csv"),
    output:
        shuffled=scoped("controls/shuffled"),
        signs=scoped("controls/signs"),
        held_out=scoped("controls/held_out"),
        by_group=scoped("controls/held_out_groups"),
        best_rank=scoped("controls/best_rank"),
        weights=scoped("controls/weights"),
        mean_leads=scoped("controls/mean_leads"),
        half_rank=scoped("controls/held_out_half_rank"),
    log:
        "<logs>/pca_control_tables/{scope}.log",
    benchmark:
        "<timings>/pca_control_tables/{scope}.tsv"
    params:
        run=script("pca/control_tables"),
    shell:
        "{params.run} --summaries {input.summaries:q} --half-ranks {input.half_ranks:q} "
        "--shuffled {output.shuffled:q} --signs {output.signs:q} "
        "--held-out {output.held_out:q} --by-group {output.by_group:q} "
        "--best-rank {output.best_rank:q} --weights {output.weights:q} "
        "--mean-leads {output.mean_leads:q} --half-rank {output.half_rank:q} --log {log:q}"


rule leads:
    """The lead under every combination of choices, and the skew of each matrix."""
    input:
        unpack(lambda w: lead_inputs(w.scope)),
    output:
        table=scoped("leads"),
        skew=scoped("skew"),
    log:
        "<logs>/leads/{scope}.log",
    benchmark:
        "<timings>/leads/{scope}.tsv"
    params:
        run=script("pca/leads"),
    shell:
        "{params.run} --matrices {input.matrices:q} --on-values {input.on_values:q} "
        "--on-signs {input.on_signs:q} --table {output.table:q} --skew {output.skew:q} "
        "--log {log:q}"


use rule leads as paper_leads with:
    input:
        **lead_inputs(PAPERS),
    output:
        table=table("controls/paper_leads"),
        skew="<results>/pca/paper/skew.csv",
    log:
        "<logs>/paper_leads.log",
    benchmark:
        "<timings>/paper_leads.tsv"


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
