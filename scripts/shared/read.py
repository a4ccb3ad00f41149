"""Parse one data set, and remember the local folder that held it."""

from pathlib import Path
from typing import Any

from itemfair.datasets.dataset import find_dataset
from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text


def main(
    dataset: str,
    archive: list[Path],
    local: dict[str, Any],
    synthetic: bool,
    records: Output,
    matrix: Output,
) -> None:
    files = archive or list(map(Path, local["files"]))
    parsed = find_dataset(dataset).read(files, verify=not synthetic)
    parsed.save(records)
    parsed.interactions().save(matrix)
    if local:
        write_text(records.with_name("folder.txt"), local["folder"])


run(main)
