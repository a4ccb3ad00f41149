"""Run the controlled protocol on each split of one data set."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.klmat import controlled


def main(
    records: Path,
    baselines: Path,
    seed: int,
    settings: dict[str, Any],
    penalty: dict[str, Any],
    rows: Table,
) -> None:
    each = controlled.load_baselines(records, baselines, settings, seed)
    rows.write(pd.concat(controlled.run(baseline, **penalty) for baseline in each))


run(main)
