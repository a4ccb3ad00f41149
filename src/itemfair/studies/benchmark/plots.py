"""Our results on the public splits, beside the published ones."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.metrics.lists import METRICS
from itemfair.report import style
from itemfair.report.style import by
from itemfair.studies.comparison import plots

_SHOWN = "ndcg", "recall", "gini", "items_hit"
_OURS: dict[str, Any] = {"color": "#0077BB", "ms": 4.5, "label": "Measured here"}
_MARKS: dict[str, dict[str, Any]] = {
    "chosen": _OURS,
    "given": _OURS,
    "reranked": {
        "color": plots.WAYS["balanced"].colour,
        "ms": 4.5,
        "label": "Re-ranked (our extension)",
    },
    "quoted": {"mfc": "none", "mec": "k", "ms": 8, "label": "Published (quoted)"},
}


def beside_published(table: pd.DataFrame) -> Figure:
    """Draw a row of panels for each data set, with a line for each method."""
    figure, grid = style.panels(table.dataset.nunique(), len(_SHOWN), 5.6, sharey="row")
    shown = table[table.role.isin(_MARKS)]
    for panels, (dataset, rows) in zip(grid, by(shown, "dataset"), strict=True):
        names = rows.method.map(_title) + rows.role.map({"reranked": ", re-ranked"}).fillna("")
        order = rows.ndcg.groupby(names).max().sort_values().index
        for axes, key in zip(panels, _SHOWN, strict=True):
            for role, own in by(rows, "role"):
                axes.plot(own[key], order.get_indexer(names[own.index]), "o", **_MARKS[role])
            axes.set_xlabel(METRICS[key].title)
            axes.margins(x=0.1)
        panels[0].set_yticks(range(len(order)), order)
        panels[0].set_title(find_dataset(dataset).title, loc="left")
    return style.legend_below(figure, 3)


def frontier(curves: pd.DataFrame, table: pd.DataFrame) -> Figure:
    """Draw the comparison's frontier, with a line at LightGCN's published accuracy."""
    figure = plots.frontier(curves)
    for _, row in table[table.method == "lightgcn"].iterrows():
        at, count = list(curves.dataset.unique()).index(row.dataset), curves.dataset.nunique()
        for first, key in (2 * at, "ndcg"), (2 * (count + at), "recall"):
            for axes in figure.axes[first : first + 2]:
                axes.axhline(row[key], color="k", lw=0.7, ls="-.", label="LightGCN (quoted)")
    figure.legends.clear()
    return style.legend_below(figure, 4)


def _title(method: str) -> str:
    return "LightGCN" if method == "lightgcn" else style.look(method).title
