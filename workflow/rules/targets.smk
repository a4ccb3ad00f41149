# What each table, figure and target is made of.


def table_parts(wildcards):
    each = {
        "matrix": MATRICES,
        "ratings": RATINGS,
        "method": METHODS,
        "run": [f"{d}/seed{k}" for d in RATINGS for k in range(KLMAT["seeds"][d])],
        "small_seed": range(KLMAT["seeds"]["movielens_small"]),
        "seed": range(KLMAT["seeds"]["movielens"]),
        "check": [f"{d}/rank{rank}" for d in MATRICES for rank in CHECKS["sdp_ranks"][d]],
    }
    return [
        f"{R}/{file}"
        for pattern in TABLES[wildcards.table]["parts"]
        for file in dict.fromkeys(expand(pattern, **each))
    ]


def table_files(names):
    return [f"{R}/figures/{name}.csv" for name in names]


def figure_tables(wildcards):
    return table_files(FIGURES[wildcards.figure].get("tables", [wildcards.figure]))


def plot_module(wildcards):
    file, _ = FIGURES[wildcards.figure]["plot"].rsplit(".", 1)
    return [module_file(f"itemfair.studies.{file}")]


def figure_files(*folders):
    """Return the tables and images under some folders of figures/, or under all."""
    images = [f"{R}/figures/{name}.{kind}" for name in FIGURES for kind in ("png", "pdf")]
    wanted = tuple(f"{R}/figures/{name}" for name in folders or [""])
    return [file for file in (*table_files(TABLES), *images) if file.startswith(wanted)]


def built(name):
    if name == "report":
        return [*figure_files(), f"{R}/report.html", f"{R}/results.md"]
    return figure_files(*(["pca", "klmat"] if name == "paper" else [name]))


def copies(name):
    """Return {built file: its place in the repository} for a target."""
    places = {f: os.path.relpath(f, R) for f in built(name) if f.startswith(f"{R}/figures/")}
    if name == "report" and ROOT.samefile("."):
        places[f"{R}/results.md"] = "docs/results.md"
    return places


def target(name):
    """Return a target's files and, if it may change figures/, the receipt for copying them there."""

    def files(wildcards):
        if not AS_IN_PAPERS:
            return built(name)
        # figures/ is no rule's output, since Snakemake deletes outputs before it makes them anew.
        # So a receipt is withdrawn when the copies no longer match.
        receipt = Path(f"{R}/published/{name}.txt")
        if folder.outdated({Path(a): Path(b) for a, b in copies(name).items()}):
            receipt.unlink(missing_ok=True)
        return [*built(name), receipt]

    return files
