"""Score one family of methods on one data set's held-out entries."""

from pathlib import Path
from typing import Any

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.held_out import HeldOut


def main(
    family: str, train: Path, test: Path, length: int, settings: dict[str, Any], table: Table
) -> None:
    task = HeldOut(Interactions.load(train), Interactions.load(test), length)
    rows = (task.weighted_mf if family == "weighted_mf" else task.closed_forms)(**settings)
    table.write(rows.assign(dataset=train.stem))


run(main)
