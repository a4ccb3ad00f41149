# From a public data set's archive, or a synthetic one, to its records.


include: "data_inputs.smk"


rule fetch:
    """Download an archive."""
    output:
        archive="<results>/downloads/{dataset}.zip",
    log:
        "<logs>/fetch/{dataset}.log",
    benchmark:
        "<timings>/fetch/{dataset}.tsv"
    priority: 100
    localrule: True  # compute nodes may have no network
    params:
        run=lambda w: script("shared/fetch", f"itemfair.datasets.{w.dataset}"),
    shell:
        "{params.run} --dataset {wildcards.dataset} --archive {output.archive:q} --log {log:q}"


rule synthesize:
    """Write a synthetic archive in a real one's format."""
    input:
        history=HISTORY,
    output:
        archive="<results>/synthetic/{dataset}.zip",
    log:
        "<logs>/synthesize/{dataset}.log",
    benchmark:
        "<timings>/synthesize/{dataset}.tsv"
    params:
        run=lambda w: script("shared/synthesize", f"itemfair.datasets.{w.dataset}"),
        seed=config["seed"],
        size=lambda w: config["synthetic"].get(w.dataset, {}),
    shell:
        "{params.run} --dataset {wildcards.dataset} --seed {params.seed} --size {params.size:q} "
        "--archive {output.archive:q} --log {log:q}"


rule read:
    """Parse an archive, and check its records' fingerprint."""
    input:
        archive=archive,
        history=HISTORY,
    output:
        records="<results>/data/{dataset}.npz",
        matrix="<results>/data/{dataset}.matrix.npz",
    log:
        "<logs>/read/{dataset}.log",
    benchmark:
        "<timings>/read/{dataset}.tsv"
    priority: 100
    params:
        run=lambda w: script("shared/read", f"itemfair.datasets.{w.dataset}"),
        local=local_copy,
    shell:
        "{params.run} --dataset {wildcards.dataset} --archive {input.archive:q} "
        "--local {params.local:q} --records {output.records:q} --matrix {output.matrix:q} "
        "--log {log:q}"
