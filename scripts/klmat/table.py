"""Tabulate one figure: a data set's error or Matthew effect, under both protocols."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.tables import read_table

BESIDE = {"mae": "ndcg skipped dropped", "matthew": "gini coverage"}


def main(measure: str, published: Path, controlled: Path, table: Table) -> None:
    drawn = read_table(published).query("method in ['klmat', 'vanilla_mf']")
    drawn = drawn.assign(protocol="published", unstable=False)
    both = pd.concat([drawn, read_table(controlled)]).rename(columns={measure: "value"})
    table.write(both, f"protocol method beta seed value dataset {BESIDE[measure]} unstable")


run(main)
