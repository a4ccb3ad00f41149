"""Exposure-KL's trade-off."""

import pandas as pd
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.report import style
from itemfair.report.style import GINI, by

style.LOOKS["dot_product_mf"] = style.variant("vanilla_mf", "Dot-product MF", "v")


def trade_off(table: pd.DataFrame) -> Figure:
    figure, grid = style.panels(2, 2, height=5.4, sharex="col")
    for column, (dataset, rows) in zip(grid.T, by(table, "dataset"), strict=True):
        keys = rows.groupby(["method", "strength"], dropna=False, sort=False)
        means = keys[["mae", "ndcg", "gini"]].mean().reset_index().dropna(subset="gini")
        for axes, measure, label in (
            (column[0], "mae", "Mean absolute error"),
            (column[1], "ndcg", "NDCG"),
        ):
            style.method_lines(axes, means, "gini", measure)
            for point in means.dropna(subset="strength").iloc[[0, -1]].itertuples():
                where = point.gini, getattr(point, measure)
                look = {"xytext": (1, 5), "textcoords": "offset points", "fontsize": 7}
                axes.annotate(f"λ = {point.strength:g}", where, **look)
            axes.set_ylabel(label)
            axes.margins(0.08, 0.14)
            for line in axes.lines:
                line.set_markersize(6)
        column[0].set_title(find_dataset(dataset).title)
        column[1].set_xlabel(GINI)
    return style.legend_below(figure, 3)
