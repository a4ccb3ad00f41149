"""Train KL-Mat with two other alphas, on every split of the controlled protocol."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.klmat.controlled import ControlledSettings, repeats
from itemfair.studies.klmat.controls import active_penalty


def main(
    records: list[Path],
    baselines: list[Path],
    seed: int,
    settings: dict[str, Any],
    options: dict[str, Any],
    table: Table,
) -> None:
    rows = pd.concat(
        active_penalty(split, cosine_mf, **options).assign(**labels)
        for source, fits in zip(records, baselines, strict=True)
        for labels, split, cosine_mf in repeats(source, fits, ControlledSettings(**settings), seed)
    )
    table.write(rows, "dataset alpha beta seed penalised mae ndcg gini coverage collapsed")


run(main)
