"""Starting Snakemake on the workflow that came with this package."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from itemfair.errors import ItemfairError
from itemfair.pipeline import SNAKEFILE, integrity
from itemfair.pipeline.code import ROOT
from itemfair.pipeline.folder import check_writable, lock
from itemfair.pipeline.settings import read_config
from itemfair.storage import write_text

# Runs a command, and kills its process group once standard input closes, as when we die.
_WATCHED = '{ cat; kill -KILL 0; } <&0 >/dev/null 2>&1 & exec "$@" </dev/null'


def snakemake(
    directory: Path, profile: str | None, configs: Sequence[Path] = (), values: Sequence[str] = ()
) -> list[str]:
    """Return the start of a command line, having checked what Snakemake would not explain."""
    for file in configs:
        read_config(file)
    found = _find_profile(profile or "default")
    check_writable(directory / ".snakemake")
    return [
        *(sys.executable, "-P", "-m", "snakemake"),
        *(["--configfile", *map(str, configs)] if configs else []),
        *(["--config", *values] if values else []),
        *("--snakefile", SNAKEFILE, "--workflow-profile", found),
        *("--directory", str(directory)),
    ]


def require_own_checkout(directory: Path) -> None:
    """Refuse to work in a checkout with another copy's code, which would pass over every edit."""
    is_checkout = (directory / "Snakefile").is_file() and (directory / "src/itemfair").is_dir()
    if is_checkout and not directory.samefile(ROOT):
        raise ItemfairError(
            f"{directory.absolute()} is a checkout, but this command would run the code and "
            f"settings in {ROOT}. Run scripts/reproduce there, or install the checkout with "
            "`pip install -e .`."
        )


def build_for_file(
    target: str,
    dataset: dict[str, Any],
    work: Path,
    config: dict[str, Any],
    *,
    cores: str = "",
    workflow_profile: str | None = None,
) -> None:
    """Build a target in a folder of its own, for one entry of `datasets`, which is named `data`."""
    command = snakemake(work, workflow_profile)
    lock(work)
    for file in integrity.damaged(work):
        file.unlink()
    config = config | {"datasets": {"data": dataset}, "results": "results"}
    write_text(settings := work / f".snakemake/{target}.json", json.dumps(config, default=str))
    command += [target, "--configfile", str(settings), *(["--cores", cores] if cores else [])]
    run_quietly(command, target)


def run_quietly(command: Sequence[str], title: str) -> None:
    """Show progress and the jobs' warnings; on failure, raise the first job's error."""
    lines = []
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        subprocess.Popen(
            ["bash", "-c", _WATCHED, "-", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
        ) as run,
        tqdm(desc=title, unit="step", leave=False) as bar,
    ):
        for line in run.stdout or ():
            lines.append(line)
            if steps := re.match(r"(\d+) of (\d+) steps", line):
                bar.total = int(steps[2])
                bar.update(int(steps[1]) - bar.n)
            elif total := re.match(r"total +(\d+)", line):
                bar.total = int(total[1])
            elif begun := re.match(r"Job \d+: (.*)", line):  # a rule's `message`
                bar.set_postfix_str(begun[1])
            elif line.startswith("warning: "):
                bar.write(line, file=sys.stderr, end="")
        run.wait()
    if run.returncode:
        errors = [line.removeprefix("error: ") for line in lines if line.startswith("error: ")]
        raise ItemfairError(
            errors[0].strip() if errors else "The workflow failed:\n" + "".join(lines[-30:])
        )


def _find_profile(name: str) -> str:
    """Snakemake would pass over a profile that it cannot find, and run on this machine."""
    if name == "none":
        return name
    ours = [ROOT / "profiles" / name] if os.sep not in name else []
    for place in *ours, Path(name), Path("profiles", name):
        if place.is_file() or any(place.glob("config*.yaml")) or any(place.glob("profile*.yaml")):
            return str(place.absolute())
    raise ItemfairError(
        f"There is no workflow profile {name!r}, so nothing was run. Name 'slurm', or a folder "
        "that holds a config.yaml."
    )
