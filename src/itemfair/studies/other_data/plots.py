"""How far the PCA paper's main claim reaches: a specification curve, and the lead against skew."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from itemfair.datasets.dataset import title_of
from itemfair.report import style
from itemfair.studies.pca.leads import BASELINES, CHOICES, USERS

_BASELINES = ("vanilla PCA", "vanilla PCA fitted on signs", "column-normalized PCA", "γ = 0")
_USERS = ("Fitted users", "Shuffled columns", "Held-out users")
_OPTIONS = {
    "paper": "The paper's cut",
    "top": "Cut: top",
    "spread": "Cut: spread",
    "values": "On values",
    "signs": "On signs",
    "fixed": "Fixed ranks",
    "best": "Best ranks",
}
_ORDER = "Combinations of choices, in the order of their leads"
_MARKERS = {"paper": "*", "top": "o", "spread": "D"}
_COLOURS = ["#0072B2", "#D55E00", "#E69F00", "#009E73", "#CC79A7", "#000000", *style.OTHERS]


def specification_curve(leads: pd.DataFrame) -> Figure:
    """Draw the leads in rising order over a grid of their choices, in a panel for each question."""
    leads = leads.assign(colour=leads.dataset.map(_colours(leads)))
    ratios = [1.7, 0.125 * len(options := _options(leads))] * len(USERS)
    figure, grid = style.panels(
        len(ratios),
        len(BASELINES),
        sum(ratios) + 1.6,
        width=10.5,
        height_ratios=ratios,
        sharey="row",
    )
    for (curves, grids), users, who in zip(
        grid.reshape(len(USERS), 2, -1), USERS, _USERS, strict=True
    ):
        for curve, marks, baseline, rival in zip(curves, grids, BASELINES, _BASELINES, strict=True):
            rows = leads[(leads.users == users) & (leads.baseline == baseline)]
            _draw_curve(curve, marks, rows, rival, options)
        curves[0].set_ylabel(f"{who}\nLead in Item AUC")
    figure.supxlabel(_ORDER, fontsize=9)
    return figure


def held_out_curve(leads: pd.DataFrame) -> Figure:
    """Draw the panels of the held-out users alone, without the combinations that repeat another."""
    leads = leads.assign(colour=leads.dataset.map(_colours(leads)))
    leads = leads[leads.users == "held_out"].drop_duplicates(
        ["dataset", "cut", "ranks", "lead", "lead_low"]
    )
    ratios = [1.7, 0.125 * len(options := _options(leads))] * 2
    figure, grid = style.panels(4, 2, sum(ratios) + 1.1, height_ratios=ratios, sharey="row")
    pairs = zip(grid[::2].flat, grid[1::2].flat, BASELINES, _BASELINES, strict=True)
    for curve, marks, baseline, rival in pairs:
        _draw_curve(
            curve,
            marks,
            leads[leads.baseline == baseline],
            rival,
            options,
        )
    for curve in grid[::2, 0]:
        curve.set_ylabel("Lead in Item AUC")
    figure.supxlabel(_ORDER, fontsize=9)
    return figure


def _options(leads: pd.DataFrame) -> list[tuple[str, str]]:
    options = [(choice, each) for choice in CHOICES for each in leads[choice].unique()]
    return options[leads.dataset.nunique() == 1 :]


def _draw_curve(
    curve: Axes, marks: Axes, rows: pd.DataFrame, rival: str, options: list[Any]
) -> None:
    rows = rows.sort_values("lead", kind="stable", ignore_index=True)
    above, below = (rows.lead_low > 0).sum(), (rows.lead_high < 0).sum()
    curve.set_title(
        f"Over {rival}\nahead in {above} of {len(rows)}, behind in {below}", fontsize=8.5
    )
    size = float(np.clip(400 / len(rows), 6, 20))
    curve.axhline(0, color=style.GREY, linewidth=0.8)
    curve.vlines(rows.index, rows.lead_low, rows.lead_high, rows.colour, linewidth=0.7)
    curve.scatter(rows.index, rows.lead, size, rows.colour, linewidth=0, zorder=3)
    for place, (choice, option) in enumerate(options):
        own = rows[rows[choice] == option]
        marks.scatter(own.index, [place] * len(own), size, own.colour, marker="s", linewidth=0)
        if place and options[place - 1][0] != choice:
            marks.axhline(place - 0.5, color=style.GREY, linewidth=0.4)
    labels = [title_of(each) if choice == "dataset" else _OPTIONS[each] for choice, each in options]
    marks.set_yticks(range(len(options)), labels, fontsize=7)
    marks.set_ylim(len(options) - 0.5, -0.5)
    marks.tick_params(length=0)
    marks.grid(False)
    for axes in curve, marks:
        axes.set(xticks=[], xlim=(-1, len(rows)))
        axes.spines["bottom"].set_visible(False)


def against_skew(skew: pd.DataFrame, leads: pd.DataFrame) -> Figure:
    """Draw each matrix's lead over vanilla PCA on held-out users against two kinds of skew."""
    wanted = "users == 'held_out' and baseline == 'vanilla' and values == 'values'"
    rows = leads.query(wanted).merge(skew.drop(columns="users"), on=["dataset", "cut"])
    colours = _colours(leads)
    figure, grid = style.panels(2, 2, 5.8, sharex="col", sharey=True)
    skews = {"popularity_gini": "the items' numbers of users", "value_gini": "the entries' values"}
    for row, (ranks, own) in zip(grid, style.by(rows, "ranks"), strict=True):
        for axes, (column, label) in zip(row, skews.items(), strict=True):
            for (dataset, cut), point in style.by(own, "dataset", "cut"):
                axes.vlines(
                    point[column], point.lead_low, point.lead_high, colours[dataset], linewidth=0.8
                )
                axes.plot(point[column], point.lead, **_mark(cut, colours[dataset]))
            axes.axhline(0, color=style.GREY, linewidth=0.8)
            axes.set(xlabel=f"Gini of {label}", ylabel=f"{_OPTIONS[ranks]}\nLead over vanilla PCA")
            axes.label_outer()
    keys = [Line2D([], [], color=colour, label=title_of(key)) for key, colour in colours.items()]
    keys += [Line2D([], [], label=_OPTIONS[cut], **_mark(cut, style.GREY)) for cut in _MARKERS]
    return style.legend_below(figure, 3, keys)


def _mark(cut: str, colour: str) -> dict[str, Any]:
    size = 9 if cut == "paper" else 5
    return {"marker": _MARKERS[cut], "markersize": size, "color": colour, "linestyle": ""}


def _colours(leads: pd.DataFrame) -> dict[str, str]:
    return dict(zip(leads.dataset.unique(), _COLOURS, strict=False))
