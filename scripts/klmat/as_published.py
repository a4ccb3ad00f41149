"""Run the published protocol on one data set, and tabulate its two figures with both protocols."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Table, run
from itemfair.storage import load_arrays
from itemfair.studies.klmat.as_published import Experiment
from itemfair.studies.klmat.draws import PublishedSettings
from itemfair.tables import read_table


def main(
    records: Path,
    alpha: Path,
    controlled: Path,
    seed: int,
    settings: dict[str, Any],
    constant: float,
    rows: Table,
    mae: Table,
    matthew: Table,
) -> None:
    weights = load_arrays(alpha)[0]["alpha"]
    experiment = Experiment(Records.load(records), weights, PublishedSettings(**settings))
    runs = experiment.run(seed, records.stem)
    trivial = pd.DataFrame([{"method": "constant", "mae": experiment.constant_mae(constant)}])
    rows.write(pd.concat([runs, trivial]).assign(dataset=records.stem))
    drawn = runs[runs.method.isin(["klmat", "vanilla_mf"])]
    published = drawn.assign(dataset=records.stem, protocol="published", unstable=False)
    both = pd.concat([published, read_table(controlled)])
    keys = "protocol method beta seed value dataset"
    mae.write(both.rename(columns={"mae": "value"}), f"{keys} ndcg skipped dropped unstable")
    matthew.write(both.rename(columns={"matthew": "value"}), f"{keys} gini coverage unstable")


run(main)
