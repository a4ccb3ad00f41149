"""Tabulate exposure-KL and simple rivals, on every split of the controlled protocol."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.exposure_kl.experiment import further_methods
from itemfair.studies.klmat.controlled import load_baselines


def main(
    records: list[Path],
    baselines: list[Path],
    seed: int,
    settings: dict[str, Any],
    options: dict[str, Any],
    table: Table,
) -> None:
    rows = (
        further_methods(split, cosine_mf, **options[source.stem]).assign(**labels)
        for source, fits in zip(records, baselines, strict=True)
        for labels, split, cosine_mf, _ in load_baselines(source, fits, settings, seed)
    )
    table.write(pd.concat(rows), "dataset method strength seed mae ndcg gini coverage matthew")


run(main)
