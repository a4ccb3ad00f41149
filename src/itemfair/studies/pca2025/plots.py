"""Figures 1-4 and 6-8 of the 2025 version, and what we set beside them."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.report import style
from itemfair.report.style import AUC, GREY, RANK, by, legend_below, panels
from itemfair.studies.pca import plots as earlier

_NORMALIZED = style.look("column_normalized")
_LOOKS = {
    "vanilla": style.look("vanilla"),
    "column_normalized": _NORMALIZED._replace(title="Normalized PCA, as the authors score it"),
    "column_normalized_scaled_back": style.variant(
        "column_normalized", "Normalized PCA, scaled back", "D"
    ),
    "item_weighted": style.look("item_weighted"),
    "item_weighted_normalized": style.variant(
        "item_weighted", "Item-Weighted PCA, on normalized columns", "v"
    ),
    "weighted_mf": style.look("als")._replace(title="Weighted MF"),
}
_METRICS = {
    "specialization": "Specialisation",
    "diagonal": "Mean diagonal of P",
    "recall": "Recall",
    "precision": "Precision",
    "ndcg": "NDCG",
    "mrr_sum": "“MRR” (sum over hits)",
    "item_precision": "Item precision",
    "item_auc": AUC,
}
_SOURCE = (
    "Grey dots and black bars: the output stored in the authors' notebook (fair-cf, Teaser.ipynb)"
)


def mechanisms(
    errors: pd.DataFrame,
    half_ranks: pd.DataFrame,
    diagonal: pd.DataFrame,
    points: pd.DataFrame | None = None,
) -> Figure:
    """Draw the earlier version's figure, with the norm as popularity and an even diagonal."""
    figure = earlier.mechanisms(errors, half_ranks, diagonal)
    _, b, c = figure.axes
    b.set_xlabel("Popularity (column norm of X)")
    even = c.plot([0, len(half_ranks)], [0, 1], "--", color="black", label="All artists, r / d")
    keys = style.group_keys(diagonal) + even
    c.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, -0.2), fontsize=7)
    if points is not None:
        _draw_points(figure, points, half_ranks.popularity)
    return figure


def _draw_points(figure: Figure, points: pd.DataFrame, norms: pd.Series) -> None:
    """Draw the authors' points, and their means for the most popular artists and for the rest."""
    for axes, panel in zip(figure.axes, ("fig1a", "fig1b_text", "fig1c"), strict=True):
        rows = points[points.figure == panel]
        if panel == "fig1b_text":
            ends = rows.series.map({"head_by_norm": norms.max(), "rest_by_norm": norms.min()})
            axes.hlines(rows.published, norms.quantile(1 - rows.x), ends, color="black")
        else:
            style.published_dots(axes, rows, s=35)
        style.count_matches(axes, rows, f"{rows.deviation.abs().max():.4f}")
    figure.suptitle(_SOURCE, fontsize=7.5, color=GREY)


def by_rank(table: pd.DataFrame) -> Figure:
    """Draw a row for each data set, and a panel for each metric and group."""
    figure, cells = _grid(table)
    for axes, rows in cells:
        _lines(axes, rows)
    return legend_below(figure, 3 if table.method.nunique() == 3 else 2)


def in_sample(table: pd.DataFrame) -> Figure:
    return by_rank(table[table.group.isin(["all", "low"])])


def shuffled(null: pd.DataFrame, real: pd.DataFrame) -> Figure:
    both = pd.concat([null.assign(real=False), real.assign(real=True)]).query("group == 'all'")
    figure, cells = _grid(both)
    for axes, rows in cells:
        _lines(axes, rows[rows.real], label=None, marker="", linestyle=":", linewidth=1)
        _lines(axes, rows[~rows.real])
        if rows.metric.iloc[0] == "item_auc":
            axes.axhline(0.5, color=GREY, linewidth=0.8)
    figure.axes[0].plot([], [], ":", color=GREY, linewidth=1, label="On the real columns")
    return legend_below(figure, 2)


def by_gamma(table: pd.DataFrame) -> Figure:
    figure, cells = _grid(table)
    for axes, rows in cells:
        for method, own in by(rows, "method"):
            look = _LOOKS[method]
            if method == "item_weighted":
                axes.plot(own.gamma, own.value, **look.line(markersize=3))
            else:
                axes.axhline(own.value.item(), **look.line(marker=""))
        axes.set_xlabel(f"γ, at r = {rows['rank'].iloc[0]}")
        if rows.metric.iloc[0] == "item_auc":
            axes.set_ylabel(f"{AUC}, with the diagonal")
    return legend_below(figure, 2)


def _grid(table: pd.DataFrame) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """Return a figure, and each of its labelled panels with the rows that belong there."""
    table = table.assign(group=table.get("group", "all"))
    datasets = list(table.dataset.unique())
    kinds = sorted(
        dict.fromkeys(zip(table.metric, table.group, strict=True)),
        key=lambda kind: list(_METRICS).index(kind[0]),
    )
    width = 8.4 if len(kinds) > 2 else 7.2
    figure, grid = panels(len(datasets), len(kinds), height=5.2, width=width, squeeze=False)
    figure.set_layout_engine("constrained", hspace=0.09)
    cells = []
    for (dataset, metric, group), rows in by(table, "dataset", "metric", "group"):
        axes = grid[datasets.index(dataset), kinds.index((metric, group))]
        among = "" if group == "all" else f"\n{group} popularity"
        axes.set(title=find_dataset(dataset).title + among, ylabel=_METRICS[metric])
        cells.append((axes, rows))
    return figure, cells


def _lines(axes: Axes, table: pd.DataFrame, **changes: Any) -> None:
    for method, rows in by(table, "method"):
        axes.plot(rows["rank"], rows.value, **_LOOKS[method].line(markersize=2.5, **changes))
    axes.set_xscale("log", base=4)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel=RANK, yscale="log" if table.metric.iloc[0] == "diagonal" else "linear")
    axes.minorticks_off()
