# Figures 1-7 of the Item-Weighted PCA paper.


include: "inputs.smk"


rule preprocess:
    """Cut a data set down to the paper's own matrix."""
    input:
        records="<results>/data/{dataset}.npz",
    output:
        matrix="<results>/pca/paper/{dataset}/matrix.npz",
    log:
        "<logs>/preprocess/{dataset}.log",
    benchmark:
        "<timings>/preprocess/{dataset}.tsv"
    priority: 100
    params:
        run=script("pca/preprocess"),
        steps=lambda w: PCA["preprocess"][w.dataset],
    shell:
        "{params.run} --dataset {wildcards.dataset} --records {input.records:q} "
        "--steps {params.steps:q} --matrix {output.matrix:q} --log {log:q}"


rule cut:
    """Cut any data set down to a matrix of about that size."""
    input:
        records=lambda w: records_of(w.dataset),
    output:
        matrix="<results>/pca/{cut}/{dataset}/matrix.npz",
    log:
        "<logs>/cut/{cut}/{dataset}.log",
    benchmark:
        "<timings>/cut/{cut}/{dataset}.tsv"
    wildcard_constraints:
        cut="|".join(CUTS),
    priority: 100
    params:
        run=script("pca/cut"),
        binary=lambda w: is_binary(w.dataset),
        size=lambda w: cut_size(w.dataset),
    shell:
        "{params.run} --dataset {wildcards.dataset} --name {wildcards.cut} "
        "--records {input.records:q} --binary {params.binary} --size {params.size:q} "
        "--matrix {output.matrix:q} --log {log:q}"


rule fit:
    """Fit each method at every rank, with its certificate."""
    input:
        matrix=MATRIX,
    output:
        fits=expand("<results>/pca/{{cut}}/{{dataset}}/fits/{method}.npz", method=PCAS),
        certificate="<results>/pca/{cut}/{dataset}/fits/certificate.csv",
    log:
        "<logs>/fit/{cut}/{dataset}.log",
    benchmark:
        "<timings>/fit/{cut}/{dataset}.tsv"
    params:
        run=script("pca/fit"),
        gamma=PCA["gamma"],
    shell:
        "{params.run} --matrix {input.matrix:q} --gamma={params.gamma} --fits {output.fits:q} "
        "--certificate {output.certificate:q} --log {log:q}"


rule solve_sdp:
    """Solve the paper's SDP at one rank, on one of its matrices, full or thinned."""
    input:
        matrix="<results>/pca/paper/{dataset}/matrix.npz",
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
        matrices=of_shown_cuts("matrix.npz"),
        fits=full_fits,
    output:
        fig1a=scoped("pca/fig1a_item_error"),
        fig1b=scoped("pca/fig1b_half_rank"),
        fig1c=scoped("pca/fig1c_diagonal"),
        fig2=scoped("pca/fig2_specialization"),
        fig3=scoped("pca/fig3_auc"),
        fig4=scoped("pca/fig4_auc_by_popularity"),
    log:
        "<logs>/evaluate/{scope}.log",
    benchmark:
        "<timings>/evaluate/{scope}.tsv"
    params:
        run=script("pca/evaluate"),
        medium=lambda w: MEDIUM if w.scope == PAPERS else {},
        figure2_medium=lambda w: FIGURE2_MEDIUM if w.scope == PAPERS else {},
        artists=literal(PCA["artists"]),
    shell:
        "{params.run} --matrices {input.matrices:q} --fits {input.fits:q} "
        "--medium {params.medium:q} --figure2-medium {params.figure2_medium:q} "
        "--artists {params.artists:q} --fig1a {output.fig1a:q} --fig1b {output.fig1b:q} "
        "--fig1c {output.fig1c:q} --fig2 {output.fig2:q} --fig3 {output.fig3:q} "
        "--fig4 {output.fig4:q} --log {log:q}"


rule missing_data:
    """One method's Item AUC when entries are dropped before fitting."""
    input:
        matrix=MATRIX,
        sdp_fits=lambda w: sdp_fits(w.cut, w.dataset, w.method, thinned=True),
    output:
        scores="<results>/pca/{cut}/{dataset}/missing_data/{method}.csv",
    log:
        "<logs>/missing_data/{cut}/{dataset}/{method}.log",
    benchmark:
        "<timings>/missing_data/{cut}/{dataset}/{method}.tsv"
    priority: 20
    params:
        run=script("pca/missing_data"),
        seed=config["seed"],
        gamma=PCA["gamma"],
        settings=PCA["robustness"],
    shell:
        "{params.run} --method {wildcards.method} --matrix {input.matrix:q} "
        "--sdp-fits {input.sdp_fits:q} --seed {params.seed} --gamma={params.gamma} "
        "--settings {params.settings:q} --scores {output.scores:q} --log {log:q}"


rule missing_data_tables:
    """The same by the share dropped, and by rank."""
    input:
        scores=of_shown_cuts(*(f"missing_data/{method}.csv" for method in PCAS)),
    output:
        fig5=scoped("pca/fig5_missing_data"),
        fig7=scoped("pca/fig7_missing_data_by_rank"),
    log:
        "<logs>/missing_data_tables/{scope}.log",
    benchmark:
        "<timings>/missing_data_tables/{scope}.tsv"
    params:
        run=script("pca/missing_data_tables"),
    shell:
        "{params.run} --scores {input.scores:q} --fig5 {output.fig5:q} --fig7 {output.fig7:q} "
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
    priority: 10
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
