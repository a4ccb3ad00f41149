"""The tables and the plot of a frontier."""

import io
from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from itemfair.arrays import Array
from itemfair.outputs import Destination
from itemfair.report import style
from itemfair.report.html import shown
from itemfair.report.latex import latex_table
from itemfair.reranking.base import RerankMethod
from itemfair.storage import PathLike
from itemfair.tables import table_bytes
from itemfair.tuning.frontier import Frontier

FILES = "curves.csv", "at_loss.csv", "at_loss.tex", "frontier.png", "frontier.pdf"
AXES = {
    "items_hit": "Items hit (more is better)",
    "gini": "Gini of exposure (less is evener)",
    "group_gini": "Gini across groups (less is evener)",
    "hits": "Total hits (more is better)",
}
_COLUMNS = {
    "hits": ("Hits", ",.0f"),
    "recall": ("Recall", ".4f"),
    "ndcg_light": ("Light users' NDCG", ".4f"),
    "gini": ("Gini", ".3f"),
    "group_gini": ("Gini across groups", ".3f"),
}
_SPARE = "#000000", "#117733", "#999933", "#EE99AA", "#661100"


def write_frontier(result: Frontier, folder: PathLike) -> None:
    """Write a frontier's tables as CSV and LaTeX, and its plot as PNG and PDF."""
    Destination("frontier", folder).deliver(frontier_files(result))


def frontier_files(result: Frontier) -> dict[str, bytes]:
    tex = latex_table(loss_grid(result.at_loss), narrow=True).encode(errors="backslashreplace")
    contents = [table_bytes(result.curves), table_bytes(result.at_loss), tex]
    with style.applied():
        figure = frontier_figure(result)
        for kind in "png", "pdf":
            style.save(figure, image := io.BytesIO(), kind)  # type: ignore[arg-type]
            contents.append(image.getvalue())
    return dict(zip(FILES, contents, strict=True))


def loss_grid(at_loss: pd.DataFrame) -> pd.DataFrame:
    """Lay out the re-rankers for reading, loss by loss."""
    rows = at_loss.sort_values("max_loss", kind="stable")
    first = at_loss.way.iloc[1]
    ends = (shown(rows[f"against_first_{end}"], "+,.0f") for end in ("low", "high"))
    intervals = map(" to ".join, zip(*ends, strict=True))
    grid = {
        "Re-ranker": list(map(style.one_line, rows.title)),
        "NDCG lost": shown(rows.loss, "z.1%"),
        "Items hit": shown(rows.items_hit, ",.0f"),
        f"Against {style.one_line(first)} (95%)": [
            "" if way in ("plain", first) else text
            for way, text in zip(rows.way, intervals, strict=True)
        ],
    }
    grid |= {
        title: shown(rows[key], form) for key, (title, form) in _COLUMNS.items() if key in rows
    }
    return pd.DataFrame(grid)


def frontier_figure(result: Frontier) -> Figure:
    keys = ["items_hit", "group_gini" if "group_gini" in result.curves else "gini", "hits"]
    figure, row = style.panels(1, len(keys), 3.3, width=8.4)
    draw(row, keys, result.curves, looks(result.rerankers), result.at_loss.max_loss.max())
    style.legend_below(figure, 4)
    for text in figure.legends[0].get_texts():
        text.set_parse_math(False)
    return figure


def looks(ways: Mapping[str, RerankMethod | type[RerankMethod]]) -> dict[str, tuple[str, str]]:
    """Return each one's own colour and marker, or a spare pair if it has none or that is taken."""
    found: dict[str, tuple[str, str]] = {}
    spare = zip(cycle(_SPARE), cycle(">dhp"))
    for name, way in ways.items():
        found[name] = way.look if way.look and way.look not in found.values() else next(spare)
    return found


def draw(
    row: Sequence[Axes],
    keys: Sequence[str],
    curves: pd.DataFrame,
    marks: Mapping[str, tuple[str, str]],
    most: float,
) -> None:
    """Draw some metrics against the loss, up to twice the most at which curves are read.

    Each re-ranker's curve starts at the plain lists. Any other way is dashed, and stands alone.
    """
    plain, edge = curves[curves.role == "plain"], 2 * most or 0.01
    for axes, key in zip(row, keys, strict=True):
        axes.plot(0, plain[key], "k*", ms=9, zorder=5, label="Plain lists")
        for way, own in style.by(curves[curves.role == "swept"], "way"):
            label = " " + style.one_line(own.title.iloc[0])  # a leading _ would hide it
            if way in marks:
                (colour, marker), own = marks[way], pd.concat([plain, own])
                x, y = _up_to(edge, own.loss.to_numpy(), own[key].to_numpy(float))
                inside = list(np.flatnonzero(x < edge)[1:])
                axes.plot(x, y, color=colour, marker=marker, markevery=inside, ms=3.5, label=label)
            elif len(own := own[own.loss <= edge]):
                look = style.look(own.method.iloc[0])
                axes.plot(own.loss, own[key], **look.line(label=label, linestyle="--", ms=3.5))
        axes.set(xlabel="NDCG lost", ylabel=AXES[key], xlim=(None, edge))
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0 if edge > 0.04 else 1))
        if "hit" in key:
            axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
            axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _up_to(edge: float, x: Array, y: Array) -> tuple[Array, Array]:
    """End a line where it first crosses the edge, so that what lies beyond sets no scale."""
    if not (end := int(np.argmax(x > edge))):
        return x, y
    last = np.interp(edge, x[end - 1 : end + 1], y[end - 1 : end + 1])
    return np.append(x[:end], edge), np.append(y[:end], last)
