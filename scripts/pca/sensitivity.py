"""Vary how MovieLens is prepared."""

from pathlib import Path
from typing import Any

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Table, run
from itemfair.seeds import streams
from itemfair.studies.pca.controls import COLUMNS, sensitivity


def main(
    records: Path,
    steps: dict[str, Any],
    seed: int,
    seeds: int,
    settings: dict[str, Any],
    table: Table,
) -> None:
    rows = sensitivity(
        Records.load(records), steps, streams(seed, seeds, "sensitivity"), **settings
    )
    table.write(rows.assign(dataset=records.stem), f"dataset variant {COLUMNS}")


run(main, quiet=True)
