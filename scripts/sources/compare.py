"""Compare the points from a paper's source with the committed ones."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.sources.points import compared
from itemfair.tables import read_table


def main(committed: Path, traced: list[Path], within: float, table: Table) -> None:
    table.write(compared(read_table(committed), pd.concat(map(read_table, traced)), within))


run(main)
