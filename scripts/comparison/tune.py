"""Choose one method's setting on validation, and score it on test, in each split."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.registry import find
from itemfair.storage import save_arrays
from itemfair.tables import write_table
from itemfair.tuning.task import Task, array_name


def main(
    method: str, data: Path, seed: int, settings: dict[str, Any], rows: Output, per_user: Output
) -> None:
    X, tables, ndcg, chosen = Interactions.load(data).matrix, [], {}, []
    for repeat in range(settings["splits"]):
        task = Task(X, settings | {"fixed": {}} if repeat else settings, seed, repeat=repeat)
        tuned = task.tune(find(method))
        tables.append(tuned.rows.assign(seed=repeat))
        ndcg[array_name(method, repeat)] = tuned.test_ndcg
        chosen.append(tuned.setting)
    write_table(rows, pd.concat(tables))
    save_arrays(per_user, ndcg, {"chosen": chosen})


run(main, quiet=True)
