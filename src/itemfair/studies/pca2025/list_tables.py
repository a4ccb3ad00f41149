"""The tables that are cut from the scores of all lists."""

import pandas as pd

_SHOWN = [
    "column_normalized",
    "column_normalized_scaled_back",
    "item_weighted",
    "item_weighted_normalized",
]


def figures(scores: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return the rows of Figures 4, 6 and 7."""
    pcas = scores[scores.method.isin(["vanilla", *_SHOWN])]
    rivals = scores[scores.method.isin([*_SHOWN, "weighted_mf"])]
    return pcas[pcas.metric.isin(["precision", "ndcg"])], pcas, rivals


def baselines(scores: pd.DataFrame) -> pd.DataFrame:
    """Give each setting a row, and mark each method's best NDCG. A tie goes to the first."""
    keys = ["dataset", "method", "rank", "ridge"]
    columns = {metric: rows.value.to_numpy() for metric, rows in scores.groupby("metric")}
    wide = scores.loc[scores.metric == "ndcg", keys].reset_index(drop=True).assign(**columns)
    best = wide.ndcg.round(9).groupby([wide.dataset, wide.method]).idxmax()
    return wide.assign(best_on_test=wide.index.isin(best))
