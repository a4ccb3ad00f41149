"""The figures of an audit."""

import pandas as pd
from matplotlib.figure import Figure

from itemfair.report import style

_LONGEST_NAME = 36
_SYSTEMS = {"plain": ("Plain lists", "#0072B2"), "advised": ("Advised lists", "#D55E00")}
_EVENNESS = {
    "gini": "Inequality (Gini)",
    "items_hit": "Items that found a taker",
    "tail_recall": "Long-tail choices found",
}


def costs(table: pd.DataFrame) -> Figure:
    """Draw what each budget buys, against the accuracy that it lost on test."""
    figure, row = style.panels(1, 3, height=2.6)
    loss = 1 - table.ndcg / (table.ndcg.iloc[0] or 1)
    for axes, (key, title) in zip(row, _EVENNESS.items(), strict=True):
        axes.plot(loss, table[key], "o-", color=style.GREY, label="Budgets")
        for system, (label, colour) in _SYSTEMS.items():
            if (own := table.system == system).any():
                axes.plot(loss[own], table[key][own], "o", color=colour, markersize=8, label=label)
        axes.set(title=title, xlabel="Accuracy lost on test")
        axes.xaxis.set_major_formatter(_percent)
    row[2].yaxis.set_major_formatter(_percent)
    return style.legend_below(figure, 3)


def methods(chosen: pd.DataFrame, advised: pd.Series) -> Figure:
    """Draw each method's accuracy on test against how it treats the items."""
    figure, row = style.panels(1, 3, height=3.2, sharey=True)
    for axes, (key, title) in zip(row, _EVENNESS.items(), strict=True):
        for _, own in chosen.iterrows():
            axes.plot(own[key], own.ndcg, **style.look(own.method).line(linestyle="", markersize=7))
        label, colour = _SYSTEMS["advised"]
        ring = {"markerfacecolor": "none", "markeredgewidth": 2, "markersize": 10}
        axes.plot(advised[key], advised.ndcg, "o", color=colour, label=label, **ring)
        axes.set_xlabel(title)
    row[2].xaxis.set_major_formatter(_percent)
    row[0].set_ylabel("Accuracy (NDCG)")
    return style.legend_below(figure, 4)


def auc(table: pd.DataFrame) -> Figure:
    """Draw the paper's Figures 3 and 4, and under them the same among held-out users."""
    figure, grid = style.panels(2, 2, height=5.6, sharex=True, sharey="row")
    titles = {"fitted": "Fitted users, as in the paper", "held_out": "Held-out users"}
    groups = table[(table.group != "all") & (table.method != "column_normalized")]
    for (left, right), (among, title) in zip(grid, titles.items(), strict=True):
        style.method_lines(
            left, table[(table.group == "all") & (table.among == among)], "rank", "auc"
        )
        style.group_lines(right, groups[groups.among == among], "auc")
        left.set(title=title, xlabel=style.RANK, ylabel=style.AUC)
        right.set(title="The same, by popularity")
    left.set_xscale("log", base=2)
    left.xaxis.set_major_formatter("{x:g}")
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.22)}
    left.legend(handles=grid[0, 0].get_lines(), **below)
    right.legend(handles=style.group_keys(groups), ncols=2, **below)
    return figure


def mechanisms(table: pd.DataFrame) -> Figure:
    figure, (left, right) = style.panels(1, 2, height=3.4)
    style.group_lines(left, table, "error")
    left.set(title="1. Are unpopular items left out?", ylabel="Mean normalised error")
    style.group_lines(right, table, "diagonal")
    right.set(title="2. Are popular items copied?", ylabel="Mean diagonal of P")
    return style.legend_below(figure, 3, style.group_keys(table))


def worst_served(items: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 1, height=1.3 + 0.2 * len(items))
    places = range(len(items))
    axes.hlines(places, items.auc_vanilla, items.auc_item_weighted, color="#CCCCCC", zorder=1)
    for method in "vanilla", "item_weighted":
        look = {"color": style.look(method).colour, "marker": style.look(method).marker}
        axes.scatter(items[f"auc_{method}"], places, label=style.look(method).title, **look)
    axes.axvline(0.5, color=style.GREY, linewidth=0.8)
    axes.set_yticks(places, [_label(name) for name in items.name], parse_math=False)
    axes.set(xlabel="AUC among held-out users (0.5 is chance)", ylabel="Item")
    axes.invert_yaxis()
    return style.legend_below(figure, 2)


def _percent(share: float, _: int) -> str:
    return f"{round(100 * share, 6) + 0:g}%"


def _label(name: str) -> str:
    line = style.one_line(name)
    return line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + "…"
