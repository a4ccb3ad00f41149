"""The controls for the KL-Mat paper."""

from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from itemfair.datasets.dataset import title_of
from itemfair.report import style
from itemfair.report.style import GINI, by
from itemfair.studies.klmat.plots import MAE, MATTHEW, authors_axis, authors_points

style.LOOKS |= {
    "klmat_untrained": style.variant("klmat", "KL-Mat, no training", "X"),
    "vanilla_mf_equal_rounds": style.variant("vanilla_mf", "Vanilla MF, equal rounds", "X"),
    "constant": style.Look("Constant", "#444444", "."),
}
_ALPHAS = {
    "lasso": style.variant("klmat", "KL-Mat, α from the author's Lasso", "o", ":"),
    "constant": style.variant("klmat", "KL-Mat, constant α", "P", "-"),
}


def untrained(table: pd.DataFrame) -> Figure:
    figure, grid = style.panels(2, 2, height=4.8, sharex=True)
    for axes, (name, rows) in zip(grid.T.flat, by(table, "figure"), strict=False):
        axes.plot(rows.x, rows.value, **style.look("klmat_untrained").line())
        axes.set_title(f"Figure {name[3:]}, {title_of(rows.dataset.iloc[0])}")
        authors_points(axes, rows)
        axes.margins(y=0.15)
    for top, bottom in grid.T:
        top.set_ylabel(MAE)
        bottom.set_ylabel(MATTHEW)
        authors_axis(bottom, "β")
    return style.legend_below(figure, 2)


def rounds(table: pd.DataFrame, penalty: pd.DataFrame) -> Figure:
    measures = {"mae": MAE, "matthew": "Matthew effect"}
    measures |= {"gini": GINI, "coverage": "Coverage"}
    count = table.dataset.nunique()
    figure, grid = style.panels(count, 5, height=2 * count, width=8.4, squeeze=False)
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
            ylabel=title_of(dataset),
        )
        seeds = penalty[penalty.dataset == dataset]
        row[-1].bar(seeds.seed, 100 * seeds.penalised, color=style.look("klmat").colour)
        row[-1].set(xlabel="Seed", ylabel="Steps penalised (%)", xticks=seeds.seed)
    return figure


def active_penalty(table: pd.DataFrame) -> Figure:
    """A setting that collapsed in some seed would set the scale, so its mean is written instead."""
    figure, grid = style.panels(2, table.dataset.nunique(), 5, sharex=True, squeeze=False)
    betas = sorted(set(table.beta))
    failed = table.groupby(["dataset", "alpha", "beta"]).collapsed.transform("any")
    # Where the baseline too is worse than a constant, the penalty has broken nothing.
    failed &= ~table.dataset.isin(table.dataset[failed & (table.beta == 0)])
    table = table.assign(x=table.beta.map(betas.index), failed=failed)
    for column, (dataset, rows) in zip(grid.T, by(table, "dataset"), strict=True):
        for axes, measure, label in (column[0], "gini", GINI), (column[1], "mae", MAE):
            for kind, own in by(rows[~rows.failed], "alpha"):
                seeds, look = own.groupby("x")[measure], _ALPHAS[kind]
                axes.plot(seeds.mean(), **look.line())
                style.shade(axes, seeds.mean().index, seeds.min(), seeds.max(), look.colour)
            for x, own in by(rows[rows.failed], "x"):
                edge: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "color": "black"}
                lower = own[measure].mean() < rows[measure][rows.beta == 0].mean()
                cross, text, side = (0.04, 0.08, "bottom") if lower else (0.96, 0.91, "top")
                axes.plot(x, cross, "x", label="Collapsed, with its mean", **edge)
                means = "\n".join(f"{mean:.2f}" for mean in by(own, "alpha")[measure].mean())
                axes.text(x, text, means, ha="center", va=side, size=7, **edge)
            axes.margins(y=0.35)
            axes.set(ylabel=label, xlim=(-0.5, len(betas) - 0.5))
            axes.set_xticks(range(len(betas)), [f"{beta:g}" for beta in betas])
        column[0].set_title(title_of(dataset))
        column[1].set_xlabel("β")
    return style.legend_below(figure, 3)


def skew(table: pd.DataFrame) -> Figure:
    figure, row = style.panels(1, 2)
    for axes, measure, label in (
        (row[0], "matthew", MATTHEW),
        (row[1], "gini", GINI),
    ):
        for (items, rows), colour in zip(by(table, "items"), cycle(style.OTHERS[::2])):
            axes.plot(rows.exponent, rows[measure], "o-", color=colour, label=f"{items:,} items")
        axes.set(title="Generated exposures", xlabel="Zipf exponent (0 is even)", ylabel=label)
    return style.legend_below(figure, 4)
