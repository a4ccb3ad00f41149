"""The controls for the KL-Mat paper, and exposure-KL's trade-off."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from itemfair.datasets.dataset import find_dataset
from itemfair.report import style
from itemfair.report.style import by

_GINI = "Gini of exposure"
style.LOOKS |= {
    "klmat_untrained": style.look("klmat")._replace(title="KL-Mat, no training"),
    "vanilla_mf_equal_rounds": style.look("vanilla_mf")._replace(title="Vanilla MF, equal rounds"),
    "dot_product_mf": style.Look("Dot-product MF", "#999933", "v"),
    "constant": style.Look("Constant", style.GREY, "."),
}


def rounds(table: pd.DataFrame, penalty: pd.DataFrame) -> Figure:
    measures = {"mae": "Mean absolute error", "matthew": "Matthew effect"}
    measures |= {"gini": _GINI, "coverage": "Coverage"}
    figure, grid = style.panels(2, 5, height=4.4, width=9.6)
    for row, (dataset, rows) in zip(grid, by(table, "dataset"), strict=True):
        colours, places = [style.look(key).colour for key in rows.method], range(len(rows))
        for axes, (measure, label) in zip(row, measures.items(), strict=False):
            axes.scatter(rows[measure], places, color=colours, s=36)
            axes.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5), yticks=places, yticklabels=[])
            axes.margins(x=0.15)
            axes.xaxis.set_major_locator(MaxNLocator(2))
        row[0].hlines(places, rows.mae_low, rows.mae_high, colors=colours)
        row[0].set(
            yticklabels=[style.look(key).title for key in rows.method],
            ylabel=find_dataset(dataset).title,
        )
        seeds = penalty[penalty.dataset == dataset]
        row[-1].bar(seeds.seed, 100 * seeds.penalised, color=style.look("klmat").colour)
        row[-1].set(xlabel="Seed", ylabel="Steps penalised (%)", xticks=seeds.seed)
    return figure


def active_penalty(table: pd.DataFrame) -> Figure:
    figure, grid = style.panels(2, 2, height=4.6, sharex=True)
    kinds = {
        "lasso": ("α from the author's Lasso", style.OTHERS[0]),
        "constant": ("Constant α", style.OTHERS[5]),
    }
    for column, (dataset, rows) in zip(grid.T, by(table, "dataset"), strict=True):
        for axes, measure, label in (
            (column[0], "gini", _GINI),
            (column[1], "mae", "Mean absolute error"),
        ):
            for kind, own in by(rows, "alpha"):
                title, colour = kinds[kind]
                seeds, failed = own.groupby("beta")[measure], own.groupby("beta").collapsed.any()
                x = np.arange(len(failed))
                axes.plot(x, seeds.mean(), "o-", color=colour, label=title)
                style.shade(axes, x, seeds.min(), seeds.max(), colour)
                axes.plot(
                    x[failed],
                    seeds.mean()[failed],
                    "kx",
                    markersize=8,
                    label="Worse than a constant, in some seed",
                )
            axes.set(ylabel=label, xticks=x, xticklabels=[f"{beta:g}" for beta in failed.index])
        column[0].set_title(find_dataset(dataset).title)
        column[1].set_xlabel("β")
    return style.legend_below(figure, 3)


def skew(table: pd.DataFrame) -> Figure:
    figure, row = style.panels(1, 2)
    for axes, measure, label in (
        (row[0], "matthew", "Degree of Matthew Effect"),
        (row[1], "gini", _GINI),
    ):
        for (items, rows), colour in zip(by(table, "items"), cycle(style.OTHERS[::2])):
            axes.plot(rows.exponent, rows[measure], "o-", color=colour, label=f"{items:,} items")
        axes.set(title="Generated exposures", xlabel="Zipf exponent (0 is even)", ylabel=label)
    return style.legend_below(figure, 4)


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
        column[1].set_xlabel(_GINI)
    return style.legend_below(figure, 3)
