"""Starting Snakemake on the workflow that came with this package."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil
from tqdm import tqdm

from itemfair.errors import ItemfairError
from itemfair.pipeline.code import ROOT
from itemfair.pipeline.folder import check_writable, copy_together, lock

AUDIT_FILES = ("report.html", "metrics.csv", "items.csv", "mechanisms.csv")
_SNAKEMAKE = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
_SNAKEMAKE += ["--workflow-profile", str(ROOT / "profiles/default")]  # not one in the user's folder


def reproduce(
    demo: bool, data_dir: Path | None, directory: Path, arguments: Sequence[str]
) -> NoReturn:
    """Become Snakemake, so that a signal to this process reaches the run."""
    check_writable(directory / ".snakemake")
    environment = dict(os.environ)
    if demo:
        environment["ITEMFAIR_DEMO"] = "1"
    if folder := data_dir or environment.get("ITEMFAIR_DATA"):
        environment["ITEMFAIR_DATA"] = str(Path(folder).expanduser().absolute())
    os.execve(sys.executable, [*_SNAKEMAKE, "--directory", str(directory), *arguments], environment)


def audit(dataset: dict[str, Any], out: Path, arguments: Sequence[str]) -> None:
    """Run the `audit` target on one entry of `datasets` in out/work, and copy the results up."""
    work = out.absolute() / "work"
    copies = {work / "results/audit/data" / name: out / name for name in AUDIT_FILES}
    for file in (Path(dataset[key]) for key in ("path", "names") if key in dataset):
        if file.exists() and any(copy.exists() and copy.samefile(file) for copy in copies.values()):
            raise ItemfairError(f"The audit would overwrite {file}. Choose another --out.")
    lock(work)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("ITEMFAIR_")}
    environment["ITEMFAIR_AUDIT"] = json.dumps(dataset)
    _run_quietly([*_SNAKEMAKE, "audit", "--directory", str(work), *arguments], environment)
    copy_together(copies)


def _run_quietly(command: Sequence[str], environment: dict[str, str]) -> None:
    """Show progress and the jobs' warnings; on failure, raise the first job's error."""
    lines = []

    def stop(*_: object) -> NoReturn:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        raise KeyboardInterrupt

    with (
        subprocess.Popen(
            command,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as run,
        tqdm(desc="audit", unit="step", leave=False) as bar,
    ):
        signal.signal(signal.SIGTERM, stop)
        for line in run.stdout or ():
            lines.append(line)
            if steps := re.match(r"(\d+) of (\d+) steps", line):
                bar.total = int(steps[2])
                bar.update(int(steps[1]) - bar.n)
            elif line.startswith("warning: "):
                bar.write(line, file=sys.stderr, end="")
    if run.returncode:
        errors = [line.removeprefix("error: ") for line in lines if line.startswith("error: ")]
        raise ItemfairError(
            errors[0].strip() if errors else "The workflow failed:\n" + "".join(lines[-30:])
        )
