# The committed published points, made anew from their sources. Only the target `sources` builds this.

# The program keeps a vector for each movie id up to the largest, in each of its rounds.
PROGRAM_GB = {"movielens_small": 10, "movielens": 2}
SOURCES_FOLDER = literal(data_dir() and str(data_dir()))


rule read_paper:
    """Read every plotted point from the PCA paper's PDF."""
    input:
        history=HISTORY,
    output:
        points="<results>/sources/pca.csv",
    log:
        "<logs>/read_paper.log",
    benchmark:
        "<timings>/read_paper.tsv"
    localrule: True  # compute nodes may have no network
    params:
        run=script("sources/read_paper"),
        folder=SOURCES_FOLDER,
    shell:
        "{params.run} --folder {params.folder:q} --points {output.points:q} --log {log:q}"


rule run_authors_program:
    """Run the KL-Mat author's program, seeded, and keep what it plots."""
    input:
        records="<results>/data/{dataset}.npz",
    output:
        points="<results>/sources/klmat/{dataset}.csv",
    log:
        "<logs>/run_authors_program/{dataset}.log",
    benchmark:
        "<timings>/run_authors_program/{dataset}.tsv"
    resources:
        mem_mb=lambda w: 1000 * PROGRAM_GB[w.dataset] + 1000,
        runtime=60,
    params:
        run=script("sources/run_program"),
        folder=SOURCES_FOLDER,
        gigabytes=lambda w: PROGRAM_GB[w.dataset],
    message:
        "Running the KL-Mat author's own code on {wildcards.dataset}. It needs {params.gigabytes} GB."
    shell:
        "{params.run} --records {input.records:q} --folder {params.folder:q} "
        "--gigabytes {params.gigabytes} --points {output.points:q} --log {log:q}"


rule trace_pca:
    """Compare the points from a source with the committed ones, to the digits that those have."""
    input:
        committed=ROOT / "workflow/pca/published-curves.csv",
        traced=rules.read_paper.output.points,
    output:
        table=table("sources/pca"),
    log:
        "<logs>/trace_pca.log",
    benchmark:
        "<timings>/trace_pca.tsv"
    params:
        run=script("sources/compare"),
        within=1.5e-4,
    shell:
        "{params.run} --committed {input.committed:q} --traced {input.traced:q} "
        "--within {params.within} --table {output.table:q} --log {log:q}"


use rule trace_pca as trace_klmat with:
    input:
        committed=ROOT / "workflow/klmat/published-points.csv",
        traced=expand(rules.run_authors_program.output.points, dataset=RATINGS),
    output:
        table=table("sources/klmat"),
    log:
        "<logs>/trace_klmat.log",
    benchmark:
        "<timings>/trace_klmat.tsv"
    params:
        run=script("sources/compare"),
        within=1e-6,
