"""Put intervals on Figure 4's leads, with each method at its best rank."""

from pathlib import Path

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.held_out import HeldOut
from itemfair.tables import read_table


def main(
    trains: list[Path], tests: list[Path], every: Path, length: int, gamma: float, table: Table
) -> None:
    best = read_table(every).query("best_on_test").set_index(["dataset", "method"])["rank"]

    def on(train: Path, test: Path) -> pd.DataFrame:
        task = HeldOut(Interactions.load(train), Interactions.load(test), length)
        return task.leads(best[train.stem].to_dict(), gamma).assign(dataset=train.stem)

    table.write(pd.concat(map(on, trains, tests)), "dataset method rank lead lead_low lead_high")


run(main)
