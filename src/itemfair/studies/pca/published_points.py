"""Our curves against every point that the paper plots. No result derives from those points."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

_KEYS = ["figure", "dataset", "method", "series", "x"]
# For each panel, the columns of its table that hold the series, x and the value.
_PANELS = {
    "fig1a": ("item", "rank", "error"),
    "fig1b": (None, "popularity", "half_rank"),
    "fig1c": ("group", "rank", "diagonal"),
    "fig2": ("group", "rank", "diagonal"),
    "fig3": (None, "rank", "auc"),
    "fig4": ("group", "rank", "auc"),
    "fig5": (None, "alpha", "auc"),
    "fig6": (None, "users", "mean"),
    "fig7": (None, "rank", "auc"),
}


def compare(points: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Put our `value` beside each point of some panels. One that we lack does not match."""
    points = points[points.figure.isin(tables)].rename(columns={"y": "published"})
    points = points.fillna({"method": ""}).astype({"x": float})
    ours = pd.concat(_as_points(panel, table, points) for panel, table in tables.items())
    table = points.merge(ours, how="left", on=_KEYS)
    table["deviation"], table["tolerance"] = table.value - table.published, _tolerances(table)
    table["matches"] = table.deviation.abs() <= table.tolerance
    columns = "figure dataset method x published deviation series value tolerance matches"
    return table[columns.split()].sort_values("figure", kind="stable")


def _as_points(panel: str, table: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    series, x, value = _PANELS[panel]
    labels = {"dataset": "lastfm", "method": "vanilla", "series": "all"}
    if panel == "fig6":
        labels = {"dataset": "bernoulli", "method": "", "series": "mean"}
    ours = table.assign(**{key: table.get(key, label) for key, label in labels.items()})
    ours = ours.assign(figure=panel, x=table[x].astype(float), value=table[value])
    if series:
        ours["series"] = table[series].replace("overall", "all")
    if panel == "fig1b":  # a dot has no name: pair the artists in order of popularity
        theirs, ours = np.sort(points.x[points.figure == panel]), ours.sort_values("x")
        if len(theirs) == len(ours):
            ours["x"] = np.where(np.isclose(ours.x, theirs, rtol=1e-3), theirs, ours.x)
    return ours[[*_KEYS, "value"]]


def _tolerances(table: pd.DataFrame) -> pd.Series:
    """Return how near counts as a match. The points themselves are good to 0.0001."""
    return pd.Series(0.001, table.index).case_when(
        [
            (table.figure == "fig1b", 0),  # the same rank
            # With so few entries eigenvalues tie, and the paper's own values turn on round-off.
            ((table.figure == "fig5") & (table.x > 0.75), 0.006),
            (table.figure == "fig7", 0.003),  # a mean that includes those
            (table.figure == "fig6", 0.05 * table.published),  # our draws are not the authors'
        ]
    )
