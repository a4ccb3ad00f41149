"""Put the rows of several jobs into one table."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.tables import read_table


def main(parts: list[Path], table: Table) -> None:
    table.write(pd.concat(map(read_table, parts)))


run(main)
