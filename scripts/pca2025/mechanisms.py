"""Tabulate Figure 1."""

from pathlib import Path
from typing import Any

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.mechanisms import panels


def main(matrix: Path, artists: dict[str, Any], fig1a: Table, fig1b: Table, fig1c: Table) -> None:
    errors, half_ranks, diagonal = panels(Interactions.load(matrix), **artists)
    fig1a.write(errors, "item rank error")
    fig1b.write(half_ranks)
    labelled = diagonal.assign(dataset=matrix.stem, method="vanilla")
    fig1c.write(labelled, "dataset method group rank diagonal")


run(main)
