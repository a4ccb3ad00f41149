# Figures 1-4 and 6-8 of the Item-Weighted PCA paper's 2025 version.

from itemfair.pipeline.code import missing_packages

REVISED = config["pca2025"]
IN_SAMPLE = {
    "ranks": REVISED["dense_ranks"],
    "gamma": REVISED["gamma"],
    "length": REVISED["list_length"],
}
LIST_FAMILIES = ["closed_forms"] if missing_packages("als") else ["closed_forms", "weighted_mf"]


rule pca2025_prepare:
    """Make the authors' matrices, and split them."""
    input:
        records=records(*REVISED["preprocess"]),
    output:
        wholes=expand("<results>/pca2025/whole/{d}.npz", d=REVISED["preprocess"]),
        trains=expand("<results>/pca2025/train/{d}.npz", d=REVISED["preprocess"]),
        tests=expand("<results>/pca2025/test/{d}.npz", d=REVISED["preprocess"]),
        table=table("pca2025/splits"),
    log:
        "<logs>/pca2025_prepare.log",
    benchmark:
        "<timings>/pca2025_prepare.tsv"
    priority: 100
    params:
        run=script("pca2025/prepare"),
        steps=REVISED["preprocess"],
        share=REVISED["test_share"],
    shell:
        "{params.run} --records {input.records:q} --steps {params.steps:q} --share {params.share} "
        "--wholes {output.wholes:q} --trains {output.trains:q} --tests {output.tests:q} "
        "--table {output.table:q} --log {log:q}"


rule pca2025_mechanisms:
    """Each artist's error and the diagonal of P, at every rank of vanilla PCA."""
    input:
        matrix="<results>/pca2025/whole/lastfm.npz",
    output:
        fig1a=table("pca2025/fig1a_item_error"),
        fig1b=table("pca2025/fig1b_half_rank"),
        fig1c=table("pca2025/fig1c_diagonal"),
    log:
        "<logs>/pca2025_mechanisms.log",
    benchmark:
        "<timings>/pca2025_mechanisms.tsv"
    params:
        run=script("pca2025/mechanisms"),
        artists=REVISED["artists"],
    shell:
        "{params.run} --matrix {input.matrix:q} --artists {params.artists:q} "
        "--fig1a {output.fig1a:q} --fig1b {output.fig1b:q} --fig1c {output.fig1c:q} --log {log:q}"


rule pca2025_in_sample:
    """Specialisation, item precision and Item AUC, by rank and popularity."""
    input:
        trains=rules.pca2025_prepare.output.trains,
    output:
        fig2=table("pca2025/fig2_specialization"),
        fig3=table("pca2025/fig3_in_sample"),
    log:
        "<logs>/pca2025_in_sample.log",
    benchmark:
        "<timings>/pca2025_in_sample.tsv"
    params:
        run=script("pca2025/in_sample"),
        settings=IN_SAMPLE,
    shell:
        "{params.run} --trains {input.trains:q} --settings {params.settings:q} "
        "--fig2 {output.fig2:q} --fig3 {output.fig3:q} --log {log:q}"


rule pca2025_shuffled:
    """Figure 3 on shuffled columns, at every second rank."""
    input:
        trains=rules.pca2025_prepare.output.trains,
    output:
        table=table("pca2025/shuffled"),
    log:
        "<logs>/pca2025_shuffled.log",
    benchmark:
        "<timings>/pca2025_shuffled.tsv"
    params:
        run=script("pca2025/shuffled"),
        settings=IN_SAMPLE | {"ranks": IN_SAMPLE["ranks"][1::2] or IN_SAMPLE["ranks"]},
        seed=config["seed"],
    shell:
        "{params.run} --trains {input.trains:q} --settings {params.settings:q} "
        "--seed {params.seed} --table {output.table:q} --log {log:q}"


