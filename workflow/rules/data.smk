# From the GroupLens archives, or synthetic ones, to records and matrices.


rule fetch:
    """Download an archive."""
    output:
        "<results>/downloads/{dataset}.zip",
    log:
        "<logs>/fetch/{dataset}.log",
    priority: 100
    localrule: True  # compute nodes may have no network
    params:
        **job("fetch"),
    shell:
        RUN


rule synthesize:
    """Write a synthetic archive in a real one's format."""
    output:
        "<results>/synthetic/{dataset}.zip",
    log:
        "<logs>/synthesize/{dataset}.log",
    params:
        **job("synthesize", seed=SEED, size=of_dataset(config["synthetic"])),
    shell:
        RUN


rule read:
    """Parse an archive, and check its records' fingerprint."""
    input:
        archive,
    output:
        "<results>/data/{dataset}.npz",
    log:
        "<logs>/read/{dataset}.log",
    priority: 100
    params:
        **job(
            "read",
            verify=not SYNTHETIC,
            local=local_files,
            folder=lambda w: local_files(w) and str(data_dir()),
        ),
    shell:
        RUN


rule preprocess:
    """Cut a data set down to the PCA paper's matrix."""
    input:
        "<results>/data/{dataset}.npz",
    output:
        "<results>/matrices/{dataset}.npz",
    log:
        "<logs>/preprocess/{dataset}.log",
    params:
        **job("preprocess", steps=of_dataset(PCA["preprocess"])),
    shell:
        RUN
