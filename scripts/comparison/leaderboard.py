"""Join the methods, on each data set."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.tuning.leaderboard import gather


def main(datasets: list[str], rows: list[Path], per_user: list[Path], table: Table) -> None:
    def of(dataset: str, files: list[Path]) -> list[Path]:
        return [file for file in files if file.parent.name == dataset]

    table.write(pd.concat(gather(name, of(name, rows), of(name, per_user)) for name in datasets))


run(main)
