"""Train KL-Mat with two other alphas, on every split of the controlled protocol."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.klmat.controlled import load_baselines
from itemfair.studies.klmat.controls import active_penalty


def main(
    records: Path,
    baselines: Path,
    seed: int,
    settings: dict[str, Any],
    options: dict[str, Any],
    rows: Table,
) -> None:
    table = pd.concat(
        active_penalty(split, cosine_mf, **options).assign(**labels)
        for labels, split, cosine_mf, _ in load_baselines(records, baselines, settings, seed)
    )
    rows.write(table, "dataset alpha beta seed penalised mae ndcg gini coverage collapsed")


run(main)
