# The checked config, and the helpers that the rules share.

import json
import sys
import time
from pathlib import Path

from itemfair.data.sources import SOURCES
from itemfair.errors import ItemfairError
from itemfair.pipeline import folder, settings
from itemfair.pipeline.code import PACKAGE, code_digest, module_file

ROOT = Path(workflow.basedir)
STARTED = time.time()


def checked(action, *arguments):
    """Call a function; end the run with its message, and no traceback, if it refuses."""
    try:
        return action(*arguments)
    except ItemfairError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        os._exit(1)


if "ITEMFAIR_AUDIT" in os.environ:
    config["datasets"] = {"data": json.loads(os.environ["ITEMFAIR_AUDIT"])}
checked(settings.validate, config, ROOT / "workflow/schemas/config.schema.yaml")

R = Path(config["results"]).as_posix()
SEED, PCA, SDP, KLMAT = (config[key] for key in ("seed", "pca", "sdp", "klmat"))
CHECKS, CONTROLS, COMPARISON = (config[key] for key in ("checks", "controls", "comparison"))
SYNTHETIC = config["synthetic"] is not None
AS_IN_PAPERS = settings.digest(config) == (ROOT / "config/papers.sha256").read_text().strip()
MATRICES = ["lastfm", "movielens"]
RATINGS = ["movielens_small", "movielens"]
METHODS = ["vanilla", "column_normalized", "item_weighted"]
TARGETS = ["pca", "klmat", "paper", "checks", "report"]
TABLES = settings.read_yaml(ROOT / "workflow/tables.yaml")
FIGURES = settings.read_yaml(ROOT / "workflow/figures.yaml")
if SYNTHETIC:  # the authors' points have nothing to say of synthetic data
    del TABLES["controls/published_curves"], FIGURES["controls/published_curves"]
AUDITS = expand(
    R + "/audit/{name}/{file}", name=config["datasets"], file=["report.html", "metrics.csv"]
)

# A job is one script on one thread: BLAS gives other bytes with other thread counts.
shell.prefix(
    "set -euo pipefail; job() {{ "
    + "".join(f"{name}_NUM_THREADS=1 " for name in ("OMP", "OPENBLAS", "MKL", "NUMBA"))
    + 'VECLIB_MAXIMUM_THREADS=1 "$ITEMFAIR_PYTHON" -P -m itemfair.pipeline.start '
    + '"$ITEMFAIR_SCRIPTS/$1.py" "${{@:2}}"; }}; '
)
os.environ.update(ITEMFAIR_PYTHON=sys.executable, ITEMFAIR_SCRIPTS=str(ROOT / "scripts"))
RUN = (
    "job {params.script} --rule {rule} --settings {params.settings:q} --log {log:q} "
    "--inputs {input:q} --outputs {output:q}"
)


wildcard_constraints:
    dataset="|".join(SOURCES),
    method="[a-z0-9_]+",
    name="[A-Za-z0-9_-]+",
    rank="[0-9]+",
    repeat="[0-9]+",
    sample="full|drop[^/]+",


onstart:
    checked(folder.lock, Path(".snakemake"))
    checked(folder.check_writable, Path(R))
    folder.remove_partial_files([Path(R), Path("figures")])


onerror:
    logs = (file for file in Path(R, "logs").rglob("*.log") if file.stat().st_mtime > STARTED)
    lines = {line for file in logs for line in file.read_text("utf-8").splitlines()}
    print(
        "",
        *sorted(line for line in lines if line.startswith("error: ")),
        sep="\n",
        file=sys.stderr,
    )


def job(script, also=lambda wildcards: [], **values):
    """Return a rule's params: its script, a digest of its code, and its wildcards and settings.

    A setting may be a function of the wildcards, and so is `also`, which names further code files.
    Snakemake reruns a job when any of this changes.
    """

    def resolved(wildcards):
        each = {
            key: value(wildcards) if callable(value) else value for key, value in values.items()
        }
        return json.dumps({**dict(wildcards.items()), **each}, sort_keys=True)

    return {
        "script": script,
        "code": lambda wildcards: code_digest(ROOT / f"scripts/{script}.py", *also(wildcards)),
        "settings": resolved,
    }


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


def source_files(wildcards):
    if SYNTHETIC:
        return f"{R}/synthetic/{wildcards.dataset}.zip"
    if data_dir():
        return SOURCES[wildcards.dataset].find(data_dir())
    return f"{R}/downloads/{wildcards.dataset}.zip"


def stamps(files):
    """Tell files apart from others of the same name, even older ones."""
    return [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]


def local_stamps(wildcards):
    return stamps(source_files(wildcards)) if data_dir() and not SYNTHETIC else None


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
    return shared | {"grid": shared["grid"] | {"rank": ranks}, "fixed": {}}


def own_files(wildcards):
    entry = config["datasets"][wildcards.name]
    return [Path(entry[key]).expanduser() for key in ("path", "names") if key in entry]


# Tables, figures and targets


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
    return [module_file("itemfair.plots." + FIGURES[wildcards.figure]["plot"].split(".")[0])]


def figure_files(*folders):
    """Return the tables and images under some folders of figures/, or under all."""
    files = table_files(TABLES) + [f"{R}/figures/{f}.{e}" for f in FIGURES for e in ("png", "pdf")]
    return [f for f in files if f.startswith(tuple(f"{R}/figures/{d}" for d in folders or [""]))]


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
