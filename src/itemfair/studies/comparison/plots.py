"""Accuracy against fairness on the top-N task."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.registry import find_reranker
from itemfair.report import style
from itemfair.report.frontier import draw, looks
from itemfair.report.style import by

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
    """Draw a row for each data set, from its first split."""
    count, keys = table.dataset.nunique(), ["items_hit", "gini", "hits"]
    figure, grid = style.panels(count, len(keys), 0.7 + 2.5 * count, squeeze=False)
    read = table[table.role == "at_loss"]
    marks = looks({way: find_reranker(way) for way in read.way.unique()})
    for row, (dataset, rows) in zip(grid, by(table[table.repeat == 0], "dataset"), strict=True):
        draw(row, keys, rows, marks, read.max_loss.max())
        model = style.look(rows.method.iloc[0]).title
        row[0].set_title(f"{find_dataset(dataset).title}, from {model}", loc="left")
    figure.set_layout_engine("constrained", hspace=0.06)
    return style.legend_below(figure, 4)


def _name_the_rest(axes: Axes, ndcg: dict[str, float]) -> None:
    if ndcg:
        rest = ", ".join(f"{title} (NDCG {value:.3f})" for title, value in ndcg.items())
        axes.set_title(f"Off the scale: {rest}", loc="right", size=7, color=style.GREY)
