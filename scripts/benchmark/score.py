"""Score one method on a standard split, at a given setting or at one chosen on validation."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.registry import find
from itemfair.studies.benchmark.protocol import standard_task
from itemfair.tables import write_table


def main(
    dataset: str,
    method: str,
    data: Path,
    seed: int,
    settings: dict[str, Any],
    given: dict[str, Any] | None,
    rows: Output,
) -> None:
    task = standard_task(Interactions.load(data).matrix, settings, seed)
    if given is None:
        table = task.tune(find(method)).rows
    else:
        scores = next(task.outcomes(find(method), [given], "test")).scores()
        table = pd.DataFrame(
            [{"method": method, "split": "test", "role": "given"} | given | scores]
        )
    write_table(rows, table.assign(dataset=dataset))


run(main, quiet=True)
