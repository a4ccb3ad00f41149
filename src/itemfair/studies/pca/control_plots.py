"""The controls for the PCA paper."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from itemfair.datasets.dataset import title_of
from itemfair.report import style
from itemfair.report.style import AUC, RANK, by
from itemfair.studies.panels import for_each_dataset

style.LOOKS |= {
    "unweighted": style.variant("item_weighted", "Item-Weighted PCA at γ = 0", "v"),
    "vanilla_sign": style.variant("vanilla", "Vanilla, fitted on signs", "v"),
    "vanilla_binary": style.variant("vanilla", "Vanilla, all on signs", "", ":"),
    "item_weighted_binary": style.variant("item_weighted", "Item-Weighted, all on signs", "", ":"),
}
_VARIANTS = {
    "classic": "The authors' ties",
    "higher_id": "Ties to higher id",
    "lower_id": "Ties to lower id",
    "random_ties": "Random ties",
    "user_sample": "Sample of users",
}


def paired(table: pd.DataFrame) -> Figure:
    return _auc_over_lead(table.assign(panel=table.dataset.map(title_of)))


def held_out(table: pd.DataFrame) -> Figure:
    """Draw the paper's three methods. The table also has two variants."""
    return paired(table[~table.method.isin(["unweighted", "vanilla_sign"])])


def held_out_groups(table: pd.DataFrame) -> Figure:
    leads = table[(table.method == "vanilla") & (table.group != "all")]
    figure, each = for_each_dataset(leads, sharey=True)
    for axes, rows in each:
        style.group_lines(axes, rows, "lead")
        for group, own in by(rows, "group"):
            style.shade(axes, own["rank"], own.lead_low, own.lead_high, style.GROUP_COLOURS[group])
        axes.axhline(0, color=style.GREY, linewidth=0.8)
        if axes.get_subplotspec().is_first_col():
            axes.set_ylabel("Lead over vanilla PCA, in Item AUC")
    return style.legend_below(figure, 3, style.group_keys(leads))


def weights(table: pd.DataFrame) -> Figure:
    figure, grid = _two_rows(table.dataset.nunique(), 4.8, sharex="col", sharey=True)
    for axes, ((dataset, users), rows) in zip(
        grid.T.flat, by(table, "dataset", "users"), strict=True
    ):
        style.method_lines(axes, rows, "rank", "auc")
        axes.set(
            title=f"{title_of(dataset)}\n{users.replace('_', '-').capitalize()} users",
            xlabel=RANK,
            ylabel=AUC,
        )
        axes.label_outer()
    return style.legend_below(figure, 3)


def sensitivity(table: pd.DataFrame) -> Figure:
    return _auc_over_lead(table.assign(panel=table.variant.map(_VARIANTS)))


def _two_rows(columns: int, height: float, **sharing: Any) -> tuple[Figure, Any]:
    return style.panels(2, columns, height, width=max(7.2, 2.2 * columns), squeeze=False, **sharing)


def _auc_over_lead(table: pd.DataFrame) -> Figure:
    figure, grid = _two_rows(table.panel.nunique(), 5.2, sharex="col", sharey="row")
    for (top, bottom), (title, rows) in zip(grid.T, by(table, "panel"), strict=True):
        style.method_lines(top, rows, "rank", "auc", "auc_low", "auc_high")
        rivals = rows[(rows.method != "item_weighted") & ~rows.method.str.endswith("_binary")]
        style.method_lines(bottom, rivals, "rank", "lead", "lead_low", "lead_high")
        top.set_title(title)
        bottom.set_xlabel(RANK)
        for axes, neutral in (top, 0.5), (bottom, 0):
            axes.axhline(neutral, color=style.GREY, linewidth=0.8)
    grid[0, 0].set_ylabel(AUC)
    grid[1, 0].set_ylabel("Item-Weighted PCA's lead\nover each method")
    return style.legend_below(figure, 3)
