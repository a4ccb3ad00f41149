"""`itemfair audit`: run the workflow on one file in OUT/work, and copy the results up."""

import json
from pathlib import Path
from typing import Any

from itemfair.audit.settings import AUDIT_FILES, input_files
from itemfair.outputs import Destination
from itemfair.pipeline.launch import build_for_file
from itemfair.pipeline.settings import read_config

_BUILT = "results/audit/data"


def audit(
    dataset: dict[str, Any],
    out: Path,
    choices: dict[str, Any],
    configfile: Path | None = None,
    **running: Any,
) -> dict[str, Any]:
    """Audit an entry of `datasets`, and return the advice. `choices` go in the section `audit`."""
    work = out.absolute() / "work"
    destination = Destination("audit", out, input_files(dataset).values(), copies=work / _BUILT)
    destination.check(AUDIT_FILES)
    config = read_config(configfile) if configfile else {}
    if isinstance(section := config.get("audit", {}), dict):  # the workflow refuses any other
        config["audit"] = section | choices
    build_for_file("audit", dataset, work, config, **running)
    destination.deliver({name: (work / _BUILT / name).read_bytes() for name in AUDIT_FILES})
    return json.loads((work / _BUILT / "advice.json").read_bytes())
