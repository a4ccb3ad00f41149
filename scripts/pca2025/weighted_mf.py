"""Score weighted MF on one data set's held-out entries."""

from pathlib import Path
from typing import Any

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.held_out import HeldOut


def main(train: Path, test: Path, length: int, settings: dict[str, Any], scores: Table) -> None:
    task = HeldOut(Interactions.load(train), Interactions.load(test), length)
    scores.write(task.weighted_mf(**settings).assign(dataset=train.stem))


run(main)
