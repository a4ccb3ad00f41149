"""Score the PCAs and the simple baselines on one data set's held-out entries."""

from pathlib import Path
from typing import Any

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.held_out import HeldOut
from itemfair.studies.pca2025.methods import PCAs


def main(
    train: Path,
    test: Path,
    length: int,
    settings: dict[str, Any],
    scores: Table,
    leads: Table,
    best_scoring: Table,
) -> None:
    task = HeldOut(Interactions.load(train), Interactions.load(test), length)
    pcas = PCAs(task.train.matrix, settings["ranks"], settings["gamma"])
    scores.write(task.closed_forms(pcas, settings["ridges"]).assign(dataset=train.stem))
    leads.write(task.leads(pcas).assign(dataset=train.stem))
    best_scoring.write(task.best_scoring(pcas).assign(dataset=train.stem))


run(main)
