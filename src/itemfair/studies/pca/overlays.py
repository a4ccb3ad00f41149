"""The paper's own points, drawn behind our curves."""

import pandas as pd
from matplotlib.figure import Figure

from itemfair.datasets.dataset import find_dataset
from itemfair.report import style
from itemfair.studies.pca.published_points import compare

_SOURCE = "Grey dots: every point that the paper plots, read from its PDF"


def with_points(figure: Figure, points: pd.DataFrame | None, **tables: pd.DataFrame) -> Figure:
    """Draw in each panel the points that the paper plots there. Other data has none."""
    if points is not None:
        panels = style.by(compare(points, tables), "figure", "dataset")
        for axes, (_, rows) in zip(figure.axes, panels, strict=True):
            style.published_dots(axes, rows)
            style.count_matches(axes, rows, _largest_gap(rows))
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
        summary = f"{rows.matches.sum()} of {len(rows)} match, largest gap {_largest_gap(rows)}"
        labels.append(f"Figure {name[3:].upper()}{where}: {summary}")
    for limit in -1, 1:
        axes.axvline(limit, color=style.GREY, linestyle="--", linewidth=0.8)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="Ours less published, in tolerances", xlim=(-1.5, 1.5))
    axes.invert_yaxis()
    return figure


def _largest_gap(rows: pd.DataFrame) -> str:
    forms = {"fig1b": "{gap:.0f} ranks", "fig6": "{share:.1%}"}
    return forms.get(rows.figure.iloc[0], "{gap:.4f}").format(
        gap=rows.deviation.abs().max(), share=(rows.deviation / rows.published).abs().max()
    )
