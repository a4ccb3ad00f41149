"""Points are read back from a plot that we drew, and from the paper itself where it is at hand."""

import hashlib
import io
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from matplotlib.figure import Figure

from itemfair import ItemfairError
from itemfair.datasets.records import Records
from itemfair.studies.sources.files import PAPER, Source
from itemfair.studies.sources.points import compared, of_klmat_program, of_pca_paper
from itemfair.studies.sources.vector_plots import panels
from itemfair.tables import read_table

COMMITTED = read_table(ROOT / "workflow/pca/published-curves.csv")
PROGRAM = b"""
import numpy as np
first = open("ratings.dat").readline().split("::")
eta_list, mae_list_0, mae_list_1 = [0.1], [np.random.random()], [first[2]]
DME_list_0, DME_list_1 = [first[0]], [first[1]]
"""


def test_a_plot_gives_back_its_numbers_and_not_those_that_it_paints_over():
    points = np.column_stack([np.arange(20), 3 + np.random.default_rng(0).random(20)])
    figure, pdf = Figure(), io.BytesIO()
    figure.add_subplot().plot(points[:, 0] ** 2)
    axes = figure.add_axes((0.1, 0.1, 0.85, 0.85))
    axes.plot(*points.T, "--", label="Ours")
    axes.legend()
    axes.set(xlim=(0, 20), xlabel="Rank")
    figure.savefig(pdf, format="pdf")
    (panel,) = panels(pdf.getvalue(), 1)
    ((label, dashed, found),) = panel.lines()
    assert (label, dashed) == ("Ours", True)
    np.testing.assert_allclose(found, points, atol=1e-5)


def test_the_paper_gives_the_committed_points():
    if not Path(folder := os.environ.get("ITEMFAIR_DATA", ""), "fair-pca-cf.pdf").is_file():
        pytest.skip("the paper's PDF is not in ITEMFAIR_DATA")
    table = compared(COMMITTED, of_pca_paper(PAPER.content(folder)).replace("", np.nan), 1.5e-4)
    assert table.matches.sum() == table.points.sum() == len(COMMITTED)


def test_a_point_that_is_moved_lost_or_added_does_not_match():
    moved = COMMITTED.assign(y=COMMITTED.y + 0.001 * (COMMITTED.index == 7))
    for traced in moved, COMMITTED[:-1], pd.concat([COMMITTED, COMMITTED[-1:]]):
        table = compared(COMMITTED, traced, 1.5e-4)
        assert table.points.sum() - table.matches.sum() == 1


def test_a_program_is_seeded_and_given_the_ratings():
    records = Records(pd.DataFrame({"user": [4], "item": [9], "value": [3.5]}))
    found = of_klmat_program(PROGRAM, "movielens", records)
    assert found.y.tolist() == [np.random.RandomState(0).random(), 3.5, 4, 9]
    assert found.figure.tolist() == ["fig3", "fig3", "fig4", "fig4"]


def test_only_the_pinned_bytes_are_used(tmp_path):
    source = Source("http://127.0.0.1:9/program.py", hashlib.sha256(PROGRAM).hexdigest())
    with pytest.raises(ItemfairError, match=r"Could not download program\.py.*--data-dir"):
        source.content(str(tmp_path))
    (tmp_path / "program.py").write_bytes(PROGRAM)
    assert source.content(str(tmp_path)) == PROGRAM
    (tmp_path / "program.py").write_bytes(PROGRAM + b"#")
    with pytest.raises(ItemfairError, match="does not have the pinned SHA-256"):
        source.content(str(tmp_path))
