"""Tabulate the gains on held-out users, by popularity and at the best rank, and the ablation."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.data.popularity import popularity_groups
from itemfair.pipeline.job import Table, run
from itemfair.seeds import streams
from itemfair.studies.pca import new_users
from itemfair.studies.pca.controls import COLUMNS


def main(
    matrices: list[Path],
    medium: dict[str, Any],
    seed: int,
    splits: int,
    settings: dict[str, Any],
    by_group: Table,
    best_rank: Table,
    weights: Table,
) -> None:
    results = []
    for matrix in matrices:
        X, dataset = Interactions.load(matrix).matrix, matrix.stem
        groups = popularity_groups(X, medium[dataset])
        rngs = streams(seed, splits, "held_out", dataset)
        results.append(
            [t.assign(dataset=dataset) for t in new_users.study(X, groups, rngs, **settings)]
        )
    curves, peaks, ablation = map(pd.concat, zip(*results, strict=True))
    by_group.write(curves, f"dataset group {COLUMNS}")
    best_rank.write(peaks, f"dataset group {COLUMNS}")
    weights.write(ablation, f"dataset users {COLUMNS}")


run(main, quiet=True)
