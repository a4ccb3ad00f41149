"""Find the evenest lists for each budget, and what they do for the items and groups."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.audit.advice import advise, by_group, by_item, depth_for
from itemfair.audit.trial import Trial
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.storage import load_arrays, write_text
from itemfair.tables import write_table
from itemfair.tuning.leaderboard import gather


def main(
    sample: Path,
    facts: Path,
    rows: list[Path],
    per_user: list[Path],
    seed: int,
    settings: dict[str, Any],
    metrics: Output,
    advice: Output,
    costs: Output,
    groups: Output,
    gains: Output,
) -> None:
    known, table = json.loads(facts.read_bytes()), gather(sample.parent.name, rows, per_user)
    verdicts = {key: each for file in per_user for key, each in load_arrays(file)[1].items()}
    chosen = {key: each["setting"] for key, each in verdicts.items() if "setting" in each}
    trial = Trial(Interactions.load(sample), settings, seed)
    depth = depth_for(known["data"]["users"], settings["list_length"])
    own = known["groups"] and pd.Series(*known["groups"])
    plans, result = advise(trial, table, chosen, depth, own)

    (plan,) = (each for each in plans if each["system"] == "advised")
    found = {
        "setting": chosen[plan["method"]],
        "depth": depth,
        "counts": trial.counts,
        "validation_split": trial.validation_split,
        "sample": [*trial.data.matrix.shape, trial.data.matrix.nnz],
        "left_out": {key: each["reason"] for key, each in verdicts.items() if "reason" in each},
    }
    write_text(advice, json.dumps(plan | found))
    write_table(metrics, table)
    write_table(costs, pd.DataFrame(plans).merge(result.metrics, on="system"))
    write_table(groups, by_group(result))
    write_table(gains, by_item(result, trial.data.items))


run(main, quiet=True)
