"""A figure with one panel for each data set of a table, however many those are."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from itemfair.datasets.dataset import title_of
from itemfair.report import style


def for_each_dataset(
    table: pd.DataFrame, **options: Any
) -> tuple[Figure, list[tuple[Any, pd.DataFrame]]]:
    """Return a figure, and each of its titled panels with that data set's rows."""
    count = table.dataset.nunique()
    columns = min(count, 3)
    rows, width = -(-count // columns), 7.2 if columns < 3 else 9.6
    figure, grid = style.panels(
        rows, columns, 0.4 + 2.7 * rows, width=width, squeeze=False, **options
    )
    for spare in grid.flat[count:]:
        spare.remove()
    each = []
    for axes, (dataset, own) in zip(figure.axes, style.by(table, "dataset"), strict=True):
        axes.set_title(title_of(dataset))
        each.append((axes, own))
    return figure, each
