"""Join our rows, the re-ranked ones and the quoted ones; and the curves, with the knob γ."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.metrics.lists import METRICS
from itemfair.pipeline.code import ROOT
from itemfair.pipeline.job import Table, run
from itemfair.studies.benchmark.protocol import at_target, gamma_curve, top_n_table
from itemfair.tables import read_table
from itemfair.tuning.frontier import at_losses, tabulate


def main(
    rows: list[Path],
    swept: list[Path],
    settings: dict[str, Any],
    synthetic: bool,
    table: Table,
    curves: Table,
    at_loss: Table,
) -> None:
    ours = pd.concat(map(read_table, rows))
    parts, frontiers = [ours], []
    for dataset, file in zip(settings["datasets"], swept, strict=True):
        own = pd.concat([read_table(file), gamma_curve(ours[ours.dataset == dataset])])
        frontiers.append(tabulate(dataset, own.to_dict("records")))
        even = at_target(frontiers[-1], settings["target_gini"]).rename(
            columns={"value": "strength"}
        )
        parts.append(
            even[["dataset", "method", "strength", *METRICS]].assign(split="test", role="reranked")
        )
    if not synthetic:
        quoted = read_table(ROOT / "workflow/benchmark/published.csv")
        parts.append(quoted.assign(split="test", role="quoted"))
    table.write(top_n_table(parts))
    curves.write(pd.concat(frontiers))
    at_loss.write(at_losses(pd.concat(frontiers), settings["losses"]))


run(main)
