"""The Lorenz curve of exposure."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from itemfair.arrays import Array
from itemfair.metrics.exposure import gini
from itemfair.report import style

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_DASHES = ("-", "--", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)))
_POINTS = 400
_LONGEST_NAME = 32


def lorenz_curve(counts: Array) -> tuple[Array, Array]:
    """Return shares of the items, least shown first, and the share of exposure that each gets.

    Of many items, those are kept that are evenly spaced along either axis.
    """
    y = np.append(0, np.sort(counts).cumsum()) / counts.sum()
    steps = np.linspace(0, 1, _POINTS)
    at = np.union1d(np.round(steps * len(counts)).astype(int), np.searchsorted(y, steps[:-1]))
    return at / len(counts), y[at]


def lorenz_figure(exposures: Mapping[str, Array], wanted: Array | None = None) -> Figure:
    """Draw each system's exposure of each item, beside the items' test entries if given."""
    figure, axes = style.panels(1, 1, height=3.6)
    axes.plot([0, 1], [0, 1], color="#BBBBBB", linewidth=0.8, label="Every item alike")
    if wanted is not None:
        label = f"What users chose (Gini {gini(wanted):.3f})"
        axes.plot(*lorenz_curve(wanted), color="black", linestyle=":", label=label)
    looks = zip(cycle(_COLOURS), cycle(_DASHES))
    for (name, counts), (colour, dashes) in zip(exposures.items(), looks, strict=False):
        label = f"{_printable(name)} (Gini {gini(counts):.3f})"
        axes.plot(*lorenz_curve(counts), color=colour, linestyle=dashes, label=label)
    axes.set(xlabel="Share of the items, least shown first", ylabel="Share of all places in lists")
    axes.set(xlim=(0, 1.005), ylim=(-0.01, 1))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
    lines = axes.get_lines()
    legend = figure.legend(lines, [""] * len(lines), loc="outside right upper")
    for text, line in zip(legend.get_texts(), lines, strict=True):  # "_a" and "$a$" are names too
        text.set(text=line.get_label(), parse_math=False)
    return figure


def _printable(name: str) -> str:
    line = style.one_line(name)
    return line if len(line) <= _LONGEST_NAME else "…" + line[1 - _LONGEST_NAME :]
