"""The figures of an audit."""

import pandas as pd
from matplotlib.figure import Figure

from itemfair import style

_LONGEST_NAME = 36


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


def _label(name: str) -> str:
    line = "".join(character if character.isprintable() else " " for character in name)
    return line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + "…"
