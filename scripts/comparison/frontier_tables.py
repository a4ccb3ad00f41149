"""Join the data sets' curves, and read them at some losses."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.tables import read_table
from itemfair.tuning.frontier import at_losses


def main(rows: list[Path], losses: list[float], curves: Table, at_loss: Table) -> None:
    table = pd.concat(map(read_table, rows))
    curves.write(table)
    at_loss.write(at_losses(table, losses))


run(main)
