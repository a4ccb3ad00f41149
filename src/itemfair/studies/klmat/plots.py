"""Figures 1-4 of the KL-Mat paper, with a panel for each protocol."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from itemfair.datasets.dataset import title_of
from itemfair.report import style
from itemfair.studies.klmat.published_points import AUTHORS_RUN, compare

MAE, MATTHEW = "Mean absolute error", "Degree of Matthew Effect"
# Hollow, so that KL-Mat shows where the two coincide.
_BASELINE: dict[str, Any] = {"linestyle": "--", "markerfacecolor": "none", "markersize": 6}


def mae(table: pd.DataFrame, points: pd.DataFrame | None = None, *, of: str = "") -> Figure:
    return _both_protocols(table, points, of, MAE, lambda rows: "")


def matthew(table: pd.DataFrame, points: pd.DataFrame | None = None, *, of: str = "") -> Figure:
    def beside(rows: pd.DataFrame) -> str:
        return f": Gini {rows.gini.mean():.3f}, coverage {rows.coverage.mean():.3f}"

    return _both_protocols(table, points, of, MATTHEW, beside)


def authors_axis(axes: Axes, label: str) -> None:
    axes.set_xlabel(label)
    axes.ticklabel_format(axis="x", style="sci", scilimits=(0, 0), useMathText=True)


def authors_points(axes: Axes, points: pd.DataFrame) -> None:
    style.published_dots(axes, points, s=110, label="The author's program, seeded")
    style.count_matches(axes, points, f"{points.deviation.abs().max():.0e}")


def _both_protocols(
    table: pd.DataFrame,
    points: pd.DataFrame | None,
    of: str,
    ylabel: str,
    remark: Callable[[pd.DataFrame], str],
) -> Figure:
    figure, (left, right) = style.panels(1, 2, height=3.8)
    for axes, protocol in (left, "published"), (right, "controlled"):
        own = table[table.protocol == protocol]
        for method, rows in style.by(own, "method"):
            look, stable = style.look(method), rows[~rows.unstable]
            seeds = rows.assign(value=stable.value).pivot(index="beta", columns="seed")["value"]
            x, line = range(len(seeds)), seeds.mean(axis=1)
            if protocol == "published":
                x, line = seeds.index, seeds[AUTHORS_RUN]
            changes = _BASELINE if method == "vanilla_mf" else {}
            axes.plot(x, line, **look.line(label=look.title + remark(stable), **changes))
            style.shade(axes, x, seeds.min(axis=1), seeds.max(axis=1), look.colour)
        title = title_of(table.dataset.iloc[0])
        axes.set(title=f"{title}, {protocol} protocol", ylabel=ylabel)
    authors_axis(left, "β (KL-Mat) or step size (MF)")
    if points is not None and len(own := points[points.figure == of]):
        runs = table[table.protocol == "published"]
        authors_points(
            left,
            compare(own, runs.assign(mae=runs.value, matthew=runs.value).drop(columns="value")),
        )
        right.title.set_fontsize(left.title.get_fontsize())
    _label_betas(right, table[table.protocol == "controlled"])
    for axes in left, right:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2))
    return figure


def _short(beta: float) -> str:
    """Write a long power of ten with an exponent."""
    digits = f"{beta:g}"
    return f"$10^{{{len(digits) - 1}}}$" if beta >= 1000 and digits.rstrip("0") == "1" else digits


def _label_betas(axes: Axes, table: pd.DataFrame) -> None:
    """Name each beta. An unstable one would set the scale, so an arrow points to its mean."""
    betas = sorted(set(table.beta))
    axes.set_xticks(range(len(betas)), list(map(_short, betas)), fontsize=7.5)
    axes.set_xlabel("β")
    axes.margins(y=0.45)
    (low, high), colour = axes.get_ylim(), style.look("klmat").colour
    for beta, rows in style.by(table[table.unstable], "beta"):
        height = min(max((rows.value.mean() - low) / (high - low), 0.03), 0.97)
        axes.annotate(
            f"Unstable: {rows.value.mean():.3g}",
            (betas.index(beta), height),
            (2, -22 if height > 0.5 else 22),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            arrowprops={"arrowstyle": "-|>", "color": colour, "relpos": (1, 0.5)},
            ha="right",
            va="center",
            fontsize=7.5,
        )
