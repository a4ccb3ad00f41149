"""Figures 1-7 of the Item-Weighted PCA paper. `points` are those that the paper plots."""

from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from itemfair.datasets.dataset import title_of
from itemfair.report import style
from itemfair.report.style import AUC, RANK, by, legend_below, panels
from itemfair.studies.panels import for_each_dataset
from itemfair.studies.pca.overlays import with_points
from itemfair.tables import unescaped

_DIAGONAL = "Mean diagonal of P"
_LONGEST_NAME = 24


def mechanisms(
    errors: pd.DataFrame,
    half_ranks: pd.DataFrame,
    diagonal: pd.DataFrame,
    points: pd.DataFrame | None = None,
) -> Figure:
    figure, (a, b, c) = panels(1, 3, height=3.9, width=8.8)
    _mechanisms(a, b, c, errors, half_ranks, diagonal, noun="artists")
    return with_points(figure, points, fig1a=errors, fig1b=half_ranks, fig1c=diagonal)


def mechanisms_of_each(*tables: pd.DataFrame) -> Figure:
    """Draw the same three tables with a row of panels for each data set."""
    datasets = tables[0].dataset.unique()
    figure, grid = panels(len(datasets), 3, height=3.7 * len(datasets), width=8.8, squeeze=False)
    for (a, b, c), dataset in zip(grid, datasets, strict=True):
        errors, half_ranks, diagonal = (table[table.dataset == dataset] for table in tables)
        _mechanisms(a, b, c, errors, half_ranks, diagonal, noun="items")
        if half_ranks.popularity.max() < 30 * half_ranks.popularity.min():  # few powers of ten
            b.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            b.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
            b.xaxis.set_minor_formatter(NullFormatter())
        a.set_ylabel(f"{title_of(dataset)}\n{a.get_ylabel()}")
    return figure


def _mechanisms(
    a: Axes,
    b: Axes,
    c: Axes,
    errors: pd.DataFrame,
    half_ranks: pd.DataFrame,
    diagonal: pd.DataFrame,
    noun: str,
) -> None:
    colours = cycle([*style.OTHERS, "#882255"])
    for place, (item, rows) in enumerate(by(errors, "item"), 1):
        if item == "overall":
            a.plot(rows["rank"], rows.error, "--", color="black", label=f"All {noun}")
        else:
            a.plot(rows["rank"], rows.error, color=next(colours), label=_label(item, place))
    a.set(title=f"(A) Error of single {noun}", xlabel=RANK, ylabel="Normalised item error")
    below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "fontsize": 7}
    legend = a.legend(handles=a.lines, ncols=2, columnspacing=0.8, handlelength=1.4, **below)
    for text in legend.get_texts():
        text.set_parse_math(False)

    b.scatter(
        half_ranks.popularity,
        half_ranks.half_rank,
        s=4,
        zorder=2,
        color=style.look("vanilla").colour,
    )
    b.set(title="(B) Rank that halves the error", xscale="log")
    b.set(xlabel="Popularity (column sum of X)", ylabel="First rank with error below 0.5")

    style.group_lines(c, diagonal, "diagonal")
    c.set(title="(C) Specialisation", ylabel=_DIAGONAL)
    c.legend(handles=style.group_keys(diagonal), **below)


def _label(name: str, place: int) -> str:
    """Shorten an item's name. One in a script that the font lacks goes by its place."""
    name, font = style.one_line(unescaped([name])[0]), get_font(findfont(FontProperties()))
    if not all(font.get_char_index(ord(character)) for character in name):
        return f"Item {place}"
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def specialization(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    return with_points(_by_group(table, "diagonal", _DIAGONAL), points, fig2=table)


def auc(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    return with_points(_by_method(table, "rank", RANK, AUC), points, fig3=table)


def auc_by_popularity(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    return with_points(_by_group(table, "auc", AUC), points, fig4=table)


def missing_data(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    label = AUC + " at r = {rank}"
    figure = _by_method(table, "alpha", "Share of entries dropped, α", label, "auc_min", "auc_max")
    return with_points(figure, points, fig5=table)


def singular_value(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    figure, axes = panels(1, 1, width=5, height=3.4)
    colour = style.OTHERS[0]
    axes.plot(table.users, table["mean"], "o-", color=colour, markersize=3, label="Mean")
    style.shade(axes, table.users, table.p01, table.p99, colour, label="1st to 99th percentile")
    axes.plot(table.users, table.limit, ":", color=style.OTHERS[5], label="Predicted slope")
    axes.set(xlabel="Users n", ylabel="Smallest squared singular value")
    return with_points(legend_below(figure, 3), points, fig6=table)


def missing_data_by_rank(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    figure = _by_method(table, "rank", RANK, f"{AUC}, mean over α", "auc_min", "auc_max")
    return with_points(figure, points, fig7=table)


def _by_method(table: pd.DataFrame, x: str, xlabel: str, ylabel: str, *band: str) -> Figure:
    figure, each = for_each_dataset(table)
    for axes, rows in each:
        style.method_lines(axes, rows, x, "auc", *band)
        axes.set(xlabel=xlabel, ylabel=ylabel.format(rank=rows["rank"].iloc[0]))
    return legend_below(figure, 3)


def _by_group(table: pd.DataFrame, y: str, ylabel: str) -> Figure:
    figure, each = for_each_dataset(table)
    for axes, rows in each:
        style.group_lines(axes, rows, y)
        axes.set_ylabel(ylabel)
    return legend_below(figure, 5, style.group_keys(table))
