"""Put our values beside the authors'."""

from pathlib import Path

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.published_points import compare
from itemfair.tables import read_table


def main(points: Path, panels: list[Path], tests: list[Path], window: int, table: Table) -> None:
    errors, half_ranks, diagonal = map(read_table, panels)
    held = {path.stem: Interactions.load(path).matrix for path in tests}
    table.write(compare(read_table(points), errors, half_ranks, diagonal, held, window))


run(main)
