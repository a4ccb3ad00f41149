"""`itemfair replicate`: run the papers' experiments on one file, and copy the results up."""

import json
from pathlib import Path
from typing import Any

from itemfair.outputs import Destination
from itemfair.pipeline.launch import build_for_file
from itemfair.pipeline.settings import read_config, replicated_files

_BUILT = "results/replicate/data"


def replicate(
    dataset: dict[str, Any], out: Path, configfile: Path | None = None, **running: Any
) -> dict[str, Any]:
    """Replicate on an entry of `datasets`, and return the facts of its data."""
    work = out.absolute() / "work"
    inputs = dataset["path"], dataset.get("names"), configfile
    destination = Destination("replicate", out, inputs, copies=work / _BUILT)
    destination.check(every := replicated_files(ratings=True))
    config = read_config(configfile) if configfile else {}
    build_for_file("replicate", dataset, work, config, **running)

    facts = json.loads((work / _BUILT / "facts.json").read_bytes())
    names = replicated_files(ratings=not facts["no_ratings"])
    destination.deliver({name: (work / _BUILT / name).read_bytes() for name in names})
    destination.withdraw(name for name in every if name not in names)  # an earlier run's KL-Mat
    return facts
