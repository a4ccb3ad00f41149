"""Accuracy against fairness on the top-N task."""

from itertools import product
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.metrics.lists import METRICS
from itemfair.report import style
from itemfair.report.style import Look, by

WAYS = {
    "balanced": Look("Re-ranking by KL (our extension)", "#CC3311", "o"),
    "discount": Look("Popularity discount", "#0077BB", "s"),
    "fairrec": Look("FairRec", "#009988", "D"),
    "filler": Look("Random filler (control)", style.GREY, "x", ":"),
    "gamma": Look("Item-Weighted PCA's γ", "#EE9933", "^", "--"),
    "beta": Look("KL-Mat's β", "#CC79A7", "P", "--"),
}
_CONTENDER = 0.6  # of the best NDCG; whatever is lower is named, and not drawn
_FAIRNESS = {"gini": "Gini of exposure", "items_hit": "Items hit"}


def accuracy_against_gini(table: pd.DataFrame) -> Figure:
    """Draw a row for each data set: NDCG against Gini, and against the items hit."""
    count = table.dataset.nunique()
    figure, grid = style.panels(count, 2, 0.8 + 2.9 * count, squeeze=False, sharey="row")
    for pair, (dataset, rows) in zip(grid, by(table, "dataset"), strict=True):
        chosen = rows[rows.role == "chosen"]
        means = by(chosen, "method")[["ndcg", *_FAIRNESS]].mean()
        drawn = means.ndcg >= _CONTENDER * means.ndcg.max()
        for axes, (x, label) in zip(pair, _FAIRNESS.items(), strict=True):
            for method, mean in means[drawn].iterrows():
                own, look = chosen[chosen.method == method], style.look(method)
                for _, split in own.iterrows():
                    ray = [mean[x], split[x]], [mean.ndcg, split.ndcg]
                    axes.plot(*ray, ".-", color=look.colour, lw=0.5, ms=3, alpha=0.5)
                axes.plot(mean[x], mean.ndcg, **look.line(linestyle="", markersize=7, zorder=3))
            axes.set_xlabel(label)
        pair[0].set_ylabel("NDCG")
        pair[0].set_title(find_dataset(dataset).title if count > 1 else "", loc="left")
        low = {style.look(key).title: ndcg for key, ndcg in means.ndcg[~drawn].items()}
        _name_the_rest(pair[1], low)
    return style.legend_below(figure, 4)


def frontier(table: pd.DataFrame) -> Figure:
    """Draw four panels for each data set: NDCG and recall, against Gini and the items hit."""
    count = table.dataset.nunique()
    figure, grid = style.panels(2, 2 * count, 6.0, width=4.9 * count)
    for at, (dataset, rows) in enumerate(by(table, "dataset")):
        four, plain = grid[:, 2 * at : 2 * at + 2], rows[rows.role == "plain"].iloc[0]
        best = by(rows, "way").ndcg.max()
        low = best[best < _CONTENDER * plain.ndcg]
        cells = product(("ndcg", "recall"), _FAIRNESS)
        for axes, (y, x) in zip(four.flat, cells, strict=True):
            _curves(axes, rows[~rows.way.isin(low.index)], x, y)
            axes.set(ylim=(0.68 * plain[y], 1.07 * plain[y]))
            axes.set(xlabel=_FAIRNESS[x] * (y == "recall"), ylabel=METRICS[y].title * (x == "gini"))
            axes.tick_params(labelleft=x == "gini", labelbottom=y == "recall")
        title = f"{find_dataset(dataset).title}, from {style.look(plain.method).title}"
        four[0, 0].set_title(title, loc="left")
        _name_the_rest(four[0, 1], {WAYS[way].title: ndcg for way, ndcg in low.items()})
    return style.legend_below(figure, 2 * count)


def _curves(axes: Axes, rows: pd.DataFrame, x: str, y: str) -> None:
    plain, budgets = (rows[rows.role == role] for role in ("plain", "budget"))
    axes.plot(plain[x], plain[y], "k*", ms=9, zorder=5, label="Plain lists")
    for way, curve in by(rows[rows.role == "swept"], "way"):
        top = 4 if way == "balanced" else 2
        axes.plot(curve[x], curve[y], **WAYS[way].line(markersize=3, linewidth=1.1, zorder=top))
    ring: dict[str, Any] = {"mfc": "none", "mec": "k", "ms": 7, "zorder": 5}
    label = f"Ours, for budgets of {', '.join(f'{100 * each:g}%' for each in budgets.budget)}"
    axes.plot(budgets[x], budgets[y], "o", label=label, **ring)


def _name_the_rest(axes: Axes, ndcg: dict[str, float]) -> None:
    if ndcg:
        rest = ", ".join(f"{title} (NDCG {value:.3f})" for title, value in ndcg.items())
        axes.set_title(f"Off the scale: {rest}", loc="right", size=7, color=style.GREY)
