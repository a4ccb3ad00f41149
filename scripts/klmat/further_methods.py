"""Run exposure-KL and the further baselines under the controlled protocol."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Table, run
from itemfair.studies.klmat.controlled import ControlledSettings, Split
from itemfair.studies.klmat.controls import further_methods


def main(
    records: list[Path],
    seed: int,
    seeds: dict[str, int],
    settings: dict[str, Any],
    methods: dict[str, Any],
    table: Table,
) -> None:
    tables = []
    for source in records:
        X, dataset = Records.load(source).interactions().matrix, source.stem
        own = methods | {"dot_product": methods["dot_product"][dataset]}
        for repeat in range(seeds[dataset]):
            split = Split(X, ControlledSettings(**settings), seed, dataset, repeat)
            tables.append(further_methods(split, **own).assign(dataset=dataset, seed=repeat))
    table.write(pd.concat(tables), "dataset method strength seed mae ndcg gini coverage matthew")


run(main)
