"""Tabulate Figures 5 and 7. The line is the authors' shuffle, and the band spans all shuffles."""

from pathlib import Path

import pandas as pd

from itemfair.pipeline.job import Table, run
from itemfair.tables import read_table


def main(scores: list[Path], fig5: Table, fig7: Table) -> None:
    each = list(map(read_table, scores))
    by_alpha = (over_shuffles(rows[rows.fig5], "rank", "alpha") for rows in each)
    by_rank = (over_shuffles(rows[rows.fig7], "rank") for rows in each)
    fig5.write(pd.concat(by_alpha), "dataset method alpha auc auc_min auc_max rank")
    fig7.write(pd.concat(by_rank), "dataset method rank auc auc_min auc_max")


def over_shuffles(scores: pd.DataFrame, *axes: str) -> pd.DataFrame:
    keys = ["dataset", "method", *axes]
    means = scores.groupby([*keys, "shuffle"]).auc.mean()
    return means.groupby(keys).agg(auc="first", auc_min="min", auc_max="max").reset_index()


run(main)
