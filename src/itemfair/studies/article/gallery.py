"""figures/README.md: the papers' figures in their order, each with its tables, code and match."""

import re
from pathlib import Path
from typing import Any

from itemfair.pipeline.code import ROOT
from itemfair.report.html import render
from itemfair.tables import read_table


def gallery(folder: Path, studies: dict[str, Any], as_in_papers: bool, synthetic: bool) -> str:
    """Read only what the target `paper` builds. The other figures are listed by name."""
    papers = {
        name: entry | {"matches": _matches(folder, entry, study)}
        for study in studies.values()
        for name, entry in study["figures"].items()
        if "number" in entry and "paper" in study.get("targets", ())
    }
    return render(
        "gallery.md",
        "itemfair.studies.article",
        papers=papers,
        studies=studies,
        rules=rules(),
        as_in_papers=as_in_papers,
        synthetic=synthetic,
    )


def rules() -> dict[str, tuple[str, str]]:
    """Return the file of each rule of the workflow, and the script that it runs."""
    pattern = re.compile(r'^rule (\w+):\n(?:(?: .*)?\n)*?.* run=.*?script\(\s*"([\w/]+)"', re.M)
    return {
        name: (file.relative_to(ROOT).as_posix(), f"scripts/{script}.py")
        for file in ROOT.glob("workflow/*/*.smk")
        for name, script in pattern.findall(file.read_text("utf-8"))
    }


def _matches(folder: Path, figure: dict[str, Any], study: dict[str, Any]) -> list[bool]:
    """Say of each of a figure's published points whether ours matches it. The demo has none."""
    if figure.get("points") not in study["tables"]:
        return []
    points = read_table(folder / f"{figure['points']}.csv")
    return points.matches[points.figure.str.fullmatch(f"fig{figure['number']}[a-z]?")].tolist()
