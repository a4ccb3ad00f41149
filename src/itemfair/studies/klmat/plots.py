"""Figures 1-4 of the KL-Mat paper, with a panel for each protocol."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.report import style


def mae(table: pd.DataFrame) -> Figure:
    return _both_protocols(table, "Mean absolute error", lambda rows: "")


def matthew(table: pd.DataFrame) -> Figure:
    def beside(rows: pd.DataFrame) -> str:
        return f": Gini {rows.gini.mean():.3f}, coverage {rows.coverage.mean():.3f}"

    return _both_protocols(table, "Degree of Matthew Effect", beside)


def _both_protocols(
    table: pd.DataFrame, ylabel: str, remark: Callable[[pd.DataFrame], str]
) -> Figure:
    figure, row = style.panels(1, 2, height=3.5)
    for axes, protocol in zip(row, ("published", "controlled"), strict=True):
        for method, rows in style.by(table[table.protocol == protocol], "method"):
            seeds = rows.pivot(index="beta", columns="seed", values="value")
            line = seeds.iloc[:, 0] if protocol == "published" else seeds.mean(axis=1)
            x = line.index if protocol == "published" else range(len(line))
            colour = style.look(method).colour
            label = style.look(method).title + remark(rows[~rows.unstable])
            look: dict[str, Any] = {"color": colour, "marker": style.look(method).marker}
            if method == "vanilla_mf":  # hollow, so that KL-Mat shows where the two coincide
                look |= {"linestyle": "--", "markerfacecolor": "none", "markersize": 6}
            axes.plot(x, line, label=label, **look)
            style.shade(axes, x, seeds.min(axis=1), seeds.max(axis=1), colour)
        axes.set(
            title=f"{find_dataset(table.dataset.iloc[0]).title}, {protocol} protocol", ylabel=ylabel
        )
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.24))
    row[0].set_xlabel("β (KL-Mat) or step (MF)")
    row[0].ticklabel_format(axis="x", style="sci", scilimits=(0, 0), useMathText=True)
    _label_betas(row[1], table[table.protocol == "controlled"])
    return figure


def _label_betas(axes: Axes, table: pd.DataFrame) -> None:
    unstable = table.groupby("beta").unstable.any()
    labels = [f"{beta:g}" + "\nunstable" * flag for beta, flag in unstable.items()]
    axes.set_xticks(range(len(labels)), labels, fontsize=7.5)
    axes.set_xlabel("β", labelpad=-5 if unstable.any() else 4)
