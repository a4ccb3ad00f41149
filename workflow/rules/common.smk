# The checked config, the command that starts a script, and how a run begins and ends.

import atexit
import json
import logging
import os
import sys
import time
from pathlib import Path

from itemfair.errors import ItemfairError
from itemfair.pipeline import folder, settings
from itemfair.pipeline.code import PACKAGE, code_digest, missing_packages, module_file
from itemfair.pipeline.job import logged_errors


def checked(action, *arguments):
    try:
        return action(*arguments)
    except ItemfairError as error:
        refuse(error)


config = checked(settings.resolved, config)

R = Path(config["results"]).as_posix()
SYNTHETIC = config["synthetic"] is not None
AS_IN_PAPERS = settings.is_default(config)
STARTED = time.time()
WORKDIR = Path.cwd()  # Snakemake has left it again by the time that a run is summed up
VERDICTS = Path(f".snakemake/itemfair/verdicts/{STARTED}")  # new, so that every run gives one
# An input of each rule that has no other. Without .snakemake, Snakemake would take any result for
# up to date; this file is then made anew, and so everything is rebuilt.
HISTORY = checked(folder.history, Path(R))

# The nearest folder that exists, since a dry run must make none.
checked(folder.check_writable, next(each for each in (Path(R), *Path(R).parents) if each.exists()))
if (config["check"] or config["accept"]) and not AS_IN_PAPERS:
    refuse("--check and --accept need the real data and the papers' settings. Drop the others.")
os.environ.update(ITEMFAIR_PYTHON=PYTHON, ITEMFAIR_SCRIPTS=str(ROOT / "scripts"))


pathvars:
    results=R,
    logs=f"{R}/logs",
    timings=f"{R}/timings",


wildcard_constraints:
    dataset="[A-Za-z0-9_-]+",
    method="[A-Za-z0-9_.]+",


def script(name, *modules, files=()):
    """Return the command for scripts/NAME.py.

    It holds a digest of the script, of further modules and files that it will load, and of all
    that these import, so that Snakemake reruns the rule when any of them is edited.
    """
    code = code_digest([ROOT / f"scripts/{name}.py", *map(module_file, modules)], files)
    command = (
        f'CODE={code} "$ITEMFAIR_PYTHON" -P -m itemfair.pipeline "$ITEMFAIR_SCRIPTS/{name}.py"'
    )
    return f"{command} --synthetic" if SYNTHETIC else command


def literal(value):
    """Return a param that holds text, as Python in ASCII: any locale can put that in a command."""
    return lambda wildcards: ascii(value(wildcards) if callable(value) else value)


def sum_up_failure():
    """End a failed run with its causes. Unlike `onerror`, this runs if Snakemake itself fails."""
    for line in logged_errors(WORKDIR / R / "logs", STARTED):
        print(line, file=sys.stderr)
    checked(folder.check_writable, WORKDIR / R)


def sum_up_agreement():
    verdicts = [
        json.loads(file.read_bytes()) for file in sorted((WORKDIR / VERDICTS).glob("*.json"))
    ]
    for line in dict.fromkeys(line for verdict in verdicts for line in verdict["lines"]):
        print(line, file=sys.stderr)
    if config["check"] and not verdicts:
        refuse("Nothing was checked: --check needs a named target, such as paper, to complete.")
    if config["check"] and not all(verdict["holds"] for verdict in verdicts):
        refuse("The check failed, for the reasons above.")


if workflow.is_main_process:
    atexit.register(sum_up_agreement)


onstart:
    # The 2025 version's weighted MF is `als` too. An audit speaks of its own methods.
    for method in (
        () if config["datasets"] else sorted({"als", *config["comparison"]["methods"]})
    ):
        for package in missing_packages(method):
            print(
                f"warning: Without {package}, all that uses {method} is left out.",
                file=sys.stderr,
            )
    checked(folder.begin_run, [Path(R), Path("figures")])
    # On a full disk, each line of Snakemake's log would add a traceback.
    logging.raiseExceptions = False
    atexit.register(sum_up_failure)


onsuccess:
    atexit.unregister(sum_up_failure)
