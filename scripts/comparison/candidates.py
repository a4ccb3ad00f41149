"""Fit the method whose lists are re-ranked, at the setting that each split chose."""

from pathlib import Path
from typing import Any

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.registry import find
from itemfair.studies.comparison.parts import parts_of, save_splits
from itemfair.tuning.leaderboard import read_choice
from itemfair.tuning.task import Task


def main(
    method: str,
    data: Path,
    tuned: Path,
    seed: int,
    settings: dict[str, Any],
    depth: int,
    candidates: Output,
) -> None:
    X, splits = Interactions.load(data).matrix, []
    for repeat in range(settings["splits"]):
        task = Task(X, settings, seed, repeat=repeat)
        splits.append(parts_of(task, find(method), read_choice(tuned, repeat), depth))
    save_splits(candidates, splits)


run(main, quiet=True)
