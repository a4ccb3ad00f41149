# A checkout's Snakefile runs that checkout's code and settings, whichever itemfair is installed.

import os
import sys
from pathlib import Path

HERE = Path(workflow.snakefile).resolve().parents[2]

if (HERE / "src/itemfair").is_dir():
    sys.path.insert(0, str(HERE / "src"))
    others = filter(None, [os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join([str(HERE / "src"), *others]))  # for the jobs

from itemfair.pipeline.code import ROOT


def refuse(message):
    """End the run with one line; Snakemake would put a traceback around an exception."""
    print(f"error: {message}", file=sys.stderr, flush=True)
    os._exit(1)


if (HERE / "Snakefile").is_file() and not ROOT.samefile(HERE):
    refuse(
        f"This Snakefile is in {HERE}, but it would run the code and settings in {ROOT}. "
        "Use a whole checkout, with its src/, and install that with `pip install -e .`."
    )
