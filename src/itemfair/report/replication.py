"""The replication's report: one HTML page, and a Markdown page for the repository."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from itemfair import style
from itemfair.report import dag, provenance
from itemfair.report.html import data_uri, render, svg_uri
from itemfair.studies.comparison.leaderboard import leaderboard
from itemfair.tables import read_table

_SECTIONS = {
    "pca": "Figures of the PCA paper",
    "klmat": "Figures of the KL-Mat paper",
    "controls": "Controls",
    "comparison": "All methods on one task",
    "checks": "Checks of the solver and the theorems",
}
_PAPERS = {"pca": "Item-Weighted PCA", "klmat": "KL-Mat"}
_VERDICTS = ["reproduced", "partly", "not reproduced"]


def pages(
    files: Sequence[Path],
    fingerprints: dict[str, str],
    *,
    config: dict[str, Any],
    figures: list[tuple[str, dict[str, Any]]],
    as_in_papers: bool,
) -> tuple[str, str]:
    """Return the HTML and the Markdown. `files` include all of results/figures."""
    results = Path(config["results"])
    folder = results / "figures"
    tables = {
        file.relative_to(folder).with_suffix("").as_posix(): {
            "rows": read_table(file),
            "uri": data_uri(file.read_bytes(), "text/csv"),
        }
        for file in files
        if file.suffix == ".csv"
    }
    claims, top_n = tables["claims"]["rows"].fillna(""), tables["comparison/top_n"]["rows"]
    jobs = provenance.jobs_behind(files, results / "logs")
    with style.applied():
        graph = svg_uri(dag.rule_graph(provenance.rule_needs(jobs)))
    context = {
        "synthetic": config["synthetic"] is not None,
        "as_in_papers": as_in_papers,
        "config": config,
        "papers": [
            {
                "key": paper,
                "title": _PAPERS[paper],
                "claims": rows.to_dict("records"),
                "counts": {verdict: (rows.verdict == verdict).sum() for verdict in _VERDICTS},
            }
            for paper, rows in claims.groupby("paper", sort=False)
        ],
        "sections": [_section(key, dict(figures), tables, folder) for key in _SECTIONS],
        "tables": tables,
        "standings": {name: leaderboard(rows) for name, rows in top_n.groupby("dataset")},
        "environment": provenance.environment(),
        "fingerprints": fingerprints,
        "settings": yaml.safe_dump(config, default_flow_style=None, width=80),
        "costs": provenance.costs(jobs),
        "graph": graph,
    }
    return render("replication.html", **context), render("results.md", **context)


def _section(
    key: str, figures: dict[str, Any], tables: dict[str, Any], folder: Path
) -> dict[str, Any]:
    shown = [
        {
            "name": name,
            "tables": [name],
            "path": folder / f"{name}.png",
            "uri": data_uri((folder / f"{name}.png").read_bytes(), "image/png"),
            **figure,
        }
        for name, figure in figures.items()
        if name.startswith(f"{key}/")
    ]
    drawn = {name for figure in shown for name in figure["tables"]}
    others = [name for name in tables if name.startswith(f"{key}/") and name not in drawn]
    return {"key": key, "title": _SECTIONS[key], "figures": shown, "tables": others}
