"""Run the controls of the published protocol and of its measure, and gather the Lasso's fits."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Table, run
from itemfair.storage import load_arrays
from itemfair.studies.klmat import controls
from itemfair.studies.klmat.as_published import Experiment, PublishedSettings
from itemfair.tables import read_table


def main(
    records: list[Path],
    alphas: list[Path],
    published: list[Path],
    lasso: list[Path],
    seed: int,
    settings: dict[str, Any],
    constant: float,
    exposures: dict[str, Any],
    rounds: Table,
    penalty: Table,
    skew: Table,
) -> None:
    tables = []
    for source, alpha, rows in zip(records, alphas, published, strict=True):
        weights = load_arrays(alpha)[0]["alpha"]
        experiment = Experiment(Records.load(source), weights, PublishedSettings(**settings))
        table = controls.rounds(experiment, read_table(rows), constant, seed, source.stem)
        tables.append(table.assign(dataset=source.stem))
    rounds.write(
        pd.concat(tables),
        "dataset method mae mae_low mae_high mae_sd matthew matthew_sd gini coverage",
    )
    penalty.write(pd.concat(map(read_table, lasso)))
    skew.write(controls.known_skew(**exposures))


run(main)
