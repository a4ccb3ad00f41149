# From a public data set's archive, or a synthetic one, to its records.

from itemfair.datasets.dataset import find_dataset


def data_dir():
    """Return the folder of local data: the one named, or else the one that the last run used."""
    if named := os.environ.get("ITEMFAIR_DATA") or config["data_dir"]:
        return Path(named).expanduser().absolute()
    remembered = Path(R, "data/folder.txt")
    if remembered.is_file() and Path(remembered.read_text("utf-8")).is_dir():
        return Path(remembered.read_text("utf-8"))


def local_copy(wildcards):
    """Describe the user's own copy of a data set, if there is a folder for it.

    It is a param rather than an input: Snakemake would read braces in a path as a wildcard, and
    would not notice a file that is replaced by an older one.
    """
    if SYNTHETIC or not data_dir():
        return {}
    files = find_dataset(wildcards.dataset).find(data_dir())
    stamps = {str(file): [file.stat().st_size, file.stat().st_mtime_ns] for file in files}
    return {"folder": str(data_dir()), "files": stamps}


def archive(wildcards):
    made = f"{R}/{'synthetic' if SYNTHETIC else 'downloads'}/{wildcards.dataset}.zip"
    return [] if local_copy(wildcards) else [made]


def records(*datasets):
    return [f"{R}/data/{dataset}.npz" for dataset in datasets]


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
