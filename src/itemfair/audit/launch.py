"""`itemfair audit`: run the workflow on one file in OUT/work, and copy the results up."""

import json
from pathlib import Path
from typing import Any

from itemfair.audit.settings import AUDIT_FILES, input_files
from itemfair.outputs import Destination
from itemfair.pipeline import integrity
from itemfair.pipeline.folder import lock
from itemfair.pipeline.launch import run_quietly, snakemake
from itemfair.pipeline.settings import read_config
from itemfair.storage import write_text

_BUILT = "results/audit/data"


def audit(
    dataset: dict[str, Any],
    out: Path,
    choices: dict[str, Any],
    *,
    cores: str = "",
    configfile: Path | None = None,
    workflow_profile: str | None = None,
) -> dict[str, Any]:
    """Audit an entry of `datasets`, and return the advice. `choices` go in the section `audit`."""
    work = out.absolute() / "work"
    destination = Destination("audit", out, input_files(dataset).values(), copies=work / _BUILT)
    destination.check(AUDIT_FILES)
    config = read_config(configfile) if configfile else {}
    if isinstance(section := config.get("audit", {}), dict):  # the workflow refuses any other
        config["audit"] = section | choices
    command = snakemake(work, workflow_profile)

    lock(work)
    for file in integrity.damaged(work):
        file.unlink()
    config |= {"datasets": {"data": dataset}, "results": "results"}
    write_text(settings := work / ".snakemake/audit.json", json.dumps(config, default=str))
    command += ["audit", "--configfile", str(settings), *(["--cores", cores] if cores else [])]
    run_quietly(command, "audit")
    destination.deliver({name: (work / _BUILT / name).read_bytes() for name in AUDIT_FILES})
    return json.loads((work / _BUILT / "advice.json").read_bytes())
