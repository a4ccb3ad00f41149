"""Our results on the public splits, beside the published ones."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.metrics.lists import METRICS
from itemfair.registry import find_reranker
from itemfair.report import style
from itemfair.report.style import by
from itemfair.reranking.objectives.base import Objective
from itemfair.reranking.objectives.takers import Takers
from itemfair.studies.comparison import plots

_SHOWN = "ndcg", "recall", "gini", "items_hit"
_RED, _BLUE = (Takers.look or "r")[0], "#0077BB"
_OURS: dict[str, Any] = {"color": _BLUE, "ms": 4.5, "label": "Measured here"}
_MARKS: dict[str, dict[str, Any]] = {
    "chosen": _OURS,
    "given": _OURS,
    "budget": {"color": _RED, "ms": 4.5, "label": "Re-ranked (our extension)"},
    "quoted": {"mfc": "none", "mec": "k", "ms": 8, "label": "Published (quoted)"},
}


def beside_published(table: pd.DataFrame) -> Figure:
    """Draw a row of panels for each data set, with a line for each method."""
    figure, grid = style.panels(table.dataset.nunique(), len(_SHOWN), 5.6, sharey="row")
    shown = table[table.role.isin(_MARKS)]
    for panels, (dataset, rows) in zip(grid, by(shown, "dataset"), strict=True):
        budgets = rows.budget.map(lambda share: f", {100 * share:g}% budget", na_action="ignore")
        names = rows.method.map(_title) + budgets.fillna("")
        order = rows.ndcg.groupby(names).max().sort_values().index
        for axes, key in zip(panels, _SHOWN, strict=True):
            for role, own in by(rows, "role"):
                axes.plot(own[key], order.get_indexer(names[own.index]), "o", **_MARKS[role])
            axes.set_xlabel(METRICS[key].title)
            axes.margins(x=0.1)
        panels[0].set_yticks(range(len(order)), order)
        panels[0].set_title(find_dataset(dataset).title, loc="left")
    return style.legend_below(figure, 3)


def frontier(curves: pd.DataFrame) -> Figure:
    return plots.frontier(curves)


def takers(*tables: pd.DataFrame) -> Figure:
    """Draw the items hit at the smallest loss: plain, by the best baseline, and by takers."""
    table = pd.concat(tables, ignore_index=True)
    loss = table.max_loss[table.way != "plain"].min()
    figure, axes = style.panels(1, 1, 1 + 0.68 * table.dataset.nunique())
    for at, (_, own) in enumerate(by(table, "dataset")):
        plain, rows = own[own.way == "plain"], own[own.max_loss == loss]
        ours = rows.way.map(lambda way: issubclass(find_reranker(way), Objective))
        bars = {
            "Plain lists": (plain, "#BBBBBB"),
            "Best baseline": (rows[~ours].nlargest(1, "items_hit"), _BLUE),
            Takers.title: (rows[rows.way == Takers.key], _RED),
        }
        for place, (label, (row, colour)) in enumerate(bars.items()):
            gains = row.items_hit / plain.items_hit.item()
            drawn = axes.barh(at + 0.27 * (place - 1), gains, 0.25, color=colour, label=label)
            names = row.title.radd("  ") if place == 1 else [""] * len(row)
            texts = map("{:,.0f}{}".format, row.items_hit, names)
            axes.bar_label(drawn, list(texts), padding=3, size=8)
    titles = [find_dataset(key).title for key in table.dataset.unique()]
    axes.set_yticks(range(len(titles)), titles, size=9.5)
    axes.set(xlabel="Relative to the plain lists", ylim=(len(titles) - 0.45, -0.55))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.margins(x=0.17)
    axes.grid(False)
    axes.set_title(f"Items that find a taker, for a loss of {100 * loss:g}% of NDCG", loc="left")
    return style.legend_below(figure, 3)


def _title(method: str) -> str:
    return "LightGCN" if method == "lightgcn" else style.look(method).title
