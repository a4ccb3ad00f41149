# The checked config, and how a rule runs its script.

import atexit
import json
import logging
import sys
import time
from pathlib import Path

from itemfair.datasets.sources import SOURCES
from itemfair.errors import ItemfairError
from itemfair.pipeline import folder, preloader, settings
from itemfair.pipeline.code import PACKAGE, code_digest, module_file
from itemfair.pipeline.job import logged_errors

ROOT = Path(workflow.basedir)
STARTED = time.time()


def refuse(message):
    """End the run with one line; Snakemake would put a traceback around an exception."""
    print(f"error: {message}", file=sys.stderr, flush=True)
    os._exit(1)


def checked(action, *arguments):
    try:
        return action(*arguments)
    except ItemfairError as error:
        refuse(error)


if entry := os.environ.get("ITEMFAIR_AUDIT"):  # set by `itemfair audit`
    config.update(datasets={"data": json.loads(entry)}, results="results")
checked(settings.validate, config, ROOT / "workflow/schemas/config.schema.yaml")

R = Path(config["results"]).as_posix()
checked(folder.check_writable, Path(R))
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
    "<results>/audit/{name}/{file}", name=config["datasets"], file=["report.html", "metrics.csv"]
)

# A job is one script on one thread.
shell.prefix(
    "set -euo pipefail; job() {{ "
    + "".join(f"{name}={value} " for name, value in preloader.ONE_THREAD.items())
    + 'ITEMFAIR_PARENT=$PPID "$ITEMFAIR_PYTHON" -P -m itemfair.pipeline.start '
    + '"$ITEMFAIR_SCRIPTS/$1.py" "${{@:2}}"; }}; '
)
os.environ.update(ITEMFAIR_PYTHON=sys.executable, ITEMFAIR_SCRIPTS=str(ROOT / "scripts"))
RUN = (
    "job {params.script} --label {params.label} --settings {params.settings:q} --log {log:q} "
    "--inputs {input:q} --outputs {output:q}"
)


pathvars:
    results=R,
    logs=f"{R}/logs",


wildcard_constraints:
    dataset="|".join(SOURCES),
    method="[a-z0-9_]+",
    name="[A-Za-z0-9_-]+",
    rank="[0-9]+",
    repeat="[0-9]+",
    sample="full|drop[^/]+",


def sum_up_failure():
    """End a failed run with its causes. Unlike `onerror`, this runs if Snakemake itself fails."""
    for line in logged_errors(Path(R, "logs"), STARTED):
        print(line, file=sys.stderr)
    checked(folder.check_writable, Path(R))


onstart:
    checked(folder.begin_run, [Path(R), Path("figures")])
    preloader.launch()
    # On a full disk, each line of Snakemake's log would add a traceback.
    logging.raiseExceptions = False
    atexit.register(sum_up_failure)


onsuccess:
    atexit.unregister(sum_up_failure)


def job(script, also=lambda wildcards: [], label=None, **values):
    """Return a rule's params: its script, a digest of its code, and its wildcards and settings.

    A setting may be a function of the wildcards, and so is `also`, which names further code files.
    Snakemake reruns a job when any of this changes. `label` is the rule's name, if not the script's.
    """

    def resolved(wildcards):
        each = {
            key: value(wildcards) if callable(value) else value for key, value in values.items()
        }
        return json.dumps({**dict(wildcards.items()), **each}, sort_keys=True)

    return {
        "script": script,
        "label": label or script,
        "code": lambda wildcards: code_digest(ROOT / f"scripts/{script}.py", *also(wildcards)),
        "settings": resolved,
    }
