"""Sweep each way to even out one method's lists. Its plain lists give its own row too."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.loading import find
from itemfair.metrics.lists import METRICS
from itemfair.pipeline.job import Output, run
from itemfair.studies.benchmark.protocol import standard_task
from itemfair.tables import write_table
from itemfair.tuning.frontier import Frontier


def main(
    dataset: str,
    method: str,
    data: Path,
    seed: int,
    settings: dict[str, Any],
    given: dict[str, Any],
    rows: Output,
    curves: Output,
) -> None:
    task = standard_task(Interactions.load(data).matrix, settings, seed)
    frontier = Frontier(task, find(method), given)
    plain, penalties = frontier.plain(), frontier.penalties([("user", 1)])
    write_table(curves, pd.DataFrame([plain, *frontier.balanced(penalties), *frontier.baselines()]))
    named = {"dataset": dataset, "method": method, "split": "test", "role": "given"}
    write_table(rows, pd.DataFrame([named | given | {key: plain[key] for key in METRICS}]))


run(main, quiet=True)
