"""What made a run's results: the code, the machine, and each rule's time and memory."""

import os
import platform
import subprocess
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from shutil import which

import pandas as pd
from threadpoolctl import threadpool_info

from itemfair.datasets.dataset import find_dataset
from itemfair.pipeline.code import ROOT

_PACKAGES = "snakemake numpy scipy pandas numba scikit-learn cvxpy scs matplotlib"


@dataclass(frozen=True)
class Provenance:
    environment: dict[str, str]
    fingerprints: dict[str, str]
    costs: pd.DataFrame


def of_run(results: Path, fingerprints: dict[str, str]) -> Provenance:
    titled = {find_dataset(key).title: each for key, each in fingerprints.items()}
    return Provenance(_environment(), titled, costs(results / "timings"))


def _environment() -> dict[str, str]:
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


def costs(timings: Path) -> pd.DataFrame:
    """Sum up Snakemake's benchmark files, which are named RULE.tsv or RULE/JOB.tsv."""
    jobs = pd.DataFrame(
        {"rule": file.relative_to(timings).parts[0].removesuffix(".tsv")}
        | pd.read_csv(file, sep="\t", na_values="-").iloc[0].to_dict()
        for file in timings.rglob("*.tsv")
    ).reindex(columns=["rule", "s", "max_rss"])
    rules = jobs.groupby("rule")
    columns = {
        "jobs": rules.size(),
        "seconds in all": rules.s.sum().round(1),
        "longest job (s)": rules.s.max().round(1),
        "peak memory (MB)": rules.max_rss.max().round(),
    }
    return pd.DataFrame(columns).sort_values("seconds in all", ascending=False).reset_index()


def _commit() -> str:
    if not (ROOT / ".git").exists() or not which("git"):
        return "unknown: not run from a Git checkout"

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(ROOT), *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    edited = git("status", "--porcelain", "--", ".", ":!figures", ":!docs")
    return git("rev-parse", "HEAD") + (", with uncommitted changes" if edited else "")
