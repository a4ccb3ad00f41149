"""Join the data sets' frontiers, and the papers' own knobs."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.comparison.sweeps import with_knobs
from itemfair.tables import read_table


def main(swept: list[Path], read: list[Path], knobs: Path, curves: Table, at_loss: Table) -> None:
    curves.write(with_knobs(pd.concat(map(read_table, swept)), read_table(knobs)))
    at_loss.write(pd.concat(map(read_table, read)))


run(main)
