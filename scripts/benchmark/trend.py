"""Judge lists with and without the trend, after each cut of each data set that has times."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.benchmark.trend import after_cut, with_means


def main(data: list[Path], settings: dict[str, Any], seed: int, table: Table) -> None:
    parts = {}
    for file, (dataset, own) in zip(data, settings.items(), strict=True):
        log = Interactions.load(file)
        rows = (after_cut(log, cut, own["months"], seed) for cut in own["cuts"])
        parts[dataset] = with_means(pd.concat(rows))
    joined = pd.concat(parts or {"": pd.DataFrame()}, names=["dataset"])
    table.write(joined.reset_index("dataset"))


run(main, quiet=True)
