"""Tabulate Figures 4, 6 and 7, every method and setting, and the leads."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.studies.pca2025.list_tables import baselines, figures
from itemfair.tables import read_table


def main(
    scores: list[Path],
    each_leads: list[Path],
    each_scoring: list[Path],
    fig4: Table,
    fig6: Table,
    fig7: Table,
    every: Table,
    leads: Table,
    best_scoring: Table,
) -> None:
    rows = pd.concat(map(read_table, scores))
    for table, shown in zip((fig4, fig6, fig7), figures(rows), strict=True):
        table.write(shown, "dataset method rank metric value")
    every.write(
        baselines(rows), "dataset method rank ridge ndcg recall precision mrr_sum best_on_test"
    )
    lead = "lead lead_low lead_high"
    leads.write(pd.concat(map(read_table, each_leads)), f"dataset method rank {lead}")
    best_scoring.write(
        pd.concat(map(read_table, each_scoring)),
        f"dataset method rank ndcg rival_method rival_rank rival_ndcg {lead}",
    )


run(main)
