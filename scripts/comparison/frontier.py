"""Sweep each re-ranker on one data set's candidates. The benchmark does so too."""

from pathlib import Path
from typing import Any

from itemfair.pipeline.job import Output, run
from itemfair.studies.comparison.parts import load_splits
from itemfair.studies.comparison.sweeps import frontiers
from itemfair.tables import write_table


def main(
    dataset: str,
    method: str,
    candidates: Path,
    n: int,
    settings: dict[str, Any],
    curves: Output,
    at_loss: Output,
) -> None:
    rows, means = frontiers(dataset, method, load_splits(candidates), n, settings)
    write_table(curves, rows)
    write_table(at_loss, means)


run(main, quiet=True)
