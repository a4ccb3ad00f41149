"""Put our values beside those of the author's program, with training and without."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.klmat.published_points import compare, without_training
from itemfair.tables import read_table


def main(points: Path, published: list[Path], table: Table, untrained: Table) -> None:
    theirs, runs = read_table(points), pd.concat(map(read_table, published))
    table.write(compare(theirs, runs))
    untrained.write(without_training(theirs, runs))


run(main)
