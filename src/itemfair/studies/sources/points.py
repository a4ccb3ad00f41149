"""Each paper's points from its source, and their comparison with the committed ones."""

import io
import runpy
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib
import numpy as np
import pandas as pd

from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError


def _pair(figure: str) -> list[tuple[str, str]]:
    return [(figure, "lastfm"), (figure, "movielens")]


_PAGES = {  # the panels of each, in the order drawn
    2: [("fig1c", "lastfm"), ("fig1b", "lastfm"), ("fig1a", "lastfm")],
    7: [*_pair("fig2"), *_pair("fig3")],
    8: [*_pair("fig4"), *_pair("fig5")],
    13: [("fig6", "bernoulli"), *_pair("fig7")],
}
_METHODS = {"Vanilla": "vanilla", "Column": "column_normalized", "Item": "item_weighted"}
_X_DIGITS = {"fig1b": 4, "fig5": 2, "fig6": -1}  # any other x is a rank
_KLMAT_FIGURES = {"movielens_small": ("fig1", "fig2"), "movielens": ("fig3", "fig4")}


def of_pca_paper(pdf: bytes) -> pd.DataFrame:
    """Return every point that the paper plots, in the form of published-curves.csv."""
    if not find_spec("pdfminer"):
        raise ItemfairError("Reading the paper needs pdfminer.six. Install itemfair[sources].")
    from itemfair.studies.sources.vector_plots import panels

    rows = [
        (figure, dataset, method, series, round(x, _X_DIGITS.get(figure, 0)), round(y, 4))
        for page, names in _PAGES.items()
        for (figure, dataset), panel in zip(names, panels(pdf, page), strict=True)
        for method, series, points in _series(figure, panel)
        for x, y in points
    ]
    return pd.DataFrame(rows, columns=["figure", "dataset", "method", "series", "x", "y"])


def _series(figure: str, panel: Any) -> Iterator[tuple[str, str, Any]]:
    if figure == "fig1b":
        yield "vanilla", "all", [(x, round(rank)) for x, rank in panel.dots()]
    for label, dashed, points in panel.lines():
        word = label.partition(" ")[0].partition("-")[0]
        if figure == "fig6":
            yield "", "mean", points
        elif figure == "fig1a":
            yield "vanilla", "all" if dashed else label, points
        elif word in _METHODS:
            yield _METHODS[word], "all", points
        else:
            yield (
                "vanilla" if dashed or figure == "fig1c" else "item_weighted",
                word.lower(),
                points,
            )


def of_klmat_program(program: bytes, dataset: str, records: Records) -> pd.DataFrame:
    """Run the program unchanged after seeding NumPy with 0, and return what it plots."""
    matplotlib.use("agg")
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()):
        ratings = records.table[["user", "item", "value"]].itertuples(index=False)
        Path("ratings.dat").write_text("".join(f"{u}::{i}::{r}\n" for u, i, r in ratings), "ascii")
        Path("program.py").write_bytes(program)
        np.random.seed(0)  # noqa: NPY002, since the program draws from the global stream
        left = runpy.run_path("program.py", run_name="__main__")
    rows = [
        (figure, dataset, method, x, float(y))
        for figure, name in zip(_KLMAT_FIGURES[dataset], ("mae_list", "DME_list"), strict=True)
        for at, method in enumerate(("klmat", "vanilla_mf"))
        for x, y in zip(left["eta_list"], left[f"{name}_{at}"], strict=True)
    ]
    return pd.DataFrame(rows, columns=["figure", "dataset", "method", "x", "y"])


def compared(committed: pd.DataFrame, traced: pd.DataFrame, within: float) -> pd.DataFrame:
    """Count each panel's points that agree. One that only one of the tables has does not.

    On an axis whose values exceed 1, a gap is a share of the largest.
    """
    curve = list(committed.columns.drop(["x", "y"]))
    old, new = (
        table.assign(point=table.groupby(curve, dropna=False).cumcount()).set_index(
            [*curve, "point"]
        )
        for table in (committed, traced)
    )
    scales = old.abs().groupby(["figure", "dataset"]).transform("max").clip(lower=1)
    gaps = ((old - new).abs() / scales).max(axis=1, skipna=False)
    panels = pd.DataFrame({"gap": gaps, "match": gaps <= within}).groupby(["figure", "dataset"])
    counts = {
        "points": panels.size(),
        "matches": panels.match.sum(),
        "largest_gap": panels.gap.max(),
    }
    return pd.DataFrame(counts).reset_index()
