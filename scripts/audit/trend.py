"""Try the trend on the best methods, and join the rows of all."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.audit.contest import worth_a_trend
from itemfair.audit.trial import Trial
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.registry import TREND, find
from itemfair.storage import load_arrays, write_text
from itemfair.tables import read_table, write_table
from itemfair.tuning.leaderboard import combine


def main(
    sample: Path,
    rows: list[Path],
    per_user: list[Path],
    seed: int,
    settings: dict[str, Any],
    metrics: Output,
    choices: Output,
) -> None:
    tables, saved = list(map(read_table, rows)), list(map(load_arrays, per_user))
    ndcg = {key: each for arrays, _ in saved for key, each in arrays.items()}
    verdicts = {key: each for _, meta in saved for key, each in meta.items()}
    chosen = {key: each["setting"] for key, each in verdicts.items() if "setting" in each}
    task = Trial(Interactions.load(sample), settings, seed).task
    tried = worth_a_trend(pd.concat(tables)) if task.times else []
    for key in tried:
        if (tuned := task.tune_trend(find(key), chosen[key])).setting:
            tables.append(tuned.rows)
            ndcg[key + TREND], chosen[key + TREND] = tuned.test_ndcg, tuned.setting

    table = combine(tables, ndcg)
    table.insert(0, "dataset", sample.parent.name)
    write_table(metrics, table)
    left_out = {key: each["reason"] for key, each in verdicts.items() if "reason" in each}
    write_text(choices, json.dumps({"chosen": chosen, "left_out": left_out, "trends": tried[1:]}))


run(main, quiet=True)
