"""Tabulate the lead under every combination of choices, and the skew of each matrix."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.pca.cuts import Cut
from itemfair.studies.pca.leads import leads, skews
from itemfair.tables import read_table


def main(
    matrices: list[Path], on_values: list[Path], on_signs: list[Path], table: Table, skew: Table
) -> None:
    summaries = pd.concat(
        read_table(file).assign(values=values)
        for pair in zip(on_values, on_signs, strict=True)
        for values, file in zip(("values", "signs"), pair, strict=True)
    )
    table.write(leads(summaries))
    skew.write(skews(map(Cut.load, matrices)))


run(main)
