"""Tabulate Figure 8."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.held_out import HeldOut


def main(
    trains: list[Path], tests: list[Path], length: int, sweep: dict[str, Any], fig8: Table
) -> None:
    def on(train: Path, test: Path) -> pd.DataFrame:
        task = HeldOut(Interactions.load(train), Interactions.load(test), length)
        return task.by_gamma(**sweep).assign(dataset=train.stem)

    fig8.write(pd.concat(map(on, trains, tests)), "dataset method gamma rank metric value")


run(main)
