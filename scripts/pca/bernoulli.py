"""Tabulate Figure 6."""

from typing import Any

from itemfair.pipeline.job import Table, run
from itemfair.seeds import stream
from itemfair.studies.pca.bernoulli import smallest_singular_values


def main(seed: int, sizes: dict[str, Any], fig6: Table) -> None:
    fig6.write(smallest_singular_values(stream(seed, "bernoulli"), **sizes))


run(main)
