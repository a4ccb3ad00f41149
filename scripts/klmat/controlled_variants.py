"""Run one experiment on every split of the controlled protocol."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Table, run
from itemfair.studies.klmat import controls
from itemfair.studies.klmat.controlled import ControlledSettings, ControlledSplit, load_baselines

EXPERIMENTS: dict[str, Any] = {
    "exposure_kl": (
        controls.further_methods,
        "method strength seed mae ndcg gini coverage matthew",
    ),
    "active_penalty": (
        controls.active_penalty,
        "alpha beta seed penalised mae ndcg gini coverage collapsed",
    ),
}


def main(
    experiment: str,
    records: list[Path],
    baselines: list[Path],
    seed: int,
    settings: dict[str, Any],
    options: dict[str, Any],
    table: Table,
) -> None:
    (function, columns), tables = EXPERIMENTS[experiment], []
    for source, fits in zip(records, baselines, strict=True):
        X, dataset = Records.load(source).interactions().matrix, source.stem
        for repeat, cosine_mf in enumerate(load_baselines(fits)):
            split = ControlledSplit(X, ControlledSettings(**settings), seed, dataset, repeat)
            rows = function(split, cosine_mf, **options[dataset])
            tables.append(rows.assign(dataset=dataset, seed=repeat))
    table.write(pd.concat(tables), f"dataset {columns}")


run(main)
