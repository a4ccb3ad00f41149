"""Accuracy against fairness on the top-N task."""

import pandas as pd
from matplotlib.figure import Figure

from itemfair.names import name_of
from itemfair.plots import style
from itemfair.plots.style import by


def accuracy_against_gini(table: pd.DataFrame) -> Figure:
    """Draw a column of two panels for each data set, or a row of two if there is one."""
    count = table.dataset.nunique()
    figure, grid = (
        style.panels(2, count, height=6.2) if count > 1 else style.panels(1, 2, height=3.8)
    )
    pairs = grid.reshape(2, count).T
    for (validation, test), (dataset, rows) in zip(pairs, by(table, "dataset"), strict=True):
        for method, own in by(rows[rows.role != "too_large"], "method"):
            look = {"color": style.colour(method), "marker": style.marker(method)}
            for gamma, tried in own[own.role == "tried"].groupby("gamma", dropna=False):
                validation.plot(tried.gini, tried.ndcg, linewidth=0.9, markersize=3.5, **look)
                if pd.notna(gamma):
                    end = tried.gini.iloc[-1], tried.ndcg.iloc[-1]
                    text = {"xytext": (-3, -7), "textcoords": "offset points", "ha": "right"}
                    validation.annotate(
                        f"γ = {gamma:g}", end, fontsize=7, color=look["color"], **text
                    )
            chosen = own[own.role == "chosen"]
            test.plot(
                chosen.gini, chosen.ndcg, ls="", ms=7, alpha=0.85, label=name_of(method), **look
            )
        prefix = f"{name_of(dataset)}: " if count > 1 else ""
        for axes, title in (
            (validation, "validation, all settings"),
            (test, "test, chosen settings"),
        ):
            axes.set(xlabel="Gini of exposure", ylabel="NDCG")
            axes.set_title(prefix + title if prefix else title.capitalize())
    return style.legend_below(figure, 5)
