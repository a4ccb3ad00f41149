"""Figures 1-7 of the Item-Weighted PCA paper. `points` are those that the paper plots."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.report import style
from itemfair.report.style import AUC, RANK, by, legend_below, panels
from itemfair.studies.pca.overlays import with_points

_DIAGONAL = "Mean diagonal of P"


def mechanisms(
    errors: pd.DataFrame,
    half_ranks: pd.DataFrame,
    diagonal: pd.DataFrame,
    points: pd.DataFrame | None = None,
) -> Figure:
    figure, (a, b, c) = panels(1, 3, height=3.9, width=8.8)
    colours = cycle([*style.OTHERS, "#882255"])
    for item, rows in by(errors, "item"):
        if item == "overall":
            a.plot(rows["rank"], rows.error, "--", color="black", label="All artists")
        else:
            a.plot(rows["rank"], rows.error, color=next(colours), label=item)
    a.set(title="(A) Error of single artists", xlabel=RANK, ylabel="Normalised item error")
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "fontsize": 7}
    for text in a.legend(ncols=2, columnspacing=0.8, handlelength=1.4, **below).get_texts():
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
    return with_points(figure, points, 1)


def specialization(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    return with_points(_by_group(table, "diagonal", _DIAGONAL), points, 2)


def auc(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    return with_points(_by_method(table, "rank", RANK, AUC), points, 3)


def auc_by_popularity(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    return with_points(_by_group(table, "auc", AUC), points, 4)


def missing_data(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    label = f"{AUC} at r = {table['rank'].iloc[0]}"
    figure = _by_method(table, "alpha", "Share of entries dropped, α", label, "auc_min", "auc_max")
    return with_points(figure, points, 5)


def singular_value(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    figure, axes = panels(1, 1, width=5, height=3.4)
    colour = style.OTHERS[0]
    axes.plot(table.users, table["mean"], "o-", color=colour, markersize=3, label="Mean")
    style.shade(axes, table.users, table.p01, table.p99, colour, label="1st to 99th percentile")
    axes.plot(table.users, table.limit, ":", color=style.OTHERS[5], label="Predicted slope")
    axes.set(xlabel="Users n", ylabel="Smallest squared singular value")
    return with_points(legend_below(figure, 3), points, 6)


def missing_data_by_rank(table: pd.DataFrame, points: pd.DataFrame | None = None) -> Figure:
    figure = _by_method(table, "rank", RANK, f"{AUC}, mean over α", "auc_min", "auc_max")
    return with_points(figure, points, 7)


def _by_method(table: pd.DataFrame, x: str, xlabel: str, ylabel: str, *band: str) -> Figure:
    figure, row = panels(1, 2)
    for axes, (dataset, rows) in zip(row, by(table, "dataset"), strict=True):
        style.method_lines(axes, rows, x, "auc", *band)
        axes.set(title=find_dataset(dataset).title, xlabel=xlabel, ylabel=ylabel)
    return legend_below(figure, 3)


def _by_group(table: pd.DataFrame, y: str, ylabel: str) -> Figure:
    figure, row = panels(1, 2)
    for axes, (dataset, rows) in zip(row, by(table, "dataset"), strict=True):
        style.group_lines(axes, rows, y)
        axes.set(title=find_dataset(dataset).title, ylabel=ylabel)
    return legend_below(figure, 5, style.group_keys(table))
