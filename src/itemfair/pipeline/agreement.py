"""Whether a run agrees with the published points, and with the committed tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from itemfair.pipeline.code import ROOT
from itemfair.pipeline.tolerances import compare, table_entries
from itemfair.tables import read_table

COMMITTED = ROOT / "figures"


@dataclass(frozen=True)
class Agreement:
    """A line on the published points and one on the tables, and which tables differ."""

    lines: list[str]
    differing: list[str]
    points_match: bool

    @property
    def holds(self) -> bool:
        return self.points_match and not self.differing


def agreement(folder: Path, files: Sequence[Path]) -> Agreement:
    """Judge the tables among some files that a run has built in its folder of figures."""
    names = [f.relative_to(folder).with_suffix("").as_posix() for f in files if f.suffix == ".csv"]
    entries, lines, missed = table_entries(), [], 0
    for name in names:
        if source := entries[name].get("points_of"):
            table = read_table(folder / f"{name}.csv")
            matches, points = table.matches.sum(), np.sum(table.get("points", len(table)))
            lines.append(f"{matches:,} of {points:,} points of {source} match.")
            missed += points - matches
    lines = [" ".join(lines)] * bool(lines)
    if found := compare(COMMITTED, folder, names):
        each = (f"{name}: {'; '.join(problems)}." for name, problems in found.items())
        lines.append(
            f"{len(found)} of {len(names)} tables differ from the committed ones. {' '.join(each)}"
        )
    else:
        lines.append(f"All {len(names)} tables match the committed ones.")
    return Agreement(lines, list(found), not missed)
