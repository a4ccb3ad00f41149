"""Run the KL-Mat author's program on one data set."""

from pathlib import Path

from itemfair.capacity import require_memory
from itemfair.datasets.records import Records
from itemfair.pipeline.job import Table, run
from itemfair.studies.sources.files import PROGRAM
from itemfair.studies.sources.points import of_klmat_program


def main(records: Path, folder: str | None, gigabytes: int, points: Table) -> None:
    require_memory(gigabytes * 10**9, "The KL-Mat author's program", "Use a larger machine.")
    points.write(of_klmat_program(PROGRAM.content(folder), records.stem, Records.load(records)))


run(main, quiet=True)
