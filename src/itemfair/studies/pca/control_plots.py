"""The controls for the PCA paper."""

import pandas as pd
from matplotlib.figure import Figure

from itemfair import style
from itemfair.datasets.dataset import find_dataset
from itemfair.style import AUC, RANK, by

_BLUE, _RED = style.look("vanilla"), style.look("item_weighted")
style.LOOKS |= {
    "vanilla_sign": style.Look("Vanilla, fitted on signs", "#882255", "v"),
    "vanilla_binary": _BLUE._replace(title="Vanilla, all on signs", linestyle=":"),
    "item_weighted_binary": _RED._replace(title="Item-Weighted, all on signs", linestyle=":"),
}
_VARIANTS = {
    "classic": "The authors' ties",
    "higher_id": "Ties to higher id",
    "lower_id": "Ties to lower id",
    "random_ties": "Random ties",
    "user_sample": "Sample of users",
}


def paired(table: pd.DataFrame) -> Figure:
    return _auc_over_lead(table.assign(panel=[find_dataset(key).title for key in table.dataset]))


def sensitivity(table: pd.DataFrame) -> Figure:
    return _auc_over_lead(table.assign(panel=table.variant.map(_VARIANTS)))


def _auc_over_lead(table: pd.DataFrame) -> Figure:
    count = table.panel.nunique()
    figure, grid = style.panels(
        2, count, 5.2, width=max(7.2, 2.1 * count), sharex=True, sharey="row"
    )
    for (top, bottom), (title, rows) in zip(grid.T, by(table, "panel"), strict=True):
        style.method_lines(top, rows, "rank", "auc", "auc_low", "auc_high")
        rivals = rows[(rows.method != "item_weighted") & ~rows.method.str.endswith("_binary")]
        style.method_lines(bottom, rivals, "rank", "lead", "lead_low", "lead_high")
        top.set_title(title)
        bottom.set_xlabel(RANK)
        for axes, neutral in (top, 0.5), (bottom, 0):
            axes.axhline(neutral, color=style.GREY, linewidth=0.8)
    grid[0, 0].set_ylabel(AUC)
    grid[1, 0].set_ylabel("Lead of Item-Weighted PCA")
    return style.legend_below(figure, 3)
