"""One look for every figure. Colours are Okabe and Ito's and Tol's, safe for colour-blind eyes."""

from collections import Counter
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from itemfair import registry
from itemfair.registry import find

GREY = "#777777"
GROUP_COLOURS = {"low": "#DDAA33", "medium": "#BB5566", "high": "#004488", "top": "#000000"}
OTHERS = ["#332288", "#88CCEE", "#44AA99", "#117733", "#999933", "#CC6677", "#AA4499"]
_SPARE_COLOURS = [*OTHERS, "#882255", "#661100", "#6699CC", "#EE3377", "#33BBEE", "#225555"]
PUBLISHED = "#C8C8C8"
RANK, AUC, GINI = "Rank r", "Item AUC", "Gini of exposure"

_RC = {
    "font.size": 8.5,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#ECECEC",
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",  # the browser's fonts then draw names in any script
    "svg.hashsalt": "itemfair",
}


def applied() -> AbstractContextManager[None]:
    """Use the style, whatever the user's matplotlibrc says."""
    return matplotlib.style.context(["default", _RC])


class Look(NamedTuple):
    title: str
    colour: str
    marker: str
    linestyle: str = "-"

    def line(self, **changes: Any) -> dict[str, Any]:
        """Return the keywords of `Axes.plot`."""
        own = {"label": self.title, "color": self.colour, "marker": self.marker}
        return own | {"linestyle": self.linestyle} | changes


LOOKS: dict[str, Look] = {}  # a study enters here the variants that only it draws


def look(key: str) -> Look:
    """Return a method's look. One that declares none gets a colour and marker that are free."""
    if key not in LOOKS:
        if key.endswith(registry.TREND):
            LOOKS[key] = variant(key.removesuffix(registry.TREND), registry.title_of(key), "P")
        else:
            method = find(key)
            LOOKS[key] = Look(method.title, *(method.look or _free_look()))
    return LOOKS[key]


def variant(method: str, title: str, marker: str, linestyle: str = "--") -> Look:
    """Return the look of a changed form of a method, which keeps the method's colour."""
    return Look(title, look(method).colour, marker, linestyle)


def _free_look() -> tuple[str, str]:
    declared = [method.look for method in registry.built_in().values() if method.look]
    colours, markers = map(
        Counter, zip(*declared, *(each[1:3] for each in LOOKS.values()), strict=True)
    )
    return min(_SPARE_COLOURS, key=colours.__getitem__), min("<>d81234x+", key=markers.__getitem__)


def panels(rows: int, columns: int, height: float = 3.1, **options: Any) -> tuple[Figure, Any]:
    """Return a figure as wide as a page's text, and its axes."""
    figure = Figure(figsize=(options.pop("width", 7.2), height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def by(table: pd.DataFrame, *columns: str) -> Any:
    """Group a table in the order of its rows."""
    return table.groupby(columns[0] if len(columns) == 1 else list(columns), sort=False)


def method_lines(axes: Axes, table: pd.DataFrame, x: str, y: str, *band: str) -> None:
    """Draw a line for each method, over a band between two more columns if they are named."""
    for method, rows in by(table, "method"):
        every = len(rows) // 8 if len(rows) > 25 else 1
        axes.plot(rows[x], rows[y], **look(method).line(markevery=every, markersize=3))
        if band:
            shade(axes, rows[x], rows[band[0]], rows[band[1]], look(method).colour)


def group_lines(axes: Axes, table: pd.DataFrame, y: str) -> None:
    """Draw each popularity group against rank; beside another method, vanilla PCA is dashed."""
    for (method, group), rows in by(table, "method", "group"):
        dashed = method == "vanilla" and table.method.nunique() > 1
        line = "." * (len(rows) < 25) + ("--" if dashed else "-")
        axes.plot(rows["rank"], rows[y], line, color=GROUP_COLOURS[group])
    axes.set_xlabel(RANK)


def group_keys(table: pd.DataFrame) -> list[Any]:
    labels = {"top": "Top 1%"}
    keys = [
        Line2D([], [], color=GROUP_COLOURS[g], label=labels.get(g, f"{g.capitalize()} popularity"))
        for g in GROUP_COLOURS
        if g in set(table.group)
    ]
    if table.method.nunique() > 1:
        for method in sorted(set(table.method)):
            line: Any = "--" if method == "vanilla" else "-"
            keys.append(Line2D([], [], color=GREY, linestyle=line, label=look(method).title))
    return keys


def shade(axes: Axes, x: Any, low: Any, high: Any, color: str, **options: Any) -> None:
    axes.fill_between(x, low, high, color=color, alpha=0.22, linewidth=0, **options)


def published_dots(axes: Axes, points: pd.DataFrame, **options: Any) -> None:
    """Draw the authors' points behind our lines, wide and pale, so that both can be seen."""
    options.setdefault("s", 20 if len(points) > 100 else 60)
    axes.scatter(points.x, points.published, color=PUBLISHED, linewidth=0, zorder=1.5, **options)


def count_matches(axes: Axes, points: pd.DataFrame, largest_gap: str) -> None:
    """Say under a panel's title how many of the authors' points we meet."""
    summary = f"{points.matches.sum()} of {len(points)} match, largest gap {largest_gap}"
    axes.set_title(f"{axes.get_title()}\n{summary}".strip(), fontsize=8.5)


def legend_below(figure: Figure, columns: int, keys: list[Any] | None = None) -> Figure:
    """Put one legend under the panels, where it can cover nothing."""
    pairs = (zip(*axes.get_legend_handles_labels()[::-1], strict=True) for axes in figure.axes)
    handles = keys or list({label: handle for each in pairs for label, handle in each}.values())
    figure.legend(handles=handles, loc="outside lower center", ncols=columns, columnspacing=1.4)
    return figure


def one_line(name: str) -> str:
    """Blank the line breaks and control characters in a user's text."""
    return "".join(character if character.isprintable() else " " for character in name)


def stamp_synthetic(figure: Figure) -> None:
    figure.suptitle(
        "SYNTHETIC DATA: no result on the real data sets", color="#AA0000", weight="bold"
    )
    for axes in figure.axes:
        font: dict[str, Any] = {"alpha": 0.18, "rotation": 25, "size": 15, "color": "#AA0000"}
        axes.text(0.5, 0.5, "SYNTHETIC", transform=axes.transAxes, ha="center", va="center", **font)


def save(figure: Figure, path: Path, kind: str) -> None:
    """Write PNG or PDF, with no date or version in it."""
    blank = ("Software",) if kind == "png" else ("CreationDate", "Creator", "Producer")
    figure.savefig(path, format=kind, metadata=dict.fromkeys(blank))
    figure.set_layout_engine("none")  # another format reuses this layout
