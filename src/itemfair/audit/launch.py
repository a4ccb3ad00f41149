"""`itemfair audit`: run the workflow on one file in OUT/work, and copy the results up."""

import filecmp
import json
from pathlib import Path
from typing import Any

from itemfair import outputs
from itemfair.audit.settings import AUDIT_FILES, INPUTS
from itemfair.errors import ItemfairError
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
) -> None:
    """Audit an entry of `datasets`. `choices` are laid over the config's section `audit`."""
    work = out.absolute() / "work"
    for file in (Path(dataset[key]) for key in INPUTS if key in dataset):
        if file.resolve() in [(out / name).resolve() for name in AUDIT_FILES]:
            raise ItemfairError(f"The audit would overwrite {file}. Choose another --out.")
    earlier = [out / name for name in AUDIT_FILES if _is_unrecorded_result(out, name)]
    outputs.check_ours(out, AUDIT_FILES, earlier)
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
    outputs.deliver(
        out, {name: (work / _BUILT / name).read_bytes() for name in AUDIT_FILES}, earlier
    )


def _is_unrecorded_result(out: Path, name: str) -> bool:
    """Know an earlier audit's file in a folder that has no record, such as a copy of one."""
    file, built = out / name, out / "work" / _BUILT / name
    if not file.is_file() or outputs.has_record(out):
        return False
    return built.is_file() and filecmp.cmp(file, built, shallow=False)
