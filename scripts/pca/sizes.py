"""Measure the data sets."""

from pathlib import Path
from typing import Any

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca.sizes import sizes


def main(records: list[Path], steps: dict[str, Any], table: Table) -> None:
    table.write(sizes({path.stem: Records.load(path) for path in records}, steps))


run(main)
