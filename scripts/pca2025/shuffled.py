"""Repeat Figure 3 on data in which no item says anything of another."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.data.splits import shuffle_columns
from itemfair.pipeline.job import Table, run
from itemfair.seeds import stream
from itemfair.studies.pca2025.in_sample import COLUMNS, curves


def main(trains: list[Path], settings: dict[str, Any], seed: int, table: Table) -> None:
    def on(path: Path) -> pd.DataFrame:
        train = Interactions.load(path)
        null = shuffle_columns(train.matrix, stream(seed, "pca2025", "shuffled", path.stem))
        return curves(replace(train, matrix=null), **settings).assign(dataset=path.stem)

    rows = pd.concat(map(on, trains))
    table.write(rows[rows.metric.str.startswith("item_")], COLUMNS)


run(main)
