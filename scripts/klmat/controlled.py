"""Run the controlled protocol on one data set. Keep the baselines, and the first seed's alpha."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Output, Table, run
from itemfair.solvers.factorization import fit_cosine
from itemfair.storage import save_arrays
from itemfair.studies.klmat import controlled


def main(
    records: Path,
    seed: int,
    seeds: int,
    settings: dict[str, Any],
    penalty: dict[str, Any],
    rows: Table,
    lasso: Table,
    alpha: Output,
    baselines: Output,
) -> None:
    X, dataset = Records.load(records).interactions().matrix, records.stem
    protocol = controlled.ControlledSettings(**settings)
    splits = [controlled.ControlledSplit(X, protocol, seed, dataset, at) for at in range(seeds)]
    fits = [fit_cosine(split.train, split.training) for split in splits]
    runs = (controlled.run(*pair, **penalty) for pair in zip(splits, fits, strict=True))
    tables, summaries, alphas = zip(*runs, strict=True)
    rows.write(pd.concat(table.assign(dataset=dataset, seed=at) for at, table in enumerate(tables)))
    lasso.write(
        pd.DataFrame({"dataset": dataset, "seed": at} | s for at, s in enumerate(summaries))
    )
    save_arrays(alpha, {"alpha": alphas[0]})
    controlled.save_baselines(baselines, fits)


run(main)
