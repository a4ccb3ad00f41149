"""Make the paper's matrices."""

from pathlib import Path
from typing import Any

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Output, run
from itemfair.studies.pca.matrices import preprocess


def main(records: list[Path], steps: dict[str, Any], matrices: list[Output]) -> None:
    for source, matrix in zip(records, matrices, strict=True):
        preprocess(source.stem, Records.load(source), steps[source.stem]).save(matrix)


run(main)
