"""The tables and the page of an evaluation. They hold no time, so equal lists give equal bytes."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from itemfair.evaluation.comparing import COMPARED
from itemfair.evaluation.scoring import Evaluation
from itemfair.metrics.lists import METRICS
from itemfair.outputs import Destination
from itemfair.report import style
from itemfair.report.html import render, shown, svg_uri
from itemfair.report.latex import latex_table
from itemfair.report.lorenz import lorenz_figure
from itemfair.storage import PathLike
from itemfair.tables import table_bytes

_TABLES = "metrics", "items", "groups", "popularity", "breaches"
FILES = "report.html", "metrics.tex", *(f"{name}.csv" for name in _TABLES)
_GROUPS_SHOWN, _ITEMS_SHOWN, _BREACHES_SHOWN = 25, 10, 10
_FURTHER = {  # columns of the metrics that only some evaluations have
    "group_gini": ("Gini across groups", ".3f"),
    "largest_group_share": ("Largest group's share", ".1%"),
    "new_item_exposure": ("Places of new items", ","),
    "new_item_hits": ("Hits of new items", ","),
    "young_test_share": ("Young items' share of choices", ".1%"),
    "young_exposure_share": ("Young items' share of places", ".1%"),
    "young_hits": ("Hits of young items", ","),
    "reorder_hits": ("Hits that are reorders", ","),
    "discovery_hits": ("Hits that are new to the user", ","),
    "breaches": ("Breaches of rules", ","),
}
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
    """Write an evaluation's tables as CSV, its metrics as LaTeX, and the page report.html."""
    Destination("evaluate", folder).deliver(report_files(result))


def report_files(result: Evaluation) -> dict[str, bytes]:
    texts = evaluation_page(result), latex_table(metric_grid(result.metrics))
    contents = [text.encode(errors="backslashreplace") for text in texts]
    contents += [table_bytes(getattr(result, name)) for name in _TABLES]
    return dict(zip(FILES, contents, strict=True))


def as_text(result: Evaluation) -> str:
    """Lay out the main tables for a terminal."""
    metrics = result.metrics
    grids = {f"The first {result.n:,} places of each list": metric_grid(metrics)}
    if len(metrics) > 1:
        grids[f"Differences from {metrics.system[0]}"] = difference_grid(metrics)
    if len(result.breaches):
        title = f"Breaches of rules (the worst, up to {_BREACHES_SHOWN} of each rule)"
        grids[title] = breach_grid(result.breaches, len(metrics) > 1)
    grids["By popularity"] = group_grid(result.popularity)
    if "group_gini" in metrics:
        grids[f"By group (the most chosen, up to {_GROUPS_SHOWN})"] = group_grid(result.groups)
    return "\n\n".join(f"{title}\n{grid.to_string(index=False)}" for title, grid in grids.items())


def evaluation_page(result: Evaluation) -> str:
    metrics, own = result.metrics, "group_gini" in result.metrics
    items = dict(iter(style.by(result.items, "system")))
    wanted = next(iter(items.values())).test_entries.to_numpy()
    paired = "paired" not in metrics or metrics.paired.all()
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
        paired=paired,
        compared={key: METRICS[key].title for key in COMPARED},
        breaches=breach_grid(result.breaches, len(metrics) > 1),
        breaches_shown=_BREACHES_SHOWN,
        lorenz=lorenz,
        popularity=group_grid(result.popularity),
        groups=group_grid(result.groups) if own else None,
        group_count=result.groups.group.nunique(),
        groups_shown=_GROUPS_SHOWN,
    )


def metric_grid(metrics: pd.DataFrame) -> pd.DataFrame:
    """Lay out the metrics for reading: a row for each, and a column for each system."""
    rows = [[metric.title, *shown(metrics[key], metric.form)] for key, metric in METRICS.items()]
    for key, (title, form) in _FURTHER.items():  # of new or young items only if there are some
        if key in metrics and np.any(metrics.get(f"{key.split('_')[0]}_items", True)):
            rows.append([title, *shown(metrics[key], form)])
    return pd.DataFrame(rows, columns=["Metric", *map(str, metrics.system)])


def difference_grid(metrics: pd.DataFrame) -> pd.DataFrame:
    """Lay out each later system's differences from the first, with their intervals."""
    rows = []
    for (_, row), key in product(metrics.iloc[1:].iterrows(), COMPARED):
        numbers = row[[f"{key}_difference{end}" for end in ("", "_low", "_high")]]
        difference, *ends = shown(numbers, "+,.0f" if "hit" in key else "+.4f")
        way = "paired" if row.paired else "unpaired"
        if numbers.notna().any():
            rows.append([str(row.system), METRICS[key].title, difference, " to ".join(ends), way])
    return pd.DataFrame(rows, columns=["System", "Metric", "Difference", "95% interval", "Users"])


def breach_grid(breaches: pd.DataFrame, systems: bool) -> pd.DataFrame:
    """Lay out the breaches that are furthest from their limits, for each system and rule."""
    excess = (breaches.places - breaches.limit).abs().astype(int)
    ranks = excess.groupby([breaches.system, breaches.rule]).rank("first", ascending=False)
    rows = breaches[ranks <= _BREACHES_SHOWN].dropna(axis=1, how="all")
    grid = rows.map(lambda cell: "" if pd.isna(cell) else str(cell)).rename(columns=str.title)
    return grid if systems else grid.drop(columns="System", errors="ignore")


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
