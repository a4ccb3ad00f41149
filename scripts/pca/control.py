"""Run one control of Figure 3 on both matrices."""

from pathlib import Path

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.seeds import streams
from itemfair.studies.pca import controls


def main(
    control: str,
    matrices: list[Path],
    seed: int,
    gamma: float,
    seeds: int,
    share: float,
    table: Table,
) -> None:
    def on(matrix: Path) -> pd.DataFrame:
        X, rngs = Interactions.load(matrix).matrix, streams(seed, seeds, control, matrix.stem)
        if control == "held_out":
            return controls.held_out(X, gamma, rngs, share)
        return (
            controls.shuffled(X, gamma, rngs) if control == "shuffled" else controls.signs(X, gamma)
        )

    rows = pd.concat(on(matrix).assign(dataset=matrix.stem) for matrix in matrices)
    table.write(rows, f"dataset {controls.COLUMNS}")


run(main, quiet=True)
