"""Cut any data set down to a matrix like the paper's."""

from dataclasses import replace
from pathlib import Path

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Output, run
from itemfair.studies.pca.cuts import Cut, cut


def main(
    dataset: str, name: str, records: Path, binary: bool, size: dict[str, int], matrix: Output
) -> None:
    source = Records.load(records)
    data = cut(replace(source.interactions(), names=source.names), name, **size)
    Cut(dataset, name, replace(data, matrix=data.matrix.sign()) if binary else data).save(matrix)


run(main)
