"""Sweep the papers' own knobs on the first split, with no re-ranking."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.metrics.lists import METRICS
from itemfair.pipeline.job import Output, run
from itemfair.registry import find
from itemfair.tables import write_table
from itemfair.tuning.leaderboard import read_choice
from itemfair.tuning.task import Task


def main(
    datasets: list[str],
    data: list[Path],
    pca: list[Path],
    seed: int,
    settings: dict[str, Any],
    knobs: dict[str, list[float]],
    rows: Output,
) -> None:
    found = []
    for dataset, matrix, tuned in zip(datasets, data, pca, strict=True):
        task = Task(Interactions.load(matrix).matrix, settings, seed)
        for method, knob, rest in (
            ("item_weighted", "gamma", read_choice(tuned)),
            ("klmat", "beta", {}),
        ):
            if values := knobs[knob]:
                outcomes = task.outcomes(find(method), [rest | {knob: v} for v in values], "test")
                for value, outcome in zip(values, outcomes, strict=True):
                    found.append(
                        [dataset, 0, method, knob, "swept", value, *outcome.scores().values()]
                    )
    columns = ["dataset", "repeat", "method", "way", "role", "value", *METRICS]
    write_table(rows, pd.DataFrame(found, columns=columns))


run(main, quiet=True)
