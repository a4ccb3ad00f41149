"""What made a run's results: the code, the machine, and each rule's time and memory."""

import json
import os
import platform
import subprocess
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from shutil import which
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_info

from itemfair.pipeline.code import ROOT
from itemfair.pipeline.job import RECORD

_PACKAGES = "itemfair snakemake numpy scipy pandas numba scikit-learn cvxpy scs matplotlib"


def environment() -> dict[str, str]:
    blas = {
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture', 'generic')})"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    return {
        "Commit": _commit(),
        "Machine": f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores",
        "Python": platform.python_version(),
        "Packages": ", ".join(f"{name} {version(name)}" for name in _PACKAGES.split()),
        "BLAS": ", ".join(sorted(blas)) + "; one thread for each job",
    }


def jobs_behind(files: Iterable[Path], logs: Path) -> list[dict[str, Any]]:
    """Return the records of the jobs that made some files, and their inputs, and so on.

    Each gains `needs`, the rules that made its inputs. Logs of other runs are passed over.
    """
    makers: dict[str, Any] = {}
    for log in sorted(logs.rglob("*.log"), key=lambda file: file.stat().st_mtime_ns):
        last = log.read_text("utf-8").rstrip().rpartition("\n")[2]
        if last.startswith(RECORD):
            record = json.loads(last.removeprefix(RECORD))
            makers |= dict.fromkeys(record["outputs"], record)
    found, waiting = {}, list(map(str, files))
    while waiting:
        if (record := makers.get(waiting.pop())) and record["outputs"][0] not in found:
            needs = {makers[file]["rule"] for file in record["inputs"] if file in makers}
            found[record["outputs"][0]] = record | {"needs": needs}
            waiting += record["inputs"]
    return list(found.values())


def costs(jobs: list[dict[str, Any]]) -> pd.DataFrame:
    rules = pd.DataFrame(jobs, columns=["rule", "seconds", "megabytes"]).groupby("rule")
    columns = {
        "jobs": rules.size(),
        "seconds in all": rules.seconds.sum().round(1),
        "longest job (s)": rules.seconds.max().round(1),
        "peak memory (MB)": rules.megabytes.max(),
    }
    return pd.DataFrame(columns).sort_values("seconds in all", ascending=False).reset_index()


def rule_needs(jobs: list[dict[str, Any]]) -> dict[str, set[str]]:
    """Return the rules that each rule needs."""
    needs: dict[str, set[str]] = {job["rule"]: set() for job in jobs}
    for job in jobs:
        needs[job["rule"]] |= job["needs"]
    return needs


def _commit() -> str:
    if not (ROOT / ".git").exists() or not which("git"):
        return "unknown: not run from a Git checkout"

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(ROOT), *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    edited = git("status", "--porcelain", "--", ".", ":!figures", ":!docs")
    return git("rev-parse", "HEAD") + (", with uncommitted changes" if edited else "")
