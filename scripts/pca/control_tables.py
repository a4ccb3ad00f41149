"""Sort the controls' rows into their tables."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.solvers.objective import METHODS
from itemfair.studies.pca.controls import COLUMNS, UNWEIGHTED, WITH_SIGNS
from itemfair.tables import read_table


def main(
    summaries: list[Path],
    half_ranks: list[Path],
    shuffled: Table,
    signs: Table,
    held_out: Table,
    by_group: Table,
    best_rank: Table,
    weights: Table,
    mean_leads: Table,
    half_rank: Table,
) -> None:
    rows = pd.concat(map(read_table, summaries))
    rows = rows[(rows.users != "shuffled") | rows.method.isin(METHODS)]
    each = rows.query("ranks == 'each'")
    overall, columns = each.query("group == 'all'"), f"dataset {COLUMNS}"
    shuffled.write(overall.query("users == 'shuffled'"), columns)
    signs.write(overall[(overall.users == "fitted") & overall.method.isin(WITH_SIGNS)], columns)
    held_out.write(overall.query("users == 'held_out'"), columns)
    by_group.write(each.query("users == 'held_out'"), f"dataset group {COLUMNS}")
    best_rank.write(
        rows.query("users == 'held_out' and ranks == 'best'"), f"dataset group {COLUMNS}"
    )
    ablation = overall[overall.method.isin(["vanilla", "item_weighted", UNWEIGHTED])]
    weights.write(ablation.query("users != 'shuffled'"), f"dataset users {COLUMNS}")
    means = rows.query("ranks == 'fixed'")
    mean_leads.write(means, f"dataset users group {COLUMNS.replace(' rank', '')}")
    half_rank.write(pd.concat(map(read_table, half_ranks)), "dataset seed top_fifth rest")


run(main)
