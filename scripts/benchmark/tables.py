"""Join our rows, the re-ranked ones and the quoted ones; and the frontiers, with the knob γ."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.pipeline.code import ROOT
from itemfair.pipeline.job import Table, run
from itemfair.studies.benchmark.protocol import gamma_curve, reranked_rows, top_n_table
from itemfair.studies.comparison.sweeps import with_knobs
from itemfair.tables import read_table


def main(
    rows: list[Path],
    swept: list[Path],
    read: list[Path],
    settings: dict[str, Any],
    synthetic: bool,
    table: Table,
    curves: Table,
    at_loss: Table,
) -> None:
    parts, frontiers = list(map(read_table, rows)), pd.concat(map(read_table, swept))
    for dataset, own in settings["datasets"].items():
        given, curve = own["given"].get(own["rerank"], {}), frontiers[frontiers.dataset == dataset]
        parts += reranked_rows(curve, given, settings["target_gini"])
    if not synthetic:
        quoted = read_table(ROOT / "workflow/benchmark/published.csv")
        parts.append(quoted.assign(split="test", role="quoted"))
    table.write(joined := top_n_table(parts))
    curves.write(with_knobs(frontiers, gamma_curve(joined)))
    at_loss.write(pd.concat(map(read_table, read)))


run(main)
