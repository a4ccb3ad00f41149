"""Make one of the paper's two matrices."""

from pathlib import Path
from typing import Any

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Output, run
from itemfair.studies.pca.cuts import PAPERS_CUT, Cut
from itemfair.studies.pca.matrices import preprocess


def main(dataset: str, records: Path, steps: dict[str, Any], matrix: Output) -> None:
    Cut(dataset, PAPERS_CUT, preprocess(dataset, Records.load(records), steps)).save(matrix)


run(main)
