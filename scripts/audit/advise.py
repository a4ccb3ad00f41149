"""Re-rank within each budget, and find who gains and who pays."""

import json
from pathlib import Path
from typing import Any

from itemfair.audit.advice import advise, by_group, by_item
from itemfair.audit.options import AuditOptions
from itemfair.audit.trial import Trial
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.storage import load_arrays, write_text
from itemfair.tables import write_table
from itemfair.tuning.leaderboard import gather


def main(
    sample: Path,
    facts: Path,
    options: Path,
    rows: list[Path],
    per_user: list[Path],
    seed: int,
    settings: dict[str, Any],
    metrics: Output,
    advice: Output,
    costs: Output,
    effects: Output,
    rules: Output,
    groups: Output,
    gains: Output,
) -> None:
    known, table = json.loads(facts.read_bytes()), gather(sample.parent.name, rows, per_user)
    verdicts = {key: each for file in per_user for key, each in load_arrays(file)[1].items()}
    chosen = {key: each["setting"] for key, each in verdicts.items() if "setting" in each}
    trial, own = Trial(Interactions.load(sample), settings, seed), AuditOptions.load(options)
    found = advise(trial, table, chosen, known["data"]["users"], own)

    context = {
        "split": trial.split,
        "counts": trial.counts,
        "sample": [*trial.data.matrix.shape, trial.data.matrix.nnz],
        "left_out": {key: each["reason"] for key, each in verdicts.items() if "reason" in each},
    }
    write_text(advice, json.dumps(found.plan | context))
    write_table(metrics, table)
    write_table(costs, found.costs)
    write_table(effects, found.effects)
    write_table(rules, found.rules)
    write_table(groups, by_group(found.result))
    write_table(gains, by_item(found.result, own.catalogue.around(trial.data.items).items))


run(main, quiet=True)
