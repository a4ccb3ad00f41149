"""Put our values beside the paper's."""

from pathlib import Path

from itemfair.pipeline.job import Table, run
from itemfair.studies.pca.published_points import compare
from itemfair.tables import read_table


def main(points: Path, tables: list[Path], table: Table) -> None:
    ours = {path.stem.partition("_")[0]: read_table(path) for path in tables}
    table.write(compare(read_table(points), ours))


run(main)
