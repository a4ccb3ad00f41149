"""Sweep each way to even out one data set's lists."""

from pathlib import Path
from typing import Any

from itemfair.data.interactions import Interactions
from itemfair.loading import find
from itemfair.pipeline.job import Output, run
from itemfair.reranking.budget import SCALINGS
from itemfair.tables import read_table, write_table
from itemfair.tuning.frontier import Frontier, chosen_setting, knob, tabulate
from itemfair.tuning.task import Task


def main(
    dataset: str,
    data: Path,
    base: Path,
    pca: Path,
    seed: int,
    settings: dict[str, Any],
    rows: Output,
) -> None:
    X, own = Interactions.load(data).matrix, settings["frontier"]
    task = Task(X, settings, seed)
    frontier = Frontier(task, find(own["method"]), chosen_setting(read_table(base)), X.shape[1])
    found = [
        frontier.plain(),
        *frontier.balanced(frontier.penalties(SCALINGS)),
        *frontier.baselines(),
        *knob(task, find("item_weighted"), chosen_setting(read_table(pca)), "gamma", own["gammas"]),
        *knob(task, find("klmat"), {}, "beta", own["betas"]),
    ]
    write_table(rows, tabulate(dataset, found))


run(main, quiet=True)
