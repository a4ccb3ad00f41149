"""The paper's own points, drawn over our curves."""

from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.report import style
from itemfair.studies.pca import plots

_SOURCE = "Dots: vertices of the vector paths in the paper's PDF (arXiv 2310.09687, October 2023)"
_FIGURES: dict[str, Callable[..., Figure]] = {
    "fig1": plots.mechanisms,
    "fig2": plots.specialization,
    "fig3": plots.auc,
    "fig4": plots.auc_by_popularity,
    "fig5": plots.missing_data,
    "fig6": plots.singular_value,
    "fig7": plots.missing_data_by_rank,
}


def overlay(points: pd.DataFrame, *tables: pd.DataFrame, of: str) -> Figure:
    """Draw one of our figures, and over each panel the points that the paper plots there."""
    figure = _FIGURES[of](*tables)
    panels = style.by(points[points.figure.str.startswith(of)], "figure", "dataset")
    for axes, (_, rows) in zip(figure.axes, panels, strict=True):
        _dots(axes, rows)
    figure.suptitle(_SOURCE, fontsize=7.5, color=style.GREY)
    return figure


def gaps(points: pd.DataFrame) -> Figure:
    """Draw each point's gap as a share of what is allowed, with a row for each panel."""
    figure, axes = style.panels(1, 1, height=4)
    labels = []
    for at, ((name, dataset), rows) in enumerate(style.by(points, "figure", "dataset")):
        shares = (rows.deviation / rows.tolerance.clip(lower=1e-9)).clip(-1.4, 1.4)
        axes.scatter(shares, [at] * len(rows), s=9, alpha=0.4, color=style.OTHERS[0], linewidth=0)
        where = "" if name == "fig6" else f", {find_dataset(dataset).title}"
        labels.append(f"Figure {name[3:].upper()}{where}: {_summary(rows)}")
    for limit in -1, 1:
        axes.axvline(limit, color=style.GREY, linestyle="--", linewidth=0.8)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="Ours less published, in tolerances", xlim=(-1.5, 1.5))
    axes.invert_yaxis()
    return figure


def _dots(axes: Axes, rows: pd.DataFrame) -> None:
    size = 1.6 if len(rows) > 100 else 7
    axes.scatter(rows.x, rows.published, s=size, color="black", linewidth=0, zorder=5)
    axes.set_title(f"{axes.get_title()}\n{_summary(rows)}".strip(), fontsize=8.5)


def _summary(rows: pd.DataFrame) -> str:
    forms = {"fig1b": "{gap:.0f} ranks", "fig6": "{share:.1%}"}
    largest = forms.get(rows.figure.iloc[0], "{gap:.4f}").format(
        gap=rows.deviation.abs().max(), share=(rows.deviation / rows.published).abs().max()
    )
    return f"{rows.matches.sum()} of {len(rows)} match, largest gap {largest}"
