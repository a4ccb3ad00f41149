"""Exports write what the rows of one order, or of one product, share only on the first of them."""

from dataclasses import replace

import numpy as np

from itemfair.arrays import Array
from itemfair.reading.table import Cells


def blocks_of(cells: Cells, fill_down: bool | None) -> Array:
    """Return for each row the first that has its id. An empty id may stand for the one above."""
    rows, blank = np.arange(len(cells.values)), cells.blank
    first = np.unique(cells.distinct[0], return_index=True)[1][cells.distinct[0]]
    return first[runs_of(cells)] if fill_down else np.where(blank, rows, first)


def runs_of(cells: Cells) -> Array:
    """Return for each row the last filled one up to it."""
    return np.maximum.accumulate(np.where(cells.blank, 0, np.arange(len(cells.values))))


def inherited(cells: Cells, blocks: Array, only_from_first: bool = False) -> Cells:
    """Fill each empty cell from another row of its block."""
    rows, blank = np.arange(len(blocks)), cells.blank
    if only_from_first and not blank[blocks != rows].all():  # then the column is about single rows
        return cells
    donors = rows.copy()
    donors[blocks[~blank]] = rows[~blank]
    taken = cells.values.iloc[np.where(blank, donors[blocks], rows)]
    return replace(cells, values=taken.set_axis(cells.values.index))
