"""Re-rank within each budget, and find who gains and who pays."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from itemfair.audit.advice import advise, by_group, by_item
from itemfair.audit.options import AuditOptions
from itemfair.audit.trial import Trial
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text
from itemfair.tables import read_table, write_table


def main(
    sample: Path,
    facts: Path,
    options: Path,
    metrics: Path,
    choices: Path,
    seed: int,
    settings: dict[str, Any],
    advice: Output,
    costs: Output,
    effects: Output,
    rules: Output,
    groups: Output,
    gains: Output,
) -> None:
    known, methods = (json.loads(file.read_bytes()) for file in (facts, choices))
    trial, own = Trial(Interactions.load(sample), settings, seed), AuditOptions.load(options)
    found = advise(trial, read_table(metrics), methods.pop("chosen"), known["data"]["users"], own)

    context = {
        "split": trial.split,
        "counts": trial.counts,
        "sample": [*trial.data.matrix.shape, trial.data.matrix.nnz],
        "days": np.ptp(trial.data.choice_times()) / 86_400 if trial.task.times else None,
    }
    write_text(advice, json.dumps(found.plan | methods | context))
    write_table(costs, found.costs)
    write_table(effects, found.effects)
    write_table(rules, found.rules)
    write_table(groups, by_group(found.result))
    write_table(gains, by_item(found.result, own.catalogue.around(trial.data.items).items))


run(main, quiet=True)
