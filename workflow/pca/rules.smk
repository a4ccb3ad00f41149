# Figures 1-7 of the Item-Weighted PCA paper.


include: "inputs.smk"


rule preprocess:
    """Cut the data sets down to the paper's matrices."""
    input:
        records=records(*MATRICES),
    output:
        matrices=expand("<results>/pca/matrices/{dataset}.npz", dataset=MATRICES),
    log:
        "<logs>/preprocess.log",
    benchmark:
        "<timings>/preprocess.tsv"
    priority: 100
    params:
        run=script("pca/preprocess"),
        steps=PCA["preprocess"],
    shell:
        "{params.run} --records {input.records:q} --steps {params.steps:q} "
        "--matrices {output.matrices:q} --log {log:q}"


rule fit:
    """Fit each method at every rank, with its certificate."""
    input:
        matrix="<results>/pca/matrices/{dataset}.npz",
    output:
        fits=expand("<results>/pca/fits/{{dataset}}/{method}.npz", method=PCAS),
        certificate="<results>/pca/fits/{dataset}_certificate.csv",
    log:
        "<logs>/fit/{dataset}.log",
    benchmark:
        "<timings>/fit/{dataset}.tsv"
    params:
        run=script("pca/fit"),
        gamma=PCA["gamma"],
    shell:
        "{params.run} --matrix {input.matrix:q} --gamma={params.gamma} --fits {output.fits:q} "
        "--certificate {output.certificate:q} --log {log:q}"


rule solve_sdp:
    """Solve the paper's SDP at one rank, on the full matrix or on a thinned one."""
    input:
        matrix="<results>/pca/matrices/{dataset}.npz",
    output:
        fit="<results>/pca/sdp/{dataset}/shuffle{shuffle}_alpha{alpha}_rank{rank}.npz",
        certificate="<results>/pca/sdp/{dataset}/shuffle{shuffle}_alpha{alpha}_rank{rank}_certificate.csv",
    log:
        "<logs>/solve_sdp/{dataset}/{shuffle}_{alpha}_{rank}.log",
    benchmark:
        "<timings>/solve_sdp/{dataset}/{shuffle}_{alpha}_{rank}.tsv"
    params:
        run=script("pca/solve_sdp"),
        seed=config["seed"],
        gamma=PCA["gamma"],
        sdp={key: value for key, value in SDP.items() if key != "ranks"},
    shell:
        "{params.run} --rank {wildcards.rank} --shuffle {wildcards.shuffle} "
        "--alpha {wildcards.alpha} --matrix {input.matrix:q} --seed {params.seed} "
        "--gamma={params.gamma} --sdp {params.sdp:q} --fit {output.fit:q} "
        "--certificate {output.certificate:q} --log {log:q}"


rule evaluate:
    """Each item's error, the diagonal of P and Item AUC, by rank and popularity."""
    input:
        matrices=rules.preprocess.output.matrices,
        fits=expand("<results>/pca/fits/{d}/{m}.npz", d=MATRICES, m=PCAS[:2] if BY_SDP else PCAS)
        + sdp_fits([0]),
    output:
        fig1a=table("pca/fig1a_item_error"),
        fig1b=table("pca/fig1b_half_rank"),
        fig1c=table("pca/fig1c_diagonal"),
        fig2=table("pca/fig2_specialization"),
        fig3=table("pca/fig3_auc"),
        fig4=table("pca/fig4_auc_by_popularity"),
    log:
        "<logs>/evaluate.log",
    benchmark:
        "<timings>/evaluate.tsv"
    params:
        run=script("pca/evaluate"),
        medium=PCA["medium_popularity"],
        figure2_cuts=PCA["figure2_cuts"],
        artists=PCA["artists"],
    shell:
        "{params.run} --matrices {input.matrices:q} --fits {input.fits:q} "
        "--medium {params.medium:q} --figure2-cuts {params.figure2_cuts:q} "
        "--artists {params.artists:q} --fig1a {output.fig1a:q} --fig1b {output.fig1b:q} "
        "--fig1c {output.fig1c:q} --fig2 {output.fig2:q} --fig3 {output.fig3:q} "
        "--fig4 {output.fig4:q} --log {log:q}"


rule missing_data:
    """Item AUC when entries are dropped before fitting."""
    input:
        matrices=rules.preprocess.output.matrices,
        sdp_fits=sdp_fits(PCA["robustness"]["alphas"], PCA["robustness"]["shuffles"]),
    output:
        fig5=table("pca/fig5_missing_data"),
        fig7=table("pca/fig7_missing_data_by_rank"),
        certificate="<results>/pca/missing_data_certificate.csv",
    log:
        "<logs>/missing_data.log",
    benchmark:
        "<timings>/missing_data.tsv"
    priority: 20
    params:
        run=script("pca/missing_data"),
        seed=config["seed"],
        gamma=PCA["gamma"],
        settings=PCA["robustness"],
    shell:
        "{params.run} --matrices {input.matrices:q} --sdp-fits {input.sdp_fits:q} "
        "--seed {params.seed} --gamma={params.gamma} --settings {params.settings:q} "
        "--fig5 {output.fig5:q} --fig7 {output.fig7:q} --certificate {output.certificate:q} "
        "--log {log:q}"


rule bernoulli:
    """The smallest singular value of random binary matrices."""
    input:
        history=HISTORY,
    output:
        fig6=table("pca/fig6_singular_value"),
    log:
        "<logs>/bernoulli.log",
    benchmark:
        "<timings>/bernoulli.tsv"
    params:
        run=script("pca/bernoulli"),
        seed=config["seed"],
        sizes=PCA["bernoulli"],
    shell:
        "{params.run} --seed {params.seed} --sizes {params.sizes:q} --fig6 {output.fig6:q} "
        "--log {log:q}"


rule published_points:
    """Our curves against every point that the paper plots."""
    input:
        points=ROOT / "workflow/pca/published-curves.csv",
        tables=table_files(name for name in OUTPUTS["pca"]["tables"] if name.startswith("pca/")),
    output:
        table=table("controls/published_curves"),
    log:
        "<logs>/published_points.log",
    benchmark:
        "<timings>/published_points.tsv"
    params:
        run=script("pca/published_points"),
    shell:
        "{params.run} --points {input.points:q} --tables {input.tables:q} "
        "--table {output.table:q} --log {log:q}"


include: "controls.smk"
include: "checks.smk"
