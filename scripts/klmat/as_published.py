"""Run the published protocol on one data set, with the alpha of the first controlled split."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Table, run
from itemfair.storage import load_arrays
from itemfair.studies.klmat.as_published import Experiment
from itemfair.studies.klmat.draws import PublishedSettings


def main(
    records: Path,
    baselines: Path,
    seed: int,
    settings: dict[str, Any],
    constant: float | None,
    rows: Table,
) -> None:
    kept, labels = load_arrays(baselines)
    experiment = Experiment(Records.load(records), kept["alpha0"], PublishedSettings(**settings))
    runs = experiment.run(seed, records.stem)
    trivial = pd.DataFrame([{"method": "constant", "mae": experiment.constant_mae(constant)}])
    rows.write(pd.concat([runs, trivial]).assign(dataset=labels["dataset"]))


run(main)
