"""Sum up the published protocol's controls, and gather the Lasso's fits."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.klmat import controls
from itemfair.tables import read_table


def main(
    published: list[Path], controlled: list[Path], lasso: list[Path], rounds: Table, penalty: Table
) -> None:
    rounds.write(
        controls.rounds(pd.concat(map(read_table, published))),
        "dataset method mae mae_low mae_high mae_sd matthew matthew_sd gini coverage",
    )
    skipped = pd.concat(map(read_table, controlled)).groupby(["dataset", "seed"]).skipped.min()
    fits = pd.concat(map(read_table, lasso))
    penalty.write(fits.join((1 - skipped).rename("penalised"), on=["dataset", "seed"]))


run(main)
