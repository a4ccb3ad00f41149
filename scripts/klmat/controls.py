"""Sum up the published protocol's controls, try its measure, and gather the Lasso's fits."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.klmat import controls
from itemfair.tables import read_table


def main(
    published: list[Path],
    lasso: list[Path],
    exposures: dict[str, Any],
    rounds: Table,
    penalty: Table,
    skew: Table,
) -> None:
    rounds.write(
        controls.rounds(pd.concat(map(read_table, published))),
        "dataset method mae mae_low mae_high mae_sd matthew matthew_sd gini coverage",
    )
    penalty.write(pd.concat(map(read_table, lasso)))
    skew.write(controls.known_skew(**exposures))


run(main)
