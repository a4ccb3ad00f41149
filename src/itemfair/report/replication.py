"""The replication's report: one HTML page, and a Markdown page for the repository."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from itemfair.datasets.dataset import find_dataset
from itemfair.pipeline.agreement import agreement
from itemfair.report import provenance
from itemfair.report.html import data_uri, render
from itemfair.studies.comparison.leaderboard import leaderboard
from itemfair.tables import read_table


def pages(
    files: Sequence[Path],
    fingerprints: dict[str, str],
    *,
    results: Path,
    config: dict[str, Any],
    studies: dict[str, Any],
    as_in_papers: bool,
) -> tuple[str, str]:
    """Return the HTML and the Markdown. `files` are all of results/figures."""
    folder = results / "figures"
    named = {file: file.relative_to(folder).as_posix() for file in files}
    kinds = {".csv": "text/csv", ".png": "image/png"}
    tables = {name[:-4]: read_table(file) for file, name in named.items() if file.suffix == ".csv"}
    claims, top_n = tables["claims"].fillna(""), tables["comparison/top_n"]
    context = {
        "synthetic": config["synthetic"] is not None,
        "agreement": agreement(folder, files) if as_in_papers else None,
        "config": config,
        "folder": folder,
        "studies": studies,
        "claims": {
            paper: rows.to_dict("records") for paper, rows in claims.groupby("paper", sort=False)
        },
        "tables": tables,
        "uris": {
            n: data_uri(f.read_bytes(), kinds[f.suffix])
            for f, n in named.items()
            if f.suffix in kinds
        },
        "leaderboards": {
            find_dataset(key).title: leaderboard(rows) for key, rows in top_n.groupby("dataset")
        },
        "environment": provenance.environment(),
        "fingerprints": {find_dataset(key).title: each for key, each in fingerprints.items()},
        "settings": yaml.safe_dump(config, default_flow_style=None, width=80),
        "costs": provenance.costs(results / "timings"),
    }
    return render("replication.html", **context), render("results.md", **context)
