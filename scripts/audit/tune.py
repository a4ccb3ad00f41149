"""Choose one method's setting on validation and score it on test, or say why it is left out."""

import json
from pathlib import Path
from typing import Any

from itemfair.audit.trial import Trial
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.registry import find
from itemfair.storage import save_arrays
from itemfair.tables import write_table


def main(
    method: str,
    sample: Path,
    facts: Path,
    seed: int,
    settings: dict[str, Any],
    rows: Output,
    per_user: Output,
) -> None:
    whole = json.loads(facts.read_bytes())["data"]
    trial = Trial(Interactions.load(sample), settings, seed)
    tuned = trial.tune(find(method), (whole["users"], whole["items"]))
    write_table(rows, tuned.rows)
    verdict = {"reason": tuned.reason} if tuned.setting is None else {"setting": tuned.setting}
    save_arrays(per_user, {method: tuned.test_ndcg}, {method: verdict})


run(main, quiet=True)
