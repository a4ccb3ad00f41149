"""Choose one method's setting on validation, and score it on test."""

from pathlib import Path
from typing import Any

from itemfair.evaluation.task import Task
from itemfair.interactions import Interactions
from itemfair.methods.registry import find
from itemfair.pipeline.job import Output, run
from itemfair.storage import save_arrays
from itemfair.tables import write_table


def main(
    method: str, data: Path, seed: int, settings: dict[str, Any], rows: Output, per_user: Output
) -> None:
    table, ndcg = Task(Interactions.load(data).matrix, settings, seed).tune(find(method))
    write_table(rows, table)
    save_arrays(per_user, {method: ndcg})


run(main, quiet=True)
