"""Tabulate Figures 2 and 3."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.in_sample import COLUMNS, curves


def main(trains: list[Path], settings: dict[str, Any], fig2: Table, fig3: Table) -> None:
    rows = pd.concat(
        curves(Interactions.load(path), **settings).assign(dataset=path.stem) for path in trains
    )
    diagonal = "metric == 'diagonal' and group != 'all'"
    fig2.write(rows.query(f"metric == 'specialization' or {diagonal}"), COLUMNS)
    fig3.write(rows[rows.metric.str.startswith("item_")], COLUMNS)


run(main)
