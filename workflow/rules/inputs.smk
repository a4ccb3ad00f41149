# The files and settings of each job, as functions of its wildcards.


def of_dataset(choices):
    return lambda wildcards: choices[wildcards.dataset]


def gamma_of_method(wildcards):
    return PCA["gamma"] if wildcards.method == "item_weighted" else 0


# Data


def data_dir():
    """Return the folder of local data: the one named, or else the one that the last run used."""
    if named := os.environ.get("ITEMFAIR_DATA") or config["data_dir"]:
        return Path(named).expanduser().absolute()
    remembered = Path(R, "data/folder.txt")
    if remembered.is_file() and Path(remembered.read_text("utf-8")).is_dir():
        return Path(remembered.read_text("utf-8"))


def local_files(wildcards):
    """Return the user's own copy of a data set, or None if it is to be downloaded or made up."""
    if data_dir() and not SYNTHETIC:
        return stamped(SOURCES[wildcards.dataset].find(data_dir()))


def archive(wildcards):
    if local_files(wildcards) is not None:
        return []
    return f"{R}/{'synthetic' if SYNTHETIC else 'downloads'}/{wildcards.dataset}.zip"


def stamped(files):
    """Return [path, size, time] for each of a user's files.

    They are settings rather than inputs: Snakemake would read braces in a path as a wildcard, and
    would not notice a file that is replaced by an older one.
    """
    for file in files:
        if not file.is_file():
            refuse(f"There is no file {file}. Check its path.")
    return [[str(file), file.stat().st_size, file.stat().st_mtime_ns] for file in files]


# The PCA paper


def by_sdp(wildcards):
    return PCA["solver"] == "sdp" and wildcards.method == "item_weighted"


def sdp_ranks():
    return sorted({*SDP["ranks"], PCA["robustness"]["rank"]})


def fits(wildcards):
    if by_sdp(wildcards):
        return [f"{R}/fits/{wildcards.dataset}/sdp/full/rank{rank}.npz" for rank in sdp_ranks()]
    return f"{R}/fits/{wildcards.dataset}/{wildcards.method}.npz"


def thinned_fits(wildcards):
    """The SDP's fits for Figures 5 and 7. Eigendecompositions are too quick to be jobs."""
    return [
        f"{R}/fits/{wildcards.dataset}/sdp/{f'drop{alpha}-{shuffle}' if alpha else 'full'}/rank{rank}.npz"
        for shuffle in range(PCA["robustness"]["shuffles"])
        for alpha in PCA["robustness"]["alphas"]
        for rank in sdp_ranks()
        if by_sdp(wildcards)
    ]


# The comparison and the audits


def contest_data(wildcards):
    if wildcards.contest.startswith("audit/"):
        return f"{R}/{wildcards.contest}/data.npz"
    return f"{R}/data/{wildcards.contest.removeprefix('comparison/')}.npz"


def contest_settings(wildcards):
    shared = {key: value for key, value in COMPARISON.items() if key != "methods"}
    if not wildcards.contest.startswith("audit/"):
        return shared
    own = config["datasets"][wildcards.contest.removeprefix("audit/")]
    ranks = sorted(own.get("ranks", shared["grid"]["rank"]))
    return shared | {
        "grid": shared["grid"] | {"rank": ranks},
        "fixed": {},
        "keep_ranks": "ranks" in own,
    }


def own_files(wildcards):
    entry = config["datasets"][wildcards.name]
    return stamped([Path(entry[key]).expanduser() for key in ("path", "names") if key in entry])


def unpacked_mb(wildcards):
    """Guess the size of a user's file as plain text."""
    path, size, _ = own_files(wildcards)[0]
    return size * (5 if path.lower().endswith((".gz", ".parquet", ".pq")) else 1) // 10**6
