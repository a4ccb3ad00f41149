"""The tables and the page of an evaluation. They hold no time, so equal lists give equal bytes."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from itemfair.evaluation.scoring import PAIRED, Evaluation
from itemfair.metrics.lists import METRICS
from itemfair.outputs import deliver
from itemfair.report import style
from itemfair.report.html import render, shown, svg_uri
from itemfair.report.lorenz import lorenz_figure
from itemfair.storage import PathLike
from itemfair.tables import write_table

_GROUPS_SHOWN, _ITEMS_SHOWN = 25, 10
_SHARES = {
    "catalogue_share": "Of catalogue",
    "test_share": "Of choices",
    "exposure_share": "Of places",
    "hit_share": "Of hits",
    "recall": "Choices found",
}
_MISSED = {
    "item": "Item",
    "name": "Name",
    "test_entries": "Test users who chose it",
    "popularity": "Training users",
}


def write_report(result: Evaluation, folder: PathLike) -> None:
    """Write an evaluation's tables as CSV, and report.html, a page that needs no network."""
    files = {"report.html": evaluation_page(result).encode()}
    with TemporaryDirectory(prefix="itemfair-") as scratch:
        for name in "metrics", "items", "groups", "popularity":
            file = Path(scratch, f"{name}.csv")
            write_table(file, getattr(result, name), spreadsheet=True)
            files[file.name] = file.read_bytes()
    deliver(Path(folder), files)


def as_text(result: Evaluation) -> str:
    """Lay out the main tables for a terminal."""
    metrics = result.metrics
    grids = {f"The first {result.n:,} places of each list": metric_grid(metrics)}
    if len(metrics) > 1:
        title = f"Differences from {metrics.system[0]}, with 95% intervals paired over users"
        grids[title] = difference_grid(metrics)
    grids["By popularity"] = group_grid(result.popularity)
    if "group_gini" in metrics:
        grids[f"By group (the most chosen, up to {_GROUPS_SHOWN})"] = group_grid(result.groups)
    return "\n\n".join(f"{title}\n{grid.to_string(index=False)}" for title, grid in grids.items())


def evaluation_page(result: Evaluation) -> str:
    metrics, own = result.metrics, "group_gini" in result.metrics
    items = dict(iter(style.by(result.items, "system")))
    wanted = next(iter(items.values())).test_entries.to_numpy()
    with style.applied():
        exposures = {str(name): rows.exposure.to_numpy() for name, rows in items.items()}
        lorenz = svg_uri(lorenz_figure(exposures, wanted))
    return render(
        "evaluation.html",
        n=result.n,
        notes=result.notes,
        items=len(wanted),
        entries=wanted.sum(),
        systems=[row | _about_items(items[row["system"]]) for row in metrics.to_dict("records")],
        metrics=metric_grid(metrics),
        differences=difference_grid(metrics),
        paired={key: METRICS[key].title for key in PAIRED},
        lorenz=lorenz,
        popularity=group_grid(result.popularity),
        groups=group_grid(result.groups) if own else None,
        group_count=result.groups.group.nunique(),
        groups_shown=_GROUPS_SHOWN,
    )


def metric_grid(metrics: pd.DataFrame) -> pd.DataFrame:
    """Lay out the metrics for reading: a row for each, and a column for each system."""
    rows = [[metric.title, *shown(metrics[key], metric.form)] for key, metric in METRICS.items()]
    if "group_gini" in metrics:
        rows.append(["Gini across groups", *shown(metrics.group_gini, ".3f")])
    return pd.DataFrame(rows, columns=["Metric", *map(str, metrics.system)])


def difference_grid(metrics: pd.DataFrame) -> pd.DataFrame:
    """Lay out each later system's differences from the first, with their intervals."""
    later = metrics.iloc[1:]
    grid = {"System": list(map(str, later.system))}
    for key in PAIRED if len(later) else ():
        parts = (shown(later[f"{key}_difference{end}"], "+.4f") for end in ("", "_low", "_high"))
        grid[METRICS[key].title] = list(map("{} ({} to {})".format, *parts))
    return pd.DataFrame(grid)


def group_grid(groups: pd.DataFrame) -> pd.DataFrame:
    """Lay out the groups that users chose most, with the systems together under each."""
    by_choices = groups.sort_values("test_share", ascending=False, kind="stable")
    places = pd.Index(by_choices.group.unique()[:_GROUPS_SHOWN]).get_indexer(groups.group)
    rows = groups.iloc[np.argsort(places, kind="stable")[np.count_nonzero(places < 0) :]]
    grid = {
        "Group": list(map(str, rows.group)),
        "System": list(map(str, rows.system)),
        "Items": shown(rows["items"], ","),
        "Never shown": shown(rows.never_shown, ","),
        **{title: shown(rows[key], ".1%") for key, title in _SHARES.items()},
    }
    return pd.DataFrame(grid).drop(columns=["System"] * (groups.system.nunique() == 1))


def _about_items(items: pd.DataFrame) -> dict[str, Any]:
    missed = items[(items.exposure == 0) & (items.test_entries > 0)]
    worst = missed.sort_values("test_entries", ascending=False, kind="stable").head(_ITEMS_SHOWN)
    return {
        "never_shown": np.count_nonzero(items.exposure == 0),
        "missed": len(missed),
        "missed_share": missed.test_entries.sum() / items.test_entries.sum(),
        "tail_choices": items.test_entries[items.long_tail].sum() / items.test_entries.sum(),
        "worst": worst.filter(list(_MISSED)).astype({"item": str}).rename(columns=_MISSED),
    }