rule pca2025_lists:
    """Score the PCAs' and simple baselines' top-N lists, and put intervals on the leads."""
    input:
        train="<results>/pca2025/train/{dataset}.npz",
        test="<results>/pca2025/test/{dataset}.npz",
    output:
        scores="<results>/pca2025/lists/{dataset}/closed_forms.csv",
        leads="<results>/pca2025/lists/{dataset}/leads.csv",
        best_scoring="<results>/pca2025/lists/{dataset}/best_scoring.csv",
    log:
        "<logs>/pca2025_lists/{dataset}.log",
    benchmark:
        "<timings>/pca2025_lists/{dataset}.tsv"
    priority: 20
    params:
        run=script("pca2025/lists"),
        length=REVISED["list_length"],
        settings={key: REVISED[key] for key in ("ranks", "gamma", "ridges")},
    shell:
        "{params.run} --train {input.train:q} --test {input.test:q} --length {params.length} "
        "--settings {params.settings:q} --scores {output.scores:q} --leads {output.leads:q} "
        "--best-scoring {output.best_scoring:q} --log {log:q}"


rule pca2025_weighted_mf:
    """Score weighted MF's top-N lists."""
    input:
        train="<results>/pca2025/train/{dataset}.npz",
        test="<results>/pca2025/test/{dataset}.npz",
    output:
        scores="<results>/pca2025/lists/{dataset}/weighted_mf.csv",
    log:
        "<logs>/pca2025_weighted_mf/{dataset}.log",
    benchmark:
        "<timings>/pca2025_weighted_mf/{dataset}.tsv"
    priority: 20
    params:
        run=script("pca2025/weighted_mf"),
        length=REVISED["list_length"],
        settings=REVISED["weighted_mf"] | {"seed": config["seed"]},
    shell:
        "{params.run} --train {input.train:q} --test {input.test:q} --length {params.length} "
        "--settings {params.settings:q} --scores {output.scores:q} --log {log:q}"


rule pca2025_list_tables:
    """The lists' scores by rank, and beside further baselines."""
    input:
        scores=expand(
            "<results>/pca2025/lists/{dataset}/{family}.csv",
            dataset=REVISED["preprocess"],
            family=LIST_FAMILIES,
        ),
        leads=expand(rules.pca2025_lists.output.leads, dataset=REVISED["preprocess"]),
        scoring=expand(rules.pca2025_lists.output.best_scoring, dataset=REVISED["preprocess"]),
    output:
        fig4=table("pca2025/fig4_held_out"),
        fig6=table("pca2025/fig6_all_metrics"),
        fig7=table("pca2025/fig7_weighted_mf"),
        every=table("pca2025/baselines"),
        leads=table("pca2025/leads"),
        best_scoring=table("pca2025/best_scoring"),
    log:
        "<logs>/pca2025_list_tables.log",
    benchmark:
        "<timings>/pca2025_list_tables.tsv"
    params:
        run=script("pca2025/list_tables"),
    shell:
        "{params.run} --scores {input.scores:q} --each-leads {input.leads:q} "
        "--each-scoring {input.scoring:q} --fig4 {output.fig4:q} --fig6 {output.fig6:q} "
        "--fig7 {output.fig7:q} --every {output.every:q} --leads {output.leads:q} "
        "--best-scoring {output.best_scoring:q} --log {log:q}"


rule pca2025_gamma:
    """Held-out recall and Item AUC against the exponent of the weights."""
    input:
        trains=rules.pca2025_prepare.output.trains,
        tests=rules.pca2025_prepare.output.tests,
    output:
        fig8=table("pca2025/fig8_gamma"),
    log:
        "<logs>/pca2025_gamma.log",
    benchmark:
        "<timings>/pca2025_gamma.tsv"
    params:
        run=script("pca2025/gamma"),
        length=REVISED["list_length"],
        sweep=REVISED["sweep"],
    shell:
        "{params.run} --trains {input.trains:q} --tests {input.tests:q} --length {params.length} "
        "--sweep {params.sweep:q} --fig8 {output.fig8:q} --log {log:q}"


rule pca2025_published_points:
    """Figure 1 and the splits against the authors' stored output."""
    input:
        points=ROOT / "workflow/pca2025/published-points.csv",
        panels=rules.pca2025_mechanisms.output,
        tests=rules.pca2025_prepare.output.tests,
    output:
        table=table("pca2025/published_points"),
    log:
        "<logs>/pca2025_published_points.log",
    benchmark:
        "<timings>/pca2025_published_points.tsv"
    params:
        run=script("pca2025/published_points"),
        window=REVISED["artists"]["window"],
    shell:
        "{params.run} --points {input.points:q} --panels {input.panels:q} --tests {input.tests:q} "
        "--window {params.window} --table {output.table:q} --log {log:q}"
