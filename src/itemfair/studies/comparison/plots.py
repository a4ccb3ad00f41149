"""Accuracy against fairness on the top-N task."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from itemfair import style
from itemfair.datasets.dataset import find_dataset
from itemfair.style import by


def accuracy_against_gini(table: pd.DataFrame) -> Figure:
    """Draw a column of two panels for each data set, or a row of two if there is one."""
    count = table.dataset.nunique()
    figure, grid = (
        style.panels(2, count, height=6.2) if count > 1 else style.panels(1, 2, height=3.8)
    )
    pairs = grid.reshape(2, count).T
    gammas = sorted(table.gamma.dropna().unique(), reverse=True)
    dashes = dict(zip(gammas, cycle([":", "-", "--", "-."])))
    for (validation, test), (dataset, rows) in zip(pairs, by(table, "dataset"), strict=True):
        for method, own in by(rows[rows.role != "too_large"], "method"):
            look = {"color": style.look(method).colour, "marker": style.look(method).marker}
            swept = own[own.role == "tried"]
            for gamma, tried in swept.groupby("gamma", dropna=False):
                line = {"linestyle": dashes.get(gamma, "-"), "linewidth": 1, "markersize": 3}
                validation.plot(tried.gini, tried.ndcg, **line, **look)
            chosen = own[own.role == "chosen"]
            test.plot(
                chosen.gini,
                chosen.ndcg,
                ls="",
                alpha=0.85,
                ms=7,
                label=style.look(method).title,
                **look,
            )
        for gamma in gammas:
            validation.plot(
                [],
                [],
                dashes[gamma],
                color=style.look("item_weighted").colour,
                label=f"γ = {gamma:g}",
            )
        prefix = f"{find_dataset(dataset).title}: " if count > 1 else ""
        for axes, title in (
            (validation, "validation sweeps"),
            (test, "test, chosen settings"),
        ):
            axes.set(xlabel="Gini of exposure", ylabel="NDCG")
            axes.set_title(prefix + title if prefix else title.capitalize())
    return style.legend_below(figure, 4)
