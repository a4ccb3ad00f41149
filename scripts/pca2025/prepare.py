"""Make the authors' matrices, and split them."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Output, Table, run
from itemfair.studies.pca2025.matrices import preprocess, sizes, split


def main(
    records: list[Path],
    steps: dict[str, Any],
    share: float,
    wholes: list[Output],
    trains: list[Output],
    tests: list[Output],
    table: Table,
) -> None:
    counts = {}
    for source, *files in zip(records, wholes, trains, tests, strict=True):
        whole = preprocess(source.stem, Records.load(source), steps[source.stem])
        train, test = split(whole, share)
        for part, file in zip((whole, train, test), files, strict=True):
            part.save(file)
        counts[source.stem] = sizes(train.matrix, test.matrix)
    table.write(pd.DataFrame(counts).T.reset_index(names="dataset"))


run(main)
