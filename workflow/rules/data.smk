# From the GroupLens archives, or synthetic ones, to records and matrices.


rule fetch:
    """Download an archive."""
    output:
        R + "/downloads/{dataset}.zip",
    log:
        R + "/logs/fetch/{dataset}.log",
    priority: 100
    params:
        **job("fetch"),
    shell:
        RUN


rule synthesize:
    """Write a synthetic archive in a real one's format."""
    output:
        R + "/synthetic/{dataset}.zip",
    log:
        R + "/logs/synthesize/{dataset}.log",
    params:
        **job("synthesize", seed=SEED, size=of_dataset(config["synthetic"])),
    shell:
        RUN


rule read:
    """Parse an archive, and check its records' fingerprint."""
    input:
        source_files,
    output:
        R + "/data/{dataset}.npz",
    log:
        R + "/logs/read/{dataset}.log",
    priority: 100
    params:
        **job(
            "read",
            verify=not SYNTHETIC,
            stamps=local_stamps,
            folder=lambda w: None if SYNTHETIC or not data_dir() else str(data_dir()),
        ),
    shell:
        RUN


rule preprocess:
    """Cut a data set down to the PCA paper's matrix."""
    input:
        R + "/data/{dataset}.npz",
    output:
        R + "/matrices/{dataset}.npz",
    log:
        R + "/logs/preprocess/{dataset}.log",
    params:
        **job("preprocess", steps=of_dataset(PCA["preprocess"])),
    shell:
        RUN
